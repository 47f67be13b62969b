"""Reads monsters from stat blocks."""

from collections.abc import Sequence

from hearthrule.readers.armour_class import Scale
from hearthrule.readers.monsters.stats import MAX_MONSTERS, Findings, Monster, Passage, Strike, Unread

__all__ = ["MAX_MONSTERS", "Findings", "Monster", "Strike", "Unread", "findings_of", "read_monsters"]


def read_monsters(
    data: bytes, filename: str, ac_scale: Scale | None = None, game: str | None = None
) -> Findings:
    """Every monster that can be read, and the question about each that cannot."""
    # Every campaign needs the records, and only an import needs the grammars.
    from hearthrule.readers.monsters.passages import read_passages

    return findings_of(read_passages(data, filename, ac_scale, game))


def findings_of(passages: Sequence[Passage]) -> Findings:
    monsters = tuple(monster for passage in passages for monster in passage.monsters)
    return Findings(monsters, tuple(passage.question for passage in passages if passage.question))
