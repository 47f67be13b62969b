"""Holds each of a rule's four translations to the enumerator: solved, traced, rolled, and rolled with an account."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

from hearthrule import odds, read_rule, replay
from hearthrule.dice.tray import EnteredTray
from hearthrule.engine.roll.roller import Roller
from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.engine.solver import Solver
from hearthrule.errors import InputError, LineError
from hearthrule.words.reach import reach
from hearthrule.words.rules import WordRule
from tools.generated_words.enumerator import FAILS, Enumerator, Path, TooLong
from tools.generated_words.statements import grown
from tools.generated_words.writer import Writer


class Case(NamedTuple):
    text: str
    statements: dict[int, int]
    answer: Enumerator

    @property
    def fails(self) -> bool:
        return any(end.outcome == repr(FAILS) for end in self.answer.ends)


def case_for(seed: int) -> Case:
    """The first of this seed's rules that has few enough paths."""
    for attempt in count(seed * 1000):
        rules = grown(attempt)
        try:
            answer = Enumerator(rules[0])
        except TooLong:
            continue
        writer = Writer(rules, attempt)
        return Case("\n".join(writer.lines), writer.statements, answer)
    raise AssertionError


def differences(case: Case) -> Iterator[str]:
    rule = read_rule(case.text)
    yield from _in_odds(case, rule)
    for path in case.answer.paths:
        yield from _in_rolls(path, rule)


def _picture(outcome: Any) -> Any:
    fields = sorted(getattr(outcome, "__struct_fields__", ()))
    return {name: getattr(outcome, name) for name in fields} if fields else outcome


def _tried(work: Callable[[], Any], errors: type[Exception] = LineError) -> Any:
    try:
        return work()
    except errors:
        return FAILS


def _in_odds(case: Case, rule: WordRule) -> Iterator[str]:
    found, answer = _tried(lambda: odds(rule)), case.answer
    if found is FAILS or case.fails:
        if (found is FAILS) != case.fails and not answer.cut:
            yield f"The odds {'should' if case.fails else 'should not'} have failed."
        return
    if found.kind != "exact" and not (answer.cut and found.kind == "bounded"):
        yield f"The odds are {found.kind}."
    gaps: dict[str, Fraction] = defaultdict(Fraction)
    for outcome, chance in found.items():
        gaps[repr(_picture(outcome))] += chance
    for end, chance in answer.ends.items():
        gaps[end.outcome] -= chance
    if wrong := {outcome: gap for outcome, gap in gaps.items() if not -found.remainder <= gap <= answer.cut}:
        yield f"These chances are out by so much: {wrong}"
    reached = reach(rule, {}, Solver()).chances
    for line, statement in case.statements.items():
        right = sum(chance for end, chance in answer.ends.items() if statement in end.reached)
        if not right - (answer.cut and 1e-12) <= reached.get(line, -1) <= right + answer.cut:
            yield f"Line {line} is reached with chance {right}, not {reached.get(line)}."


def _in_rolls(path: Path, rule: WordRule) -> Iterator[str]:
    def told() -> Any:
        rolled = replay(rule, path.faces, decisions=path.decisions)
        lines = iter(line.strip() for line in str(rolled).splitlines())
        return rolled.outcome if all(said in lines for said in path.said) else f"not all of {path.said}"

    def untold() -> Any:
        roller = Roller(EnteredTray(path.faces, strict=True), BY_THE_BOOK, path.decisions, narrate=False)
        outcome = roller.run(rule, rule.bind((), {}, BY_THE_BOOK))
        roller.finish()
        return outcome

    if path.outcome is FAILS:
        # A fault in what dice are given may be found before or after other dice are thrown.
        found = [_tried(lambda: replay(rule, [*path.faces, *[1] * 9], decisions=path.decisions))]
    else:
        found = [_tried(told, InputError), _tried(untold, InputError)]
    for outcome in found:
        if repr(_picture(outcome)) != repr(path.outcome):
            yield f"The faces {path.faces} with {path.decisions} give {path.outcome!r}, not {outcome!r}."
