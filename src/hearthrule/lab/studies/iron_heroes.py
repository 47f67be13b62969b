"""The fighter post's spreadsheet, done exactly, and then with the foe hitting back."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

from hearthrule.engine.outcome.figures import brief_percent, decimal
from hearthrule.engine.rule.parameters import About
from hearthrule.lab.comparing import Comparison
from hearthrule.lab.measures import Reading
from hearthrule.lab.studies.bench import Bench, Finding, column
from hearthrule.rulebook.characters import Score
from hearthrule.rulebook.fighters import Arms

# Each fighter's style, blows, and whether it has the magic weapons of its level.
_FIGHTERS = {
    "book": ("book", "several", False),
    "book with magic": ("book", "several", True),
    "simple": ("simple", "several", False),
    "scaling, one blow": ("scaling", "single", True),
    "scaling, several": ("scaling", "several", True),
}


def study(
    bench: Bench,
    strength: Score = 13,
    weapon: Arms = "1d8",
    foe_ac: Annotated[int, About("The foe's ascending armour class", 5, 25)] = 15,
    magic_every: Annotated[int, About("Levels for each +1 of a magic weapon, up to +3", 1, 20)] = 4,
    levels: Annotated[int, About("The highest level", 2, 20)] = 15,
    duels: Annotated[bool, "Also let the foe hit back, which takes several seconds"] = True,
) -> Iterator[Finding]:
    """Rounds to fell an equal foe for five kinds of fighter, and who wins if it hits back.

    Source: "Basic Iron Heroes"
    """

    def build(name: str, level: int) -> dict[str, Any]:
        style, blows, has_magic = _FIGHTERS[name]
        magic = min(3, level // magic_every) * has_magic
        return {"level": level, "style": style, "strength": strength, "magic": magic, "blows": blows}

    def by_level(label: str, read: Callable[[str, int], Reading]) -> Comparison:
        return bench.tabulate(
            label, "level", range(1, levels + 1), {name: partial(read, name) for name in _FIGHTERS}
        )

    def at_the_top(table: Comparison, say: Callable[[Any], str]) -> str:
        return "; ".join(
            f"{name} {say(column(table, place)[levels])}" for place, name in enumerate(_FIGHTERS)
        )

    def rounds(measure: str, name: str, level: int) -> Reading:
        return bench.read("rounds-to-kill", measure, weapon=weapon, foe_ac=foe_ac, **build(name, level))

    assumed = f"Strength {strength}, {weapon} damage, and +1 of magic every {magic_every} levels for those who use it."
    against = f"{assumed} The foe has armour class {foe_ac} and a d8 for each level."
    exact = by_level("Mean rounds to kill", partial(rounds, "rounds"))
    book, scaling = column(exact, 0), column(exact, 4)
    yield Finding(
        "How many rounds does each fighter need?",
        f"From level 1 to {levels} the book fighter goes from {decimal(book[1], 1)} rounds to {decimal(book[levels], 1)}, "
        f"and the scaling fighter from {decimal(scaling[1], 1)} to {decimal(scaling[levels], 1)}. "
        f"At level {levels}: {at_the_top(exact, partial(decimal, places=1))}.",
        exact,
        against,
    )

    crude = by_level("Rounds by the crude method", partial(rounds, "crude"))
    gaps = [
        true.value - rough.value
        for exact_line, crude_line in zip(exact.lines, crude.lines, strict=True)
        for true, rough in zip(exact_line.readings, crude_line.readings, strict=True)
    ]
    paired = [
        line._replace(
            readings=tuple(one for pair in zip(line.readings, other.readings, strict=True) for one in pair)
        )
        for line, other in zip(exact.lines, crude.lines, strict=True)
    ]
    names = [f"{name} ({kind})" for name in _FIGHTERS for kind in ("exact", "crude")]
    yield Finding(
        "How far off is the spreadsheet's crude figure?",
        f"It runs low, by {decimal(min(gaps), 1)} to {decimal(max(gaps), 1)} rounds, because the last blow wastes damage.",
        exact._replace(names=names, lines=paired),
        f"{against} Crude is mean hit points over mean damage a round.",
    )
    if not duels:
        return

    def wins(name: str, level: int) -> Reading:
        own = build(name, level)
        blows = own.pop("blows")
        fighter = {f"a_{key}": value for key, value in own.items()}
        hp = int(bench.odds("hit-points", level=level).mean)
        foe = {"b_hit_dice": level, "b_hp": level * 9 // 2, "b_ac": foe_ac}
        return bench.read("duel", "winner=a", a_hp=hp, a_damage=weapon, blows=blows, **fighter, **foe)

    table = by_level("Chance that the fighter wins", wins)
    yield Finding(
        "Who wins if the foe hits back?",
        f"At level {levels} the fighter's chances are: {at_the_top(table, brief_percent)}.",
        table,
        f"{assumed} The fighter has armour class 15 and strikes first. The monster has equal Hit Dice, armour class "
        f"{foe_ac} and one attack for 1d8. Both have mean hit points, rounded down.",
    )
