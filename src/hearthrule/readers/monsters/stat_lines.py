"""Finds one-line statistics, as adventures print them: `Rat: AC 7 [12], HD ½, MV 120' (40')`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from hearthrule.errors import InputError, quote
from hearthrule.readers.armour_class import Scale
from hearthrule.readers.monsters.entries import Entry, refused
from hearthrule.readers.monsters.old_school import LABELS, read_statistics
from hearthrule.readers.monsters.stats import Monster
from hearthrule.readers.monsters.tidying import as_name

_LONGEST = 2_000
_LONGEST_NAME = 80
_LABEL = re.compile(
    rf"[\[\]()]|(?<![\w#])({'|'.join(sorted(LABELS, key=len, reverse=True))})(?![^\W\d])[:.=]? ?",
    re.IGNORECASE,
)
_KEY = re.compile(r"\b(ac|aac|armou?r class|hd|hit dice|mv|ml|thac0)[:.=]? ?[-0-9½]", re.IGNORECASE)
_LOOSE_DICE = re.compile(r"(?<=[0-9\])*])[,;]? (?=(?:[0-9]{1,2} ?[×x] ?)?[0-9]{0,2}d[0-9])")


def is_stat_line(line: str) -> bool:
    return len({key.lower() for key in _KEY.findall(line, 0, _LONGEST)}) >= 2


def is_whole_stat_line(line: str) -> bool:
    """Whether it is a monster in its own right, even amid another format's text."""
    return {"ac", "hd", "mv"} <= {key.lower() for key in _KEY.findall(line, 0, _LONGEST)}


def find_stat_lines(lines: Sequence[str], scale: Scale | None) -> Iterator[Entry]:
    """Every stat line, and the text between them. A text with no stat line gives nothing."""
    stray: list[tuple[int, str]] = []
    found = False
    for number, line in _unwrapped(lines):
        if not is_stat_line(line):
            stray.append((number, line))
            continue
        found = True
        start = _KEY.search(line, 0, _LONGEST)
        at = _first_label(line, start.start() if start else 0)
        name = as_name(line[:at])
        if not name and stray and len(stray[-1][1]) <= _LONGEST_NAME:
            name = as_name(stray.pop()[1])
        yield from _reported(stray)
        stray = []
        if name:
            # In `Rat (AC 7, HD 1)` the bracket belongs to neither the name nor the figures.
            text = line[at:].rstrip(". ").removesuffix(")") if line[:at].endswith("(") else line[at:]
            yield Entry(name, partial(_read, name, text, scale))
        else:
            yield refused(f"Line {number}", "It has no name. Put one first, as in Rat: AC 7 [12], HD 1.")
    if found:
        yield from _reported(stray)


def _first_label(line: str, key: int) -> int:
    """Where the figures start: a name may hold a word such as `Attack`, but not with a number after it."""
    labels = (label for label in _LABEL.finditer(line, 0, key) if label[1])
    return next((label.start() for label in labels if line[label.end()].isdigit()), key)


def _unwrapped(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Lines with their numbers, each joined to those that a narrow page wrapped it on to."""
    first, held = 0, ""
    for number, line in enumerate(lines, 1):
        if held and line and len(held) < _LONGEST and _runs_on(held, line):
            held += " " + line
            continue
        if held:
            yield first, held
        first, held = number, line
    if held:
        yield first, held


def _runs_on(held: str, line: str) -> bool:
    if not _KEY.search(held):
        return False
    before = {key.lower() for key in _KEY.findall(held)}
    if before & {key.lower() for key in _KEY.findall(line, 0, _LONGEST)}:
        return False
    label = _LABEL.match(line)
    return bool(
        held.endswith((",", ";", "×"))
        or held.count("(") > held.count(")")
        or held.rpartition(" ")[2].lower() in LABELS
        or (label and (not label[1] or label[1].isupper() or re.search("[0-9]", line)))
        or line[0].isdigit()
        or _KEY.search(line, 0, _LONGEST)
    )


def _reported(stray: Sequence[tuple[int, str]]) -> Iterator[Entry]:
    if text := [(number, line) for number, line in stray if not line.startswith("#")]:
        (first, line), last = text[0], text[-1][0]
        place = f"Line {first}" if first == last else f"Lines {first} to {last}"
        yield refused(place, f"{quote(line)} is not a stat line, which gives a name, AC, HD and MV.")


def _read(name: str, text: str, scale: Scale | None) -> list[Monster]:
    if len(text) > _LONGEST:
        raise InputError(f"Its line is past the limit of {_LONGEST:,} characters.")
    pairs = _labelled(text)
    notes = []
    label, last = pairs[-1]
    if ending := re.search(r"(?<!ft)\. (?=[^\W\d])", last):
        pairs[-1] = label, last[: ending.start()]
        notes.append(last[ending.end() :])
    if not any(label in ("Attacks", "Damage") for label, _ in pairs):
        pairs = _with_loose_dice(pairs)
    return read_statistics(name, pairs, notes, scale)


def _labelled(text: str) -> list[tuple[str, str]]:
    marks, depth = [], 0
    for mark in _LABEL.finditer(text):
        if not mark[1]:
            depth = max(0, depth + (1 if mark[0] in "[(" else -1))
        elif depth == 0 and mark[1].lower() in LABELS and _is_label(mark, text):
            marks.append(mark)
    if not marks:
        raise InputError("Its figures are in brackets that do not pair up.")
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    return [(LABELS[mark[1].lower()], text[mark.end() : end]) for mark, end in zip(marks, ends, strict=True)]


def _is_label(mark: re.Match[str], text: str) -> bool:
    """Words such as `attack`, `at` and `hp` are also used within a value."""
    after = text[mark.end() : mark.end() + 1]
    if after in ("", ",", ";", "("):
        return False
    opens_clause = text[: mark.start()].rstrip()[-1:] in ("", ",", ";", "|")
    return opens_clause or not mark[1].islower() or (after in "0123456789½+-" and mark[1] != "at")


def _with_loose_dice(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Terse lines give attacks no label: `HD 4 AC 6 1d3/1d3/1d6 MV 12`."""
    parted = []
    for label, text in pairs:
        own, *dice = _LOOSE_DICE.split(text, maxsplit=1) if label != "Number appearing" else [text]
        parted += [(label, own), *(("Attacks", attacks) for attacks in dice)]
    return parted
