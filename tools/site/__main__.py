"""`python -m tools.site`, which `make site` runs once it has fetched the wheels and npm's packages."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile

from tools.site.publishing import PACKAGE, SHELL, publish

HERE = Path(__file__).parent
NODE_MODULES = HERE / "node_modules"
SITE = HERE.parents[1] / "site"

# A library here is fetched when it is first imported. Any other is fetched at the start.
_LATER = {
    "flint": ("python_flint",),
    "python_calamine": ("python_calamine",),
    "xlsxwriter": ("xlsxwriter",),
    "markdown_it": ("markdown_it_py", "mdurl"),
}
_PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")


def stage_python(stage: Path) -> None:
    ignored = shutil.ignore_patterns("__pycache__", "cli", "shell", "static")
    shutil.copytree(PACKAGE, stage / "first" / "hearthrule", ignore=ignored)
    packs = {wheel: name for name, wheels in _LATER.items() for wheel in wheels}
    for wheel in (HERE / "wheels").glob("*.whl"):
        with ZipFile(wheel) as archive:
            unused = (".pyi", ".pxd", ".c", "-linux-gnu.so")
            names = [
                name for name in archive.namelist() if not name.endswith(unused) and "/test/" not in name
            ]
            archive.extractall(stage / packs.get(wheel.name.partition("-")[0], "first"), names)


def bundle(script: str, out: Path) -> None:
    """jsPDF's optional libraries are for drawing HTML, which the site never asks of it."""
    left_out = [f"--external:{name}" for name in ("canvg", "dompurify", "html2canvas")]
    command = [
        str(NODE_MODULES / ".bin" / "esbuild"),
        "--bundle",
        "--minify",
        "--format=esm",
        "--log-level=warning",
    ]
    subprocess.run([*command, *left_out, f"--outfile={out}"], input=script.encode(), cwd=HERE, check=True)


def licences() -> str:
    parts = []
    for wheel in sorted((HERE / "wheels").glob("*.whl")):
        with ZipFile(wheel) as archive:
            files = [
                name for name in archive.namelist() if re.search(r"dist-info/.*(LICEN|COPYING).*[^/]$", name)
            ]
            texts = [archive.read(name).decode() for name in files]
        parts.append("\n\n".join([" ".join(wheel.name.split("-")[:2]), *texts]))
    for name, package in json.loads((HERE / "package-lock.json").read_text("utf-8"))["packages"].items():
        if name and not (package.get("optional") or package.get("dev")):
            texts = [file.read_text("utf-8") for file in sorted((HERE / name).glob("LICEN[CS]E*"))]
            title = (
                f"{name.rpartition('node_modules/')[2]} {package['version']}: {package.get('license', '')}"
            )
            parts.append("\n\n".join([title, *texts]))
    return f"\n\n{'-' * 80}\n\n".join([(SITE.parent / "LICENSE").read_text("utf-8"), *parts])


def build(out: Path, stage: Path) -> None:
    shutil.copytree(
        SHELL, out, ignore=shutil.ignore_patterns("index.html", "service-worker.js", "__pycache__")
    )
    shutil.copytree(PACKAGE / "web" / "static", out / "static")
    for folder in ("pyodide", "packs"):
        (out / folder).mkdir()
    for name in _PYODIDE:
        shutil.copyfile(NODE_MODULES / "pyodide" / name, out / "pyodide" / name)
    stage_python(stage)
    subprocess.run(["node", HERE / "pack.mjs", stage, out], check=True)
    bundle((SHELL / "charts.js").read_text("utf-8"), out / "charts.js")
    bundle('export { jsPDF } from "jspdf";', out / "jspdf.js")
    (out / "licences.txt").write_text(licences(), "utf-8")


with tempfile.TemporaryDirectory() as temporary:
    build(files := Path(temporary) / "files", Path(temporary) / "stage")
    publish(files, SITE)
print(f"The site is in {SITE}. To try it: python3 -m http.server --bind 127.0.0.1 --directory site")
