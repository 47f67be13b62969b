"""The one writer of files. It replaces nothing unasked, and never leaves half a file."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hearthrule.errors import InputError, Remedy


class FileThereError(InputError):
    """The name is taken, by a file that could be replaced."""


def check_destination(file: str | Path, replace: bool) -> Path:
    """Where the bytes would go. Ask before doing slow work, so that a refusal costs nothing."""
    with _explaining(file):
        path = Path(os.path.realpath(Path(file).expanduser()))
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {file}: there is no folder {path.parent}.")
        if not path.exists():
            return path
        if not path.is_file():
            raise InputError(f"Cannot write {file}: it is a folder or a device. Give a file's name.")
        with path.open("r+b") as old:
            if old.read(16) == b"SQLite format 3\0":
                raise InputError(f"{file} is a campaign or another database. Choose another name.")
    if not replace:
        raise _there(file)
    return path


def write_file(file: str | Path, pieces: Iterable[bytes], replace: bool = False) -> None:
    """The file takes its name only once all of it is on the disk."""
    path = check_destination(file, replace)
    draft = path.with_name(f".hearthrule-{os.urandom(8).hex()}.part")
    with _explaining(file):
        try:
            with draft.open("xb") as out:
                if replace and path.exists():
                    shutil.copymode(path, draft)
                out.writelines(pieces)
                _flush(out)
            # Another program may have taken the name meanwhile, and a rename would not say so.
            if not replace:
                path.touch(exist_ok=False)
            draft.replace(path)
        except FileExistsError:
            raise _there(file) from None
        finally:
            draft.unlink(missing_ok=True)


def _flush(out: BinaryIO) -> None:
    out.flush()
    os.fsync(out.fileno())
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. Some network drives can do no more than that.
        with suppress(OSError):
            fcntl.fcntl(out.fileno(), fcntl.F_FULLFSYNC)


def _there(file: str | Path) -> FileThereError:
    return FileThereError(
        f"{file} is there already, and was left as it is.", remedy=Remedy("To write over it", "replace")
    )


@contextmanager
def _explaining(file: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
