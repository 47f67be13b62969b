"""Puts the site's files in a folder named for their contents, beside the few whose names never change."""

import json
import re
import shutil
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import vl_convert
from jinja2 import StrictUndefined, Template

import hearthrule
from hearthrule.engine.outcome.rounding import brief_percent

PACKAGE = Path(hearthrule.__file__).parent
SHELL = PACKAGE / "web" / "shell"

POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self' blob:; worker-src 'self'; frame-src 'self'; manifest-src 'self'; form-action 'none'; "
    "base-uri 'none'"
)
_ABOUT = "Write a house rule once. Roll it at the table, know its exact odds, and tune it."
_DICE = {"d20": "d20", "Best of 2d20": "2d20kh1", "Worst of 2d20": "2d20kl1", "2d6": "2d6", "3d6": "3d6"}
_TARGETS = (7, 10, 15)
_PAGE_COLOUR = "#f6f1e8"


def publish(files: Path, site: Path) -> None:
    version = sha256(json.dumps(_hashes(files)).encode()).hexdigest()[:12]
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(files, site / version)
    (site / "index.html").write_text(_index(version), "utf-8")
    (site / "manifest.json").write_text(json.dumps(_manifest(site), indent=2), "utf-8")
    hashes = _hashes(site)
    settings = {
        "VERSION": sha256(json.dumps(hashes).encode()).hexdigest()[:12],
        "POLICY": POLICY,
        "FILES": hashes,
    }
    lines = [f"const {name} = {json.dumps(value, indent=2)};" for name, value in settings.items()]
    script = (SHELL / "service-worker.js").read_text("utf-8")
    (site / "service-worker.js").write_text("\n".join([*lines, script]), "utf-8")


def _hashes(folder: Path) -> dict[str, str]:
    return {
        file.relative_to(
            folder
        ).as_posix(): f"sha256-{b64encode(sha256(file.read_bytes()).digest()).decode()}"
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }


def _index(version: str) -> str:
    chances = {
        name: [brief_percent(hearthrule.odds(f"{dice} >= {target}")[True]) for target in _TARGETS]
        for name, dice in _DICE.items()
    }
    template: Template = Template(
        (SHELL / "index.html").read_text("utf-8"), autoescape=True, undefined=StrictUndefined
    )
    return template.render(version=version, policy=POLICY, about=_ABOUT, targets=_TARGETS, chances=chances)


def _manifest(site: Path) -> dict[str, object]:
    """Draws the icons too, with a margin that a phone may cut to any shape."""
    shapes = re.sub("</?svg[^>]*>", "", (PACKAGE / "web" / "static" / "icon.svg").read_text("utf-8"))
    icons = []
    for size in (192, 512):
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" viewBox="-6 -6 44 44">'
            f'<rect x="-6" y="-6" width="44" height="44" fill="{_PAGE_COLOUR}"/>{shapes}</svg>'
        )
        (site / (name := f"icon-{size}.png")).write_bytes(vl_convert.svg_to_png(svg))
        icons.append({"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"})
    return {
        "name": "Hearthrule",
        "description": _ABOUT,
        "start_url": "./",
        "display": "standalone",
        "background_color": _PAGE_COLOUR,
        "theme_color": _PAGE_COLOUR,
        "icons": icons,
    }
