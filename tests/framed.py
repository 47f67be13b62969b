"""Lets a test that was written for the server's page drive the site, where each page is in a frame."""

from contextlib import contextmanager
from fnmatch import fnmatch

from playwright.sync_api import expect

_COUNT = "document.getElementById('view')?.dataset.count ?? '0'"
# The site's fetches reach no network, so the frame notes them for `expect_request` and `expect_response`.
_WATCH = """() => {
  window.fetches = { request: [], response: [] };
  const plain = (window.plainFetch ??= fetch);
  window.fetch = async (address, options) => {
    const { request, response } = fetches, url = new URL(address, location.href).href;
    request.push(url);
    const answer = await plain(address, options);
    response.push(url);
    return answer;
  };
}"""


class FramedPage:
    """What is about the document goes to the frame on show, and the rest to the tab."""

    def __init__(self, tab):
        self.tab = tab

    def __getattr__(self, name):
        if name == "locator" or name.startswith("get_by_"):
            return getattr(self.tab.frame_locator("#view"), name)
        if name in ("evaluate", "evaluate_handle", "content", "wait_for_function", "wait_for_selector"):
            return getattr(self.tab.wait_for_selector("#view").content_frame(), name)
        return getattr(self.tab, name)

    def goto(self, address):
        if self.tab.url.partition("#")[0] != address.partition("#")[0]:
            self.tab.goto(address)
            self.tab.wait_for_selector("#view")
        else:
            with self.expect_navigation():
                self.tab.goto(address)

    def reload(self):
        self.tab.reload()
        self.tab.wait_for_selector("#view")

    def go_back(self):
        with self.expect_navigation():
            self.tab.evaluate("history.back()")

    def go_forward(self):
        with self.expect_navigation():
            self.tab.evaluate("history.forward()")

    @contextmanager
    def expect_navigation(self, url="*"):
        before = self.tab.evaluate(_COUNT)
        yield
        expect(self.tab.locator(f"#view:not([data-count='{before}'])")).to_be_attached()
        assert fnmatch(self.tab.url, url)

    def expect_request(self, pattern):
        return self._expect_fetch("request", pattern)

    def expect_response(self, pattern):
        return self._expect_fetch("response", pattern)

    @contextmanager
    def _expect_fetch(self, moment, pattern):
        self.evaluate(_WATCH)
        yield
        for _ in range(1200):
            if any(fnmatch(url, pattern) for url in self.evaluate(f"fetches.{moment}")):
                return
            self.tab.wait_for_timeout(50)
        raise AssertionError(f"No {moment} matched {pattern}.")
