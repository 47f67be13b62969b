"""What confirming a natural 1 changes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

from hearthrule.engine.outcome.rounding import brief_percent, points
from hearthrule.engine.rule.kinds import DiceText
from hearthrule.engine.rule.parameters import About
from hearthrule.lab.measures import Reading
from hearthrule.studies.mends import Mend
from hearthrule.studies.survival import USUAL_FIGHTS, Fights, Version, survival
from hearthrule.studies.verdicts import Doubt, Judgement
from hearthrule.studies.workings import Finding, Workings, column

_VARIANTS = {"core rule": "miss", "confirmed": "confirm", "shifted": "shift"}
_NOVICE, _MASTER = 1, 20
_NOT_WORTH_IT = Fraction(2, 100)

DOUBTS = {
    "ac": Doubt("the armour class", 4),
    "extra": Doubt("the bonus from Strength and magic", 3),
    "penalty": Doubt("the fixed penalty", 3),
    "variable": Doubt("the variable penalty", ("bonus/2", "ac/2", "2d10")),
}


def study(
    workings: Workings,
    ac: Annotated[int, About("The armour class attacked", 5, 40)] = 13,
    penalty: Annotated[
        int, About("The fixed penalty. It starts as the group's", 0, 20, follows="attack")
    ] = 10,
    variable: Annotated[str, DiceText("bonus", "ac"), "A variable penalty to set beside it"] = "bonus/2",
    extra: Annotated[int, About("What Strength and magic add to a full attack", 0, 30)] = 8,
    fights: Fights = USUAL_FIGHTS,
) -> Iterator[Finding]:
    """What a confirmation roll changes, for one attack and for a round, and which penalty suits it.

    Source: "Variant Rule: Automatic Miss Confirmation"
    """
    misses = partial(_misses, workings, ac)
    bonuses = range(ac - 4, ac + 21)
    series = {name: partial(misses, variant, penalty) for name, variant in _VARIANTS.items()}
    single = workings.tabulate("Chance to miss", "attack bonus", bonuses, series)
    confirmed = column(single, 1)
    lowest = min(confirmed, key=confirmed.__getitem__)
    yield Finding(
        "What does confirming a natural 1 change for one attack?",
        f"Nothing until a 1 would reach the armour class, at {ac - 1:+}. There the chance to miss drops from "
        f"{brief_percent(column(single, 0)[ac - 1])} to {brief_percent(confirmed[ac - 1])}, and it falls to "
        f"{brief_percent(confirmed[lowest])} at {lowest:+}. Unlike the shift, it never reaches nothing.",
        single,
        f"Armour class {ac}, and a penalty of {penalty}.",
    )

    rounds = {
        name: partial(_spoiled, workings, ac, extra, penalty, variant) for name, variant in _VARIANTS.items()
    }
    full = workings.tabulate(
        "Chance that a natural 1 misses in the round", "base attack bonus", range(1, 21), rounds
    )
    core, kinder = column(full, 0), column(full, 1)
    yield Finding(
        "What does it change for a full round?",
        f"Under the core rule a natural 1 spoils {brief_percent(core[1])} of a novice's rounds and {brief_percent(core[20])} of "
        f"a master's. With confirmation the master's figure is {brief_percent(kinder[20])}, "
        f"against the novice's {brief_percent(kinder[1])}.",
        full,
        _round_assumed(ac, extra),
    )

    penalties: dict[int | str, None] = dict.fromkeys([5, penalty, 15, variable])
    choices = {f"penalty {less}": partial(misses, "confirm", less) for less in penalties}
    table = workings.tabulate("Chance to miss", "attack bonus", bonuses[3:], choices)
    yield Finding(
        "Should the penalty be fixed or variable?",
        _fixed_or_variable(workings, ac, penalty, variable)[1],
        table,
        f"Armour class {ac}. A gap of up to {points(_NOT_WORTH_IT)} is counted as not worth the arithmetic at the table.",
    )

    less = workings.mend.settings["penalty"] if workings.mend else penalty
    magic = None if workings.characters else lambda _: 3
    versions = {
        name: Version(Mend("attack", {"natural_one": variant, "penalty": less}), magic=magic)
        for name, variant in _VARIANTS.items()
        if variant != "shift"
    }
    how = f"The penalty is {less}. The rule serves both sides, but only an attacker whose 1 would reach the armour class."
    how += " Their weapons are +3." if magic else ""
    yield from survival(workings, fights, versions, how, level=14, share=1, ac=min(ac, 18))


def judge(workings: Workings, ac: int, penalty: int, variable: str, extra: int) -> Judgement:
    """The post's complaint is that a master, with more attacks, fumbles more rounds than a novice."""
    spoiled = partial(_spoiled, workings, ac, extra)
    core, novice, master = (
        spoiled(0, "miss", _MASTER),
        spoiled(0, "miss", _NOVICE),
        spoiled(penalty, "confirm", _MASTER),
    )
    found = workings.solve(
        "full-attack",
        "ones_missed>=1",
        {"penalty": range(penalty, -1, -1)},
        novice.value,
        bonuses=_attacks(_MASTER, extra),
        ac=ac,
        natural_one="confirm",
    )
    fair = next((row for row in found.sweep if row["value"] <= novice.value), None)
    best = int(fair["penalty"]) if fair else None
    reason = (
        f"A natural 1 spoils {brief_percent(novice.value)} of a novice's rounds and {brief_percent(core.value)} of a "
        f"master's. Confirming at a penalty of {penalty} makes the master's {brief_percent(master.value)}"
    )
    if not fair:
        advice = f"Do not count on this rule at armour class {ac}: no penalty saves a master."
        reason += f", and even at 0 it is {brief_percent(found.sweep[-1]['value'])}."
    else:
        advice = _advice(str(workings.default("attack", "penalty")), str(penalty), str(best))
        reason += "." if best == penalty else f", and at {best} it is {brief_percent(fair['value'])}."
    workings.set_aside("attack", "penalty")
    kind, why = _fixed_or_variable(workings, ac, penalty if best is None else best, variable)
    return Judgement(
        f"{advice} {kind}",
        (best if best != penalty else "keep", kind),
        f"{reason} {why.removeprefix(kind).strip()}",
        "Chance that a natural 1 misses in the round",
        {"novice": novice, "master": master},
        f"The aim is that a master, of base bonus {_MASTER}, fares no worse than a novice. {_round_assumed(ac, extra)}",
        (lambda: Mend("attack", {"natural_one": "confirm", "penalty": best})) if fair else None,
    )


