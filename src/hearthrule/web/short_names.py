"""Names that fit a phone's narrow boxes, and still tell the creatures apart."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from hearthrule.campaign.play import Play

_ALWAYS_SHOWN = 7
"""Letters at the start of a name."""


def short_names(play: Play) -> Mapping[str, str]:
    """For each character and foe."""
    party = _without_shared_start([one.name for one in play.party])
    return _where_distinct(party | {one.name: _kind_and_number(one.name) for one in play.foes})


def target_names(play: Play, is_narrow: bool) -> Mapping[str, str]:
    """A box must show the number that ends a foe's name. In one that `is_narrow`, the number goes first."""
    pattern, spelling = (r"^(.+) (\d+)$", r"#\2 \1") if is_narrow else (r"^(\S{5})\S{2,}(?= \d+$)", r"\1.")
    names = short_names(play)
    clipped = _where_distinct({short: re.sub(pattern, spelling, short) for short in names.values()})
    return {name: clipped[short] for name, short in names.items()}


def _kind_and_number(name: str) -> str:
    """`Cellar goblin 2` is `goblin 2`, and so is `Goblin of the deep 2`."""
    words = re.sub(r"(?<=\S)(?: of | \(|, ).*?( \d+)?$", r"\1", name).split()
    return " ".join(words[-2 if words[-1].isdecimal() else -1 :])


def _without_shared_start(names: list[str]) -> dict[str, str]:
    """Beside `Sir Bors of the East`, `Sir Bors of the West` is `West`. `Hireling 2` stays whole."""
    shared = dict.fromkeys(names, 0)
    for pair in pairwise(sorted(names)):
        alike = re.match(r"(.* ).*\n\1", "\n".join(pair))
        for name in pair:
            shared[name] = max(shared[name], len(alike[1]) if alike else 0)
    return {
        name: name[length:] if length >= _ALWAYS_SHOWN and not name[length:].isdecimal() else name
        for name, length in shared.items()
    }


def _where_distinct(shortened: Mapping[str, str]) -> Mapping[str, str]:
    counts = Counter(shortened.values())
    return {name: short if counts[short] == 1 else name for name, short in shortened.items()}
