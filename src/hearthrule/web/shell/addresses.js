// A page's own address, such as /workbench?rule=chase, is shown after the site's #, so the host never sees it.
const tail = (url) => url.pathname + url.search + url.hash;

export const outward = (url) => `${location.origin}${location.pathname}#${tail(url)}`;

export function inward({ hash }) {
  // Some programs escape a link's second #.
  const address = hash.slice(1).replace(/^([^?#]*)%23/, "$1#");
  return new URL(`${location.origin}${address.startsWith("/") ? address : "/"}`);
}
