"""`python -m tools.generated_words FIRST COUNT`. The exit status is 1 if any rule's odds or rolls differ."""

import argparse

from tools.generated_words.cases import case_for, differences


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.generated_words")
    parser.add_argument("first", type=int, metavar="FIRST", help="the first seed")
    parser.add_argument("count", type=int, metavar="COUNT", help="how many rules to try")
    options = parser.parse_args()
    differing = paths = failing = 0
    for seed in range(options.first, options.first + options.count):
        case = case_for(seed)
        paths += len(case.answer.paths)
        failing += case.fails
        try:
            difference = next(differences(case), "")
        except Exception as error:
            difference = f"{type(error).__name__}: {error}"
        if difference:
            differing += 1
            print(f"Seed {seed}: {difference}\n{case.text}\n", flush=True)
    print(
        f"{options.count:,} rules with {paths:,} paths; {failing:,} rules fail on some path. Differences: {differing:,}"
    )
    return int(differing > 0)


raise SystemExit(main())
