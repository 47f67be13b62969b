// Draws the charts that Python left marks for. The build bundles Vega into this file.
import { View, parse, textMetrics, font } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile } from "vega-lite";

// A worker has no document, so Vega would guess the width of text.
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
textMetrics.width = (item, text) => {
  ruler.font = font(item);
  return ruler.measureText(String(text ?? "").trim()).width;
};

// The interpreter stands in for compiled expressions, which the site's policy forbids.
async function svgOf(spec) {
  const view = new View(parse(compile(spec).spec, null, { ast: true }), { renderer: "none", expr: expressionInterpreter });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}

export const warm = () =>
  svgOf({ data: { values: [{ a: 1 }] }, mark: "bar", encoding: { x: { field: "a" }, y: { field: "a", type: "quantitative" } } });

export async function drawnInto({ body, charts, headers }) {
  let text = new TextDecoder().decode(body);
  for (const [mark, spec] of Object.entries(charts)) {
    let svg = await svgOf(JSON.parse(spec));
    // The policy allows a page no style attribute.
    if (headers["content-type"].startsWith("text/html")) svg = svg.replace(/(<\w+ [^<>]*?) style="[^"<>]*"/g, "$1");
    text = text.replaceAll(mark, () => svg);
  }
  return new TextEncoder().encode(text);
}
