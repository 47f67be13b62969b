"""Reads the monsters in files and folders."""

from collections.abc import Iterable
from pathlib import Path

from hearthrule.errors import InputError
from hearthrule.readers.armour_class import Scale
from hearthrule.readers.files import read_bytes
from hearthrule.readers.monsters import MAX_MONSTERS, read_monsters
from hearthrule.readers.monsters.stats import Findings, Monster, Unread

_ENDINGS = (".json", ".md", ".markdown", ".txt")


def read_paths(paths: Iterable[str], ac_scale: Scale | None = None, game: str | None = None) -> Findings:
    """A folder is searched all the way down, but for hidden files. One of another kind is listed as unread."""
    monsters: list[Monster] = []
    unread: list[Unread] = []
    for path in (Path(typed).expanduser() for typed in paths):
        inside = (
            file
            for file in path.rglob("*")
            if not any(part[0] == "." for part in file.relative_to(path).parts)
        )
        for file in sorted(filter(Path.is_file, inside)) if path.is_dir() else [path]:
            if file != path and file.suffix.lower() not in _ENDINGS:
                unread.append(Unread(file.name, "In a folder, only .json, .md and .txt files are read."))
                continue
            found = read_monsters(read_bytes(file), file.name, ac_scale, game)
            monsters += found.monsters
            unread += found.unread
            if len(monsters) + len(unread) > MAX_MONSTERS:
                raise InputError(f"That is past the limit of {MAX_MONSTERS:,} monsters.")
    return Findings(tuple(monsters), tuple(unread))
