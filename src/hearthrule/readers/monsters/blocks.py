"""Finds where each stat block starts and ends, and its name. Every line ends up in one `MonsterLines`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hearthrule.errors import quote
from hearthrule.readers.monsters.labels import LABELS, LONGEST_LINE, fields_of, own_label
from hearthrule.readers.monsters.tidying import as_name, rejoined

SIZE = re.compile(r"(?:tiny|small|medium|large|huge|gargantuan) [a-z]", re.IGNORECASE)
SECTION = re.compile(
    r"(?:(?:bonus|legendary|lair|mythic|villain) )?actions?|reactions?|traits", re.IGNORECASE
)
_HEADING = re.compile("(#{1,6}) ")
_LEFT_OPEN = re.compile(r"(?:[,;×+/&]| x| or| and)$")
_WHOLE = frozenset({"AC", "HD", "Movement"})
_OPENING = frozenset({"AC", "AAC", "HD"})
_FURTHEST = 16
_MOST_SHARED = 5_000
_NO_NAME = "It has no name of ten words or fewer. Put one on a line of its own, above the rest."


class MonsterLines(NamedTuple):
    start: int
    name: str = ""
    lines: Sequence[str] = ()
    """Those after its name. Headings alone have none."""
    doubt: str = ""


def find_blocks(lines: list[str]) -> Iterator[MonsterLines]:
    """Nothing at all if the text holds no stat block."""
    _join_wrapped(lines)
    heads, floor = [], 0
    for first, last in _figures(lines):
        heads.append((*_head(lines, first, floor), first, last))
        floor = last + 1
    done, shared = 0, ""
    for number, (start, name, doubt, first, last) in enumerate(heads, 1):
        for stray in _strays(lines, done, start):
            # What a page says under its title holds for every block on it.
            if _level(lines[stray.start]) == 1 and _level(lines[start]) > 1:
                shared, stray = "\n".join(filter(None, stray.lines))[:_MOST_SHARED], MonsterLines(stray.start)
            yield stray
        shared = shared if _level(lines[start]) > 1 else ""
        done = _end(lines, start, first, last, heads[number][0] if number < len(heads) else len(lines))
        body = lines[start + (start < first and bool(name)) : done]
        yield MonsterLines(start, name or f"Line {first + 1}", [*body, "", *shared.split("\n")], doubt)
    if heads:
        yield from _strays(lines, done, len(lines))


def _join_wrapped(lines: list[str]) -> None:
    """Move what a narrow page wrapped back to the line of figures that it belongs to."""
    held = 0
    for at, line in enumerate(lines):
        if line and at > held and _runs_on(lines[held], line):
            lines[held], lines[at] = rejoined(lines[held], line), ""
        else:
            held = at


def _runs_on(held: str, line: str) -> bool:
    before, after = fields_of(held), fields_of(line)
    if not before.pairs or held.endswith("|"):
        return False
    has_opened = any(label in _OPENING for label, _ in before.pairs)
    is_prose = before.lead and not (before.keys or before.pairs[0][0] in _OPENING)
    is_another = before.keys & after.keys or (after.lead and after.keys & _OPENING and not has_opened)
    if is_prose or is_another or _level(line) or len(held) > LONGEST_LINE:
        return False
    if _LEFT_OPEN.search(held) or held.count("(") > held.count(")") or (after.keys and after.lead):
        return True
    if not before.pairs[-1][1] or held.rpartition(" ")[2].lower() in LABELS:
        return bool(before.lead) or not _is_row(line)
    return (
        not _is_row(line) and not held.endswith(".") and (line[0].islower() or line[0] in "0123456789([+/×")
    )


def _figures(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The first and last line of each run of figures. A label that comes again starts the next."""
    runs: list[tuple[list[int], set[str]]] = []
    is_open, above = False, ""
    for at, line in enumerate(lines):
        if not line:
            continue
        lead, _, keys = fields_of(line)
        if keys and (not lead or keys >= _WHOLE or (len(keys) > 1 and len(lead) <= 80)):
            if lead or not is_open or keys & runs[-1][1] or at > runs[-1][0][-1] + _FURTHEST:
                # Directly under a name, one figure is enough to start a block.
                is_named = keys & _OPENING and (_is_title(above) or SIZE.match(above))
                runs.append(([], {"name"} if is_named else set()))
            runs[-1][0].append(at)
            runs[-1][1].update(keys)
            is_open = True
        elif _is_title(line):
            is_open = False
        above = line
    found = [(places[0], places[-1], keys) for places, keys in runs if len(keys) > 1]
    # A page's introduction may quote a few figures of the blocks below it.
    opening = next(
        (first for first, _, _ in found if _level(lines[0]) and not fields_of(lines[first]).lead), 0
    )
    return ((first, last) for first, last, keys in found if first >= opening or "Movement" in keys)