def _advice(played: str, tried: str, best: str) -> str:
    """Keeping and lowering are said only of the penalty that the group plays."""
    if best == played:
        return f"Keep the penalty at {played}."
    if tried == played:
        return f"Lower the penalty to {best}."
    return f"A penalty of {best} would do, in place of the present {played}."


def _fixed_or_variable(workings: Workings, ac: int, penalty: int, variable: str) -> tuple[str, str]:
    """The advice, and the same with its reason."""
    misses = partial(_misses, workings, ac, "confirm")
    gaps: dict[int, Any] = {
        bonus: misses(variable, bonus).value - misses(penalty, bonus).value
        for bonus in range(ac - 1, ac + 21)
    }
    widest = max(gaps, key=lambda bonus: abs(gaps[bonus]))
    gap = gaps[widest]
    if abs(gap) <= _NOT_WORTH_IT:
        advice = "Fixed is enough."
        why = f"moves the chance to miss by at most {points(abs(gap))} from a fixed {penalty}"
    else:
        advice = f"A fixed one is {'kinder' if gap > 0 else 'harsher'} than {variable}."
        why = f"misses {points(abs(gap))} {'more' if gap > 0 else 'less'} often than a fixed {penalty}, at {widest:+}"
    return advice, f"{advice} A penalty of {variable} {why}."


def _misses(workings: Workings, ac: int, natural_one: str, less: int | str, bonus: int) -> Reading:
    return workings.read("attack", "hit=no", bonus=bonus, ac=ac, natural_one=natural_one, penalty=less)


def _attacks(base: int, extra: int) -> list[int]:
    return [base - 5 * later + extra for later in range(min(4, (base + 4) // 5))]


def _spoiled(workings: Workings, ac: int, extra: int, penalty: int, natural_one: str, base: int) -> Reading:
    return workings.read(
        "full-attack",
        "ones_missed>=1",
        bonuses=_attacks(base, extra),
        ac=ac,
        natural_one=natural_one,
        penalty=penalty,
    )


def _round_assumed(ac: int, extra: int) -> str:
    return f"Armour class {ac}, {extra:+} on every attack, and another attack at base bonus 6, 11 and 16."
