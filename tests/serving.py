"""Starts the real server."""

import re
import subprocess
import sys
from contextlib import contextmanager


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
