"""Starts the real server, or a plain file server for the site."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tools.site.hosting import hosted

__all__ = ["built_site", "hosted", "served"]

ROOT = Path(__file__).parents[1]


def built_site():
    """A site that is older than the source would test what is no longer there."""
    index = ROOT / "site" / "index.html"
    sources = (file for file in (ROOT / "src").rglob("*.*") if file.is_file() and file.suffix != ".pyc")
    if not index.exists() or any(file.stat().st_mtime > index.stat().st_mtime for file in sources):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The site's tests need a fresh `make site`.")
    return index.parent


@contextmanager
def served(*options):
    """Gives the page's address and the server's process."""
    command = [sys.executable, "-m", "hearthrule", "serve", "--port", "0", "--no-browser", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, encoding="utf-8") as process:
        try:
            yield (
                next(
                    found[1]
                    for line in process.stdout
                    if (found := re.match(r"Hearthrule is at (\S+)", line))
                ),
                process,
            )
        finally:
            process.terminate()
