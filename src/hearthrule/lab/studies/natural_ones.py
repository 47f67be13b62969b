"""What confirming a natural 1 changes."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from hearthrule.engine.outcome.figures import brief_percent, points
from hearthrule.engine.rule.kinds import DiceText
from hearthrule.engine.rule.parameters import About
from hearthrule.lab.measures import Reading
from hearthrule.lab.studies.bench import Bench, Finding, column

_VARIANTS = {"core rule": "miss", "confirmed": "confirm", "shifted": "shift"}


def study(
    bench: Bench,
    ac: Annotated[int, About("The armour class attacked", 5, 40)] = 13,
    penalty: Annotated[int, About("The fixed penalty", 0, 20)] = 10,
    variable: Annotated[str, DiceText("bonus", "ac"), "A variable penalty to set beside it"] = "bonus/2",
    extra: Annotated[int, About("What Strength and magic add to a full attack", 0, 30)] = 8,
) -> Iterator[Finding]:
    """What a confirmation roll changes, for one attack and for a round, and which penalty suits it.

    Source: "Variant Rule: Automatic Miss Confirmation"
    """

    def misses(natural_one: str, less: int | str, bonus: int) -> Reading:
        return bench.read("attack", "hit=no", bonus=bonus, ac=ac, natural_one=natural_one, penalty=less)

    bonuses = range(ac - 4, ac + 21)
    series = {name: partial(misses, variant, penalty) for name, variant in _VARIANTS.items()}
    single = bench.tabulate("Chance to miss", "attack bonus", bonuses, series)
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

    def spoiled(natural_one: str, base: int) -> Reading:
        attacks = [base - 5 * later + extra for later in range(min(4, (base + 4) // 5))]
        return bench.read(
            "full-attack", "ones_missed>=1", bonuses=attacks, ac=ac, natural_one=natural_one, penalty=penalty
        )

    rounds = {name: partial(spoiled, variant) for name, variant in _VARIANTS.items()}
    full = bench.tabulate(
        "Chance that a natural 1 misses in the round", "base attack bonus", range(1, 21), rounds
    )
    core, kinder = column(full, 0), column(full, 1)
    yield Finding(
        "What does it change for a full round?",
        f"Under the core rule a natural 1 spoils {brief_percent(core[1])} of a novice's rounds and {brief_percent(core[20])} of "
        f"a master's. With confirmation the master's figure is {brief_percent(kinder[20])}, "
        f"against the novice's {brief_percent(kinder[1])}.",
        full,
        f"Armour class {ac}, {extra:+} on every attack, and another attack at base bonus 6, 11 and 16.",
    )

    penalties: dict[int | str, None] = dict.fromkeys([5, penalty, 15, variable])
    choices = {f"penalty {less}": partial(misses, "confirm", less) for less in penalties}
    table = bench.tabulate("Chance to miss", "attack bonus", bonuses[3:], choices)
    fixed, varied = column(table, list(penalties).index(penalty)), column(table, len(penalties) - 1)
    widest = max(abs(float(fixed[bonus] - varied[bonus])) for bonus in fixed)
    verdict = "Fixed is enough" if widest <= 0.02 else "It makes a difference"
    yield Finding(
        "Should the penalty be fixed or variable?",
        f"{verdict}. A penalty of {variable} moves the chance to miss by at most {points(widest)} from "
        f"a fixed {penalty}. The second roll already uses the attacker's bonus, so a fixed penalty scales with skill.",
        table,
        f"Armour class {ac}. A gap of up to 2 points is counted as not worth the arithmetic at the table.",
    )
