"""A seed's rule, its right answer, and how the engine's answer differs."""

import importlib.util
import linecache
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from hearthrule import Odds, RuleError, odds
from tools.generated_rules.enumerator import Answer, TooLarge, enumerated, picture
from tools.generated_rules.writer import DeadEnd, Writer, features_for


class Case(NamedTuple):
    seed: int
    features: list[str]
    source: str
    answer: Answer
    has_file: bool


class Verdict(NamedTuple):
    difference: str
    """Empty if there is none."""
    engine_seconds: float


def case_for(seed: int) -> Case:
    """The first rule from this seed that is small enough, and that leaves something to chance."""
    random = Random(seed)
    features = features_for(random)
    # A loop with no bound may need its source to be solved exactly.
    has_file = random.random() < 0.85 or "cycles" in features
    while True:
        try:
            source = Writer(random, features).module()
            answer = enumerated(source)
        except (DeadEnd, TooLarge):
            continue
        if len(answer.chances) > 1 or random.random() < 0.03:
            return Case(seed, features, source, answer, has_file)


@contextmanager
def loaded(case: Case, folder: Path) -> Iterator[Any]:
    """The case's rule, imported from a file in `folder` or made with no file at all."""
    name = f"generated_{case.seed}"
    if not case.has_file:
        names: dict[str, Any] = {"__name__": name}
        exec(case.source, names)  # noqa: S102 (the generator's own source)
        yield names["main"]
        return
    file = folder / f"{name}.py"
    file.write_text(case.source, "utf-8")
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader and spec.cached
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        yield module.main
    finally:
        del sys.modules[name]
        linecache.cache.pop(str(file), None)
        file.unlink()
        Path(spec.cached).unlink(missing_ok=True)


def judged(case: Case, folder: Path) -> Verdict:
    with loaded(case, folder) as rule:
        start = time.perf_counter()
        found: Odds | Exception
        try:
            found = odds(rule)
            len(found)  # Odds may put off their work until they are read.
        except Exception as error:
            found = error
        seconds = time.perf_counter() - start
        return Verdict(difference(found, case.answer), seconds)


def difference(found: Odds | Exception, answer: Answer) -> str:
    if error := answer.error:
        return "" if isinstance(found, RuleError) else f"A path raises {error!r}, but odds gave {found!r}."
    if isinstance(found, Exception):
        return f"No path fails, but odds raised {found!r}."
    if found.kind != "exact":
        return f"The odds are {found.kind}. {found.advice}"
    # Odds are a mapping, so of outcomes that are equal but unlike, any one stands for all.
    right: dict[Any, Fraction] = defaultdict(Fraction)
    for shown, chance in answer.chances.items():
        right[answer.outcomes[shown]] += chance
    for outcome, chance in found.items():
        shown = picture(outcome)
        if shown not in answer.outcomes:
            return f"No path gives {shown}, but its odds are {chance}."
        if chance != (wanted := right.pop(answer.outcomes[shown], 0)):
            return f"The chance of {shown} is {wanted}, but odds gave {chance}."
    return f"The odds leave out {picture(next(iter(right)))}." if right else ""


def report(case: Case, verdict: Verdict) -> str:
    where = "" if case.has_file else ", with no file"
    return f"# Seed {case.seed} ({', '.join(case.features)}{where}): {verdict.difference}\n{case.source}"
