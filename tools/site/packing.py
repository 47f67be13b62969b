"""Runs under Pyodide. Packs each folder of /stage into /out, with bytecode, so that a phone compiles nothing to start."""

import importlib
import json
import marshal
import shutil
import site
import sys
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from compression import zstd

STAGE, OUT, HOME = Path("/stage"), Path("/out"), Path(site.getsitepackages()[0])
_UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
_FIRST_VISIT = (
    *("POST /demo", "POST /do/travel", "GET /", "GET /do/meet", "GET /forecast?monsters=bridge+ogre"),
    *("GET /campaign", "GET /campaign/campaign.json", "GET /workbench", "GET /make/edit", "GET /rulebook"),
)
_FORM = {"content-type": "application/x-www-form-urlencoded"}


def bytecode(name: str, source: bytes, optimize: int) -> bytes:
    return _UNCHECKED + marshal.dumps(compile(source, name, "exec", dont_inherit=True, optimize=optimize))


def write_pack(name: str, files: dict[str, bytes]) -> None:
    """Compressed as a whole, which is a third smaller than a zip."""
    (OUT / "packs" / f"{name}.zst").write_bytes(zstd.compress(marshal.dumps(dict(sorted(files.items()))), 15))


def compiled(name: str, data: bytes) -> dict[str, bytes]:
    """Our own source stays, since the engine and the rulebook read it."""
    if not name.endswith(".py"):
        return {name: data}
    if name.startswith("hearthrule/"):
        return {name: data, cache_from_source(name): bytecode(str(HOME / name), data, 0)}
    return {f"{name}c": bytecode(name, data, 2)}


def warm_up() -> None:
    """Imports what a visit will, and compiles the templates into the stage."""
    shutil.copytree(STAGE / "first", HOME, dirs_exist_ok=True)
    importlib.invalidate_caches()
    from hearthrule.web.in_browser import COMPILED, Home

    COMPILED.mkdir()
    home = Home("/tmp/campaign", ())
    for name in home.app.jinja_env.list_templates():
        home.app.jinja_env.get_template(name)
    for revision, (method, address) in enumerate(map(str.split, _FIRST_VISIT)):
        found = home.answer(
            method, address, _FORM, b"view=a&revision=%d" % revision, False, lambda: False, ""
        )
        assert found["status"] in (200, 303), (address, found)
    shutil.copytree(COMPILED, STAGE / "first" / COMPILED.relative_to(HOME))


def pack_standard_library() -> dict[str, str]:
    """What a visit imports is compiled. Each other package waits in a pack, and this gives their names."""
    path = next(entry for entry in sys.path if entry.endswith(".zip"))
    used = {getattr(module, "__file__", "") for module in sys.modules.values()}
    first: dict[str, bytes] = {}
    later: dict[str, bytes] = {}
    with ZipFile(path) as archive:
        for name in archive.namelist():
            data = archive.read(name)
            if f"{path}/{name}" in used:
                # Pyodide builds its own docstrings from others.
                first[f"{name}c"] = bytecode(name, data, 0 if "pyodide" in name else 2)
            elif not name.endswith("/"):
                (first if top_of(name) in sys.modules else later)[name] = data
    with ZipFile(OUT / "pyodide" / "python_stdlib.zip", "w") as archive:
        for name, data in first.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)
    write_pack("standard", later)
    return {top_of(name): "standard" for name in sorted(later)}


def top_of(file: str) -> str:
    return file.partition("/")[0].removesuffix(".py")


def pack(folder: Path) -> None:
    files: dict[str, bytes] = {}
    for file in folder.rglob("*"):
        if file.is_file():
            files |= compiled(str(file.relative_to(folder)), file.read_bytes())
    write_pack(folder.name, files)


warm_up()
packs = pack_standard_library()
for folder in sorted(STAGE.iterdir()):
    pack(folder)
    if folder.name != "first":
        packs[folder.name] = folder.name
first = [*OUT.glob("pyodide/*"), OUT / "packs" / "first.zst"]
size = sum(file.stat().st_size for file in first if file.suffix != ".mjs")
(OUT / "packs.js").write_text(
    f"export const FIRST_BYTES = {size};\nexport const PACKS = {json.dumps(packs)};\n"
)
