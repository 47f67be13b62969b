"""`python -m benchmarks [SECTION]... [--write]`. The exit status is 1 if any goal is missed."""

import argparse
import compileall
import re
from importlib import import_module
from pathlib import Path

import hearthrule

SECTIONS = (
    "plain_odds",
    "word_odds",
    "exact_odds",
    "rolling",
    "rule_odds",
    "workbench",
    "campaign",
    "forecast",
    "page",
    "site",
    "features",
)
PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--write", action="store_true", help="put the figures in docs/speed.md")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}")
    # Installing compiles a package, as it did the peers. An editable install leaves that undone.
    compileall.compile_dir(Path(hearthrule.__file__).parent, quiet=1)
    misses = 0
    for name in options.sections or SECTIONS:
        section = import_module(f"benchmarks.{name}")
        print(f"\n{section.__doc__}\n")
        report = section.run()
        misses += report.misses
        if options.write:
            block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
            table = "\n".join(report.lines)
            PAGE.write_text(block.sub(rf"\g<1>{table}\n\g<2>", PAGE.read_text("utf-8"), count=1), "utf-8")
    print(f"\nGoals missed: {misses}")
    return int(misses > 0)


raise SystemExit(main())
