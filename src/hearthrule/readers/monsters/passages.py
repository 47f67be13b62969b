"""Reads a text a block at a time, telling the format from the content."""

import re
from collections.abc import Iterator
from itertools import islice

from hearthrule.errors import InputError, did_you_mean, quote, shorten
from hearthrule.readers.armour_class import Scale
from hearthrule.readers.files import as_text, within_limit
from hearthrule.readers.monsters.blocks import MonsterLines, find_blocks
from hearthrule.readers.monsters.fifth_json import as_block, is_json, json_entries
from hearthrule.readers.monsters.fifth_text import is_fifth, read_fifth
from hearthrule.readers.monsters.games import GAMES, Game
from hearthrule.readers.monsters.labels import fields_of
from hearthrule.readers.monsters.old_school import read_old_school
from hearthrule.readers.monsters.stats import LONGEST_NAME, MAX_MONSTERS, Passage, Unread
from hearthrule.readers.monsters.tidying import tidy, unwrapped

_LONGEST_BLOCK = 50_000
_ARMOUR = re.compile(r"(?:AC|Class)\W{1,6}[0-9]")
_ONE_BLOCK = re.compile(
    r"^(?:[-*>| ]{0,9}(?:A?AC|Armou?r Class)\W{1,6}[0-9]"
    r"|(?=.*AC\W{1,6}[0-9])(?=.*HD\W{1,6}[0-9])(?=.*M(?:V|ove)\W{1,6}[0-9]))",
    re.MULTILINE,
)
_NO_MONSTER = (
    "No monster was found in it. Hearthrule reads old-school and 5e stat blocks, JSON from 5e-bits or Open5e, "
    "and lines such as Rat: AC 7 [12], HD 1, Att 1 × bite (1d3), MV 120' (40')."
)


def read_passages(
    data: bytes, filename: str, ac_scale: Scale | None = None, game: str | None = None
) -> list[Passage]:
    """The text in order, a block at a time. `game` is one of `GAMES`, and `ac_scale` overrides its scale."""
    if game and game not in GAMES:
        raise InputError(f"There is no game {quote(game)}.{did_you_mean(game, GAMES)}", parameter="game")
    terms = GAMES[game] if game else Game()
    if ac_scale:
        terms = terms._replace(scale=ac_scale, has_both_scales=False)
    text = unwrapped(as_text(within_limit(data, filename)))
    try:
        passages = list(_from_json(text, filename) if is_json(text) else _from_text(text, terms, filename))
    finally:
        fields_of.cache_clear()
    _check_count(sum(len(one.monsters) or bool(one.question) for one in passages), filename)
    seen: set[str] = set()
    for at, passage in enumerate(passages):
        names = {monster.name.casefold() for monster in passage.monsters}
        if names & seen:
            question = Unread(passage.monsters[0].name, "An earlier monster in the file has this name.")
            passages[at] = Passage(passage.text, question=question)
        seen |= names
    return passages or [Passage(text, question=Unread(filename, _NO_MONSTER))]


def _check_count(count: int, filename: str) -> None:
    if count > MAX_MONSTERS:
        raise InputError(f"{filename} is past the limit of {MAX_MONSTERS:,} monsters. Split it in parts.")


def _from_json(text: str, filename: str) -> Iterator[Passage]:
    try:
        entries = json_entries(text)
    except InputError as error:
        yield Passage("", question=Unread(filename, str(error)))
        return
    _check_count(len(entries), filename)
    for number, entry in enumerate(entries, 1):
        name = " ".join(str(entry.get("name", "")).split()) if isinstance(entry, dict) else ""
        try:
            block = as_block(entry)
        except InputError as error:
            yield Passage("", question=Unread(shorten(name) or f"Entry {number}", str(error)))
        else:
            lines = list(map(tidy, block.split("\n")[1:]))
            yield _read(
                block,
                MonsterLines(0, name or f"Entry {number}", lines, "" if name else "It has no name."),
                GAMES["5e"],
            )


def _at_least(text: str) -> int:
    """So many blocks at least, by a glance, so that a refusal need not wait for them to be found.

    Prose may quote an armour class, but seldom at the start of a line or with the other figures that a block needs.
    """
    mentions = sum(1 for _ in islice(_ARMOUR.finditer(text), 4 * MAX_MONSTERS))
    if MAX_MONSTERS < mentions < 4 * MAX_MONSTERS:
        return max(mentions // 3, len(_ONE_BLOCK.findall(text)))
    return mentions // 3


def _from_text(text: str, game: Game, filename: str) -> list[Passage]:
    _check_count(_at_least(text), filename)
    lines = text.split("\n")
    blocks = list(find_blocks([tidy(line) if line else "" for line in lines]))
    _check_count(sum(bool(block.name) for block in blocks), filename)
    ends = [block.start for block in blocks[1:]] + [len(lines)]
    texts = ["\n".join(lines[block.start : end]) for block, end in zip(blocks, ends, strict=False)]
    return [_read(own, block, game) for own, block in zip(texts, blocks, strict=True)]


def _read(text: str, block: MonsterLines, game: Game) -> Passage:
    if not block.name:
        return Passage(text)
    try:
        if block.doubt:
            raise InputError(block.doubt)
        if len(block.name) > LONGEST_NAME:
            raise InputError(f"Its name is past the limit of {LONGEST_NAME} characters.")
        if sum(map(len, block.lines)) > _LONGEST_BLOCK:
            raise InputError(f"Its block is past the limit of {_LONGEST_BLOCK:,} characters.")
        if is_fifth(block.lines):
            return Passage(text, (read_fifth(block.name, block.lines),))
        return Passage(text, tuple(read_old_school(block.name, block.lines, game)))
    except InputError as error:
        return Passage(text, question=Unread(shorten(block.name, LONGEST_NAME), str(error), error.remedy))
