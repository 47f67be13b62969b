"""The file that a command is to write."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hearthrule.cli.terminal import answer_to, say
from hearthrule.errors import InputError
from hearthrule.saving import FileThereError, check_destination, write_file


class Destination:
    """Made before the work is done, so that a refusal or a question comes at once.

    `replace` is `None` where a rule's own parameter has taken that option's name.
    `sources` are the targets being read, over which a result is never saved.
    """

    def __init__(self, file: str, replace: bool | None, sources: Iterable[str] = ()) -> None:
        self.file = file
        self._replace = bool(replace)
        for source in (part for target in sources for part in (target, target.rpartition("#")[0])):
            with suppress(OSError):
                if Path(source).expanduser().samefile(Path(file).expanduser()):
                    raise InputError(f"{file} is the table that is being read. Save to another name.")
        try:
            check_destination(file, self._replace)
        except FileThereError as error:
            if not (is_attended() and answer_to(f"Write over {file} (y/N)").lower() in ("y", "yes")):
                raise InputError(f"{error} Save to another name.") if replace is None else error from None
            self._replace = True

    def write(self, pieces: Iterable[bytes]) -> None:
        write_file(self.file, pieces, self._replace)

    def save(self, pieces: Iterable[bytes]) -> None:
        """Write it, and say so."""
        self.write(pieces)
        say(f"Wrote {self.file}.", err=True)


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
