"""The first Python that a browser runs. A pack holds files by their names, and `tools/site/packing.py` makes it."""

import importlib
import marshal
import site
from pathlib import Path

from compression import zstd


def unpack(pack: bytes) -> None:
    home = Path(site.getsitepackages()[0])
    files: dict[str, bytes] = marshal.loads(zstd.decompress(bytes(pack)))
    for folder in {name.rpartition("/")[0] for name in files}:
        (home / folder).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (home / name).write_bytes(data)
    importlib.invalidate_caches()
