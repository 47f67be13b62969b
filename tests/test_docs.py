"""Every example in the docs runs, and every generated page is current."""

import doctest
import re
from pathlib import Path

import pytest

from hearthrule.cli import commands
from tools.make_docs import pages

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, run):
    """A block that starts with `# name.ext` is that file. Python and console blocks are run in order."""
    scope = {"__name__": "docs"}
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if file := re.match(r"# (\S+\.\w+)\n", text):
            Path(file[1]).write_text(text[file.end() :], "utf-8")
        if language == "python":
            Path("example.py").write_text(text, "utf-8")
            exec(compile(text, Path("example.py").resolve(), "exec"), scope)  # noqa: S102
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, scope, page.name, page.name, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            scope = test.globs
        elif language == "console":
            for example in re.split(r"(?m)^\$ hearthrule ", text)[1:]:
                line, _, expected = example.partition("\n")
                shown = run(line, status=2 if expected.startswith("Error") else 0).output
                assert doctest.OutputChecker().check_output(
                    expected.strip() or "...", shown.strip(), FLAGS
                ), shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)#:]+)[)#]", BLOCK.sub("", page.read_text("utf-8"))):
        assert (page.parent / link).exists(), link


def test_the_generated_pages_are_current():
    for name, text in pages().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "run make docs"


def test_every_command_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in commands.list_commands(None):
        for action in getattr(commands.get_command(None, name), "commands", [""]):
            assert f"{name} {action}".strip() in manual
