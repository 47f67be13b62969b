"""`python -m tools.generated_rules FIRST COUNT`. The exit status is 1 if any rule's odds differ."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.generated_rules.cases import case_for, judged, report


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.generated_rules")
    parser.add_argument("first", type=int, metavar="FIRST", help="the first seed")
    parser.add_argument("count", type=int, metavar="COUNT", help="how many rules to try")
    options = parser.parse_args()
    differing = paths = failing = 0
    start, in_engine = time.perf_counter(), 0.0
    with TemporaryDirectory() as folder:
        for seed in range(options.first, options.first + options.count):
            case = case_for(seed)
            verdict = judged(case, Path(folder))
            paths += len(case.answer.paths)
            failing += case.answer.error is not None
            in_engine += verdict.engine_seconds
            if verdict.difference:
                differing += 1
                print(report(case, verdict), flush=True)
    outside = time.perf_counter() - start - in_engine
    print(
        f"{options.count:,} rules with {paths:,} paths; {failing:,} rules fail on some path. "
        f"{in_engine:.1f} s in the engine and {outside:.1f} s outside it. Differences: {differing:,}"
    )
    return int(differing > 0)


raise SystemExit(main())
