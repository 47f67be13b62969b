"""The name of one, from that of several."""

import re

PLURALS = (
    ("men", "man"),
    ("mice", "mouse"),
    ("ies", "y"),
    ("ves", "f"),
    ("es", ""),
    ("s", ""),
    ("i", "us"),
)
"""Each ending that a plural may have, and what one has in its place."""
_IS_SURE = {
    "men": r"(?<!\bo)(?<!speci)men",
    "mice": "mice",
    "ies": r"(?<!zomb)(?<![pn]ix)(?<!brown)(?<!faer)(?<!gen)(?<!kelp)(?<!selk)(?<!valkyr)ies",
    "ves": "(?:l|ar|ie|oo|ea)ves",
    "es": "(?:ch|sh|x|ss|us|ro|to)es",
    "s": "(?<![sui])(?<!op)(?<!catoblepa)s",
}
_HEAD = re.compile(r".*?(?=,| \(| of |[- ]at[- ]|$)", re.IGNORECASE | re.DOTALL)


def singular(name: str) -> str:
    """`Giant rats`, `Men-at-arms` and `Wolves, dire` each lose their plural. A cyclops stays as it is."""
    head = "".join(_HEAD.findall(name)[:1])
    for ending, single in PLURALS:
        if ending in _IS_SURE and re.search(f"{_IS_SURE[ending]}$", head, re.IGNORECASE):
            stem, old = head[: -len(ending)], head[-len(ending) :]
            single = single.upper() if old.isupper() else single.capitalize() if old.istitle() else single
            return stem + single + name[len(head) :]
    return name
