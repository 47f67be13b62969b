"""The links in a Markdown note. One that leads to a table is kept as a link, and any other becomes its words."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from hearthrule.engine.rule.kinds import slug
from hearthrule.readers.tables.linking import link_to

_ADDRESS = r"(?P<address>[^()`]{1,300}(?:\([^()`]{0,50}\)[^()`]{0,50})?)"
_ROLLER = re.compile(
    r"`dice[-+a-z]{0,4}: *(?P<times>[0-9d+]{0,9}) ?"
    rf"(?:\[\[(?P<note>[^\[\]`]{{1,300}})\]\]|\[[^\[\]`]{{0,300}}\]\({_ADDRESS}\))"
    r"(?P<block>#?\^[\w-]+)?(?P<rest>[^`]{0,100})`"
)
_WIKI = re.compile(r"(?<!\\)!?\[\[([^\[\]|]{0,300}?)(?:\\?\|([^\[\]|]{0,300}))?\]\]")
_MARKDOWN = re.compile(rf"(?<!\\)!?\[([^\[\]]{{0,300}})\]\({_ADDRESS}\)")
_ROLL_ON = re.compile(r"\broll\b[^.;|]{0,20} on (?:the )?$", re.IGNORECASE)
_DISPLAY = re.compile(r"\\?\|(?:nodice|noform|form|render|norender|none)\b")


class NoteLinks:
    """The links of one table. `anchors` are the headings and blocks of all the note's tables, and `own` its own."""

    def __init__(self, stem: str, anchors: frozenset[str], own: Iterable[str]) -> None:
        self._stem = slug(stem)
        self._anchors = anchors
        self._own = set(map(slug, own))

    def as_words(self, line: str) -> str:
        if "[" not in line:
            return line
        line = _ROLLER.sub(self._roller, line)
        line = _WIKI.sub(lambda link: self._link(link, link[1], link[2] or link[1]), line)
        return _MARKDOWN.sub(lambda link: self._link(link, link["address"], link[0] if link[1] else ""), line)

    def _roller(self, link: re.Match[str]) -> str:
        name, _ = self._target((link["note"] or link["address"]) + (link["block"] or ""))
        # A column cannot be picked, so the link is written in a way that is not followed.
        column = _DISPLAY.sub("", link["rest"]).replace("\\|", " ").replace("|", " ").strip()
        times = f", {link['times']} times" if link["times"] not in ("", "1") else ""
        return link_to(name + (f", taking {column}" if column else "") + times)

    def _link(self, link: re.Match[str], address: str, words: str) -> str:
        name, is_here = self._target(address)
        is_rolled = _ROLL_ON.search(link.string[max(0, link.start() - 40) : link.start()])
        if "://" not in address and (is_rolled or (is_here and slug(name) not in self._own)):
            return link_to(name)
        return f"(see {name})" if not words or ("^" in address and words == address) else words

    def _target(self, address: str) -> tuple[str, bool]:
        """Its name, and whether it is a table of this note."""
        path, *anchors = re.split(r"#\^?|\^", re.split(r"\\?\|", unquote(address))[0].strip("<> "))
        note, anchor = path.rpartition("/")[2].removesuffix(".md"), "".join(anchors[-1:])
        if not anchor:
            return note, False
        # A note that is pasted or renamed no longer has the name that its links call it by.
        is_here = slug(anchor) in self._anchors and (
            slug(anchor) not in self._own or slug(note) in ("", self._stem)
        )
        return (anchor, is_here) if is_here or slug(note) in ("", self._stem) else (f"{note}#{anchor}", False)
