"""Tries each limit from just under and just over, and short inputs that are costly, under caps on time and memory.

`python -m tools.limits rule:` runs only the cases whose names begin so.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import hearthrule
from tools.rule_limits import rule_cases

_REFUSAL_SECONDS = 1.0
# Exact odds have 10 s and 1,000 MB. An estimate then takes a fifth more, and the answer is yet to be shown.
_SECONDS, _MEGABYTES = 16.0, 1_150

_COSTLY = (
    "10000d1000000",
    "(100d100)d100",
    "9999d999kh5000",
    "10000d100dh3000dl3000",
    "10000d6!",
    "d1000000!",
    "1000d1000!!kh500",
    "100d1000000rr<=999000",
    "d1000000*d1000000",
    "*".join(["d100"] * 8),
    "*".join(["d999999"] * 120),
    "/".join(["d97"] * 200),
    "+".join(["d1000000"] * 110),
    "count(9999d1000000 >= d1000000)",
    "{1000d1000, 1000d1000, d6*1000000000}kh2",
    "(d10000)d(d1000000)",
    "3/d84383+d21+2d334",
    "d1000/d1000+d6",
    "d1000000/7 >= d1000000/11",
    "{1/d100000, 1/d100000, d6}kh2",
    "max(1/d300000, 2/d300000)",
    "d1000000" + "+1" * 490,
    "d1000000" + "/3*2" * 240,
    "abs(" * 49 + "d1000000/3" + ")" * 49,
)
_STAT_LINE = "Rat {}: AC 7 [12], HD 1, Att 1 x bite (1d3), MV 120' (40'), ML 8\n"


def _cases(folder: Path) -> list[tuple[str, list[str], str]]:
    """A name, a command and, if it must be refused, words that the refusal must hold."""

    def file(name: str, text: str) -> str:
        (folder / name).write_text(text, "utf-8")
        return name

    def table(rows: int) -> str:
        return file(
            f"{rows}.csv", f"d{rows},Result\n" + "".join(f"{row},Row {row}\n" for row in range(1, rows + 1))
        )

    cases = []
    for number, (title, text, refused) in enumerate(rule_cases()):
        name = file(f"{number}.rule", text)
        refusal = "limit" if refused else ""
        cases += [(f"rule: {title}, {command}", [command, name], refusal) for command in ("roll", "odds")]
    for over in (0, 1):
        sides = {
            "1,000 characters": ["odds", "1+" * 499 + "d6" + " " * over],
            "50 levels": ["odds", "(" * (50 + over) + "d6" + ")" * (50 + over)],
            "10,000 dice, rolled": ["roll", f"{10_000 + over}d6"],
            "10,000 dice, odds": ["odds", f"{10_000 + over}d6"],
            "1,000,000 sides": ["odds", f"d{1_000_000 + over}"],
            "100,000 cells": [
                "sweep",
                "d20+n >= 50",
                "--over",
                f"n=1..{100_000 + over}",
                "--out",
                "cells.csv",
                "--replace",
            ],
            "25 MB": ["house", "check", file(f"large{over}.toml", ("#" * 99 + "\n") * 250_000 + " " * over)],
            "10,000 rows": ["odds", table(10_000 + over)],
            "20,000 monsters": [
                "bestiary",
                "import",
                file(f"rats{over}.txt", "".join(map(_STAT_LINE.format, range(20_000 + over)))),
            ],
            "500 creatures": ["play", "meet", f"{496 + over} cellar goblin", "--campaign", f"demo{over}"],
        }
        cases += [
            (f"{name}, {'over' if over else 'at'}", command, "limit" if over else "")
            for name, command in sides.items()
        ]
    wide = "d20000,Result\n" + "".join(f"{row}-{20_001 - row},Row\n" for row in range(1, 10_001))
    cases.append(("10,000 rows that all overlap", ["odds", file("wide.csv", wide)], "more than one row"))
    return [*sorted(cases), *((text[:40], ["odds", text], "") for text in _COSTLY)]


def _run(command: list[str], folder: Path) -> tuple[int, float, float, str]:
    """The time is the processor's, so that a busy machine fails nothing."""
    start, seconds, peak = time.monotonic(), 0.0, 0.0
    environment = os.environ | {"HEARTHRULE_CAMPAIGN": "usual"}
    with (folder / "errors").open("w+") as errors:
        process = psutil.Popen(
            [sys.executable, "-m", "hearthrule", *command],
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss / 1e6)
            seconds = sum(process.cpu_times()[:2])
            if peak > 2 * _MEGABYTES or time.monotonic() - start > 3 * _SECONDS:
                process.kill()
            time.sleep(0.01)
        errors.seek(0)
        return process.returncode, seconds, peak, errors.read()


def main() -> int:
    # Installing compiles a package. An editable install leaves that undone.
    compileall.compile_dir(Path(hearthrule.__file__).parent, quiet=1)
    failures = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for campaign in ("demo0", "demo1"):
            _run(["campaign", "demo", "--campaign", campaign], folder)
        for title, command, refusal in _cases(folder):
            if not title.startswith(tuple(sys.argv[1:]) or ""):
                continue
            status, seconds, peak, errors = _run(command, folder)
            if refusal:
                passed = status == 2 and refusal in errors and seconds < _REFUSAL_SECONDS
            else:
                passed = status == 0 and seconds < _SECONDS and peak < _MEGABYTES
            failures += not passed
            print(
                f"{title:56} {seconds:5.1f} s {peak:6.0f} MB",
                "" if passed else f"FAILED ({status}) {errors[-200:]}",
                flush=True,
            )
    return failures


if __name__ == "__main__":
    raise SystemExit(main())