def _head(lines: list[str], first: int, floor: int) -> tuple[int, str, str]:
    """The line on which a block starts, its name, and any doubt about that."""
    name = as_name(re.split(r": |(?<=\w{3})\. | - ", fields_of(lines[first]).lead)[0])
    if name and len(name.split()) <= 10 and name.count("(") >= name.count(")"):
        return first, name, ""
    above = [at for at in range(first - 1, max(floor, first - 200) - 1, -1) if lines[at]]
    if len(above) > 1 and SIZE.match(lines[above[0]]):
        if "," in lines[above[0]] or _is_title(lines[above[1]]):
            del above[0]
        # Under a size comes no description, so the name may be any line.
        if not lines[above[0]].endswith(".") and not fields_of(lines[above[0]]).keys:
            return above[0], as_name(lines[above[0]]), ""
    for at in above if not name else ():
        if SECTION.fullmatch(as_name(lines[at])):
            break
        if not _is_title(lines[at]) or (not _level(lines[at]) and _is_continued(lines, at)):
            continue
        return _name_or_description(lines, at, next((upper for upper in above if upper < at), at))
    return first, "", _NO_NAME


def _name_or_description(lines: Sequence[str], at: int, upper: int) -> tuple[int, str, str]:
    """A short line with no full stop, under another that could be the name, may be either."""
    name, other = as_name(lines[at]), as_name(lines[upper])
    small = sum(word.islower() for word in name.partition("(")[0].split())
    if upper == at or _level(lines[at]) or not name.split()[-1].islower() or not _is_title(lines[upper]):
        return at, name, ""
    if _level(lines[upper]) and small > 1 and not lines[at + 1]:
        return upper, other, ""
    if upper + 1 == at and (small > 1 or not _level(lines[upper])):
        doubt = f"Its name could be {quote(other)} or {quote(name)}. End a description with a full stop."
        return upper, other, doubt
    return at, name, ""


def _is_continued(lines: Sequence[str], at: int) -> bool:
    return lines[at + 1][:1].islower() and not fields_of(lines[at + 1]).pairs


def _is_title(line: str) -> bool:
    if _level(line):
        return bool(as_name(line))
    if not line[:1].isalpha() or len(line) > 100 or line[-1] in ".,;!?" or own_label(line):
        return False
    words = line.partition("(")[0].split()
    return (
        not fields_of(line).keys
        and not _is_row(line)
        and sum(map(str.islower, words)) <= 3
        and (not line[0].islower() or len(words) <= 3)
    )


def _is_row(line: str) -> bool:
    lead, pairs, _ = fields_of(line)
    return bool(pairs) and not lead


def _level(line: str) -> int:
    heading = _HEADING.match(line)
    return len(heading[1]) if heading else 0


def _end(lines: Sequence[str], start: int, first: int, last: int, limit: int) -> int:
    """A block runs to the next, or to a heading as high as its own. A one-line block has no prose."""
    is_one_line = start == first and len(fields_of(lines[first]).keys) > 1
    for at in range(last + 1, limit):
        line, level = lines[at], _level(lines[at])
        if level and level <= (_level(lines[start]) or 6) and not SECTION.fullmatch(as_name(line)):
            return at
        if is_one_line and line and not (_is_row(line) or (own_label(line) and not fields_of(line).keys)):
            return at
    return limit


def _strays(lines: Sequence[str], start: int, end: int) -> Iterator[MonsterLines]:
    """The text between blocks, a heading at a time."""
    starts = [at for at in range(start, end) if at == start or _level(lines[at])]
    for top, bottom in zip(starts, [*starts[1:], end], strict=False):
        text = [at for at in range(top, bottom) if lines[at] and not _level(lines[at])]
        if not text or as_name(lines[top]) == "Contents":
            yield MonsterLines(top)
            continue
        place = f"Lines {text[0] + 1} to {text[-1] + 1}" if text[1:] else f"Line {text[0] + 1}"
        doubt = f"{quote(lines[text[0]])} is not part of a stat block."
        yield MonsterLines(top, place, [lines[at] for at in text], doubt)
