"""The fighter post's spreadsheet, done exactly, and then with the foe hitting back."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Annotated, Any

from hearthrule.engine.outcome.rounding import brief_percent, decimal
from hearthrule.engine.rule.parameters import About
from hearthrule.errors import InputError, listing
from hearthrule.lab.comparing import Comparison
from hearthrule.lab.measures import Reading
from hearthrule.rulebook.characters import Score
from hearthrule.rulebook.fighters import MULTIPLES, Arms
from hearthrule.studies.mends import Mend
from hearthrule.studies.survival import USUAL_FIGHTS, Fights, Version, foe_damage, survival
from hearthrule.studies.verdicts import Doubt, Judgement
from hearthrule.studies.workings import Finding, Workings, column

# Each fighter's style, blows, and whether it has the magic weapons of its level.
_FIGHTERS = {
    "book": ("book", "several", False),
    "book with magic": ("book", "several", True),
    "simple": ("simple", "several", False),
    "scaling, one blow": ("scaling", "single", True),
    "scaling, several": ("scaling", "several", True),
}
_MOST_MULTIPLE = 20
_MOST_ROUNDS = 100
_TOP_LEVEL = 36

DOUBTS = {
    "strength": Doubt("Strength", 5),
    "weapon": Doubt("the weapon", ("1d4", "1d10")),
    "foe_ac": Doubt("the foe's armour class", 5),
    "magic_every": Doubt("the gap in levels between magic weapons", (2, 8)),
}


def study(
    workings: Workings,
    strength: Score = 13,
    weapon: Arms = "1d8",
    foe_ac: Annotated[int, About("The foe's ascending armour class", 5, 25)] = 15,
    magic_every: Annotated[int, About("Levels for each +1 of a magic weapon, up to +3", 1, 20)] = 4,
    levels: Annotated[int, About("The highest level", 2, 20)] = 15,
    duels: Annotated[bool, "Also let the foe hit back"] = True,
    fights: Fights = USUAL_FIGHTS,
) -> Iterator[Finding]:
    """Whether the scaling fighter matches one with magic weapons, and the multiples that would make it.

    Source: "Basic Iron Heroes"
    """

    def build(name: str, level: int) -> dict[str, Any]:
        style, blows, has_magic = _FIGHTERS[name]
        magic = _magic(magic_every, level) if has_magic else 0
        return {"level": level, "style": style, "strength": strength, "magic": magic, "blows": blows}

    def by_level(label: str, read: Callable[[str, int], Reading], step: int = 1) -> Comparison:
        shown = sorted({*range(1, levels, step), levels})
        return workings.tabulate(label, "level", shown, {name: partial(read, name) for name in _FIGHTERS})

    def at_the_top(table: Comparison, say: Callable[[Any], str]) -> str:
        return "; ".join(
            f"{name} {say(column(table, place)[levels])}" for place, name in enumerate(_FIGHTERS)
        )

    def rounds(measure: str, name: str, level: int) -> Reading:
        return workings.read("rounds-to-kill", measure, weapon=weapon, foe_ac=foe_ac, **build(name, level))

    assumed, against = _assumed(strength, weapon, foe_ac, magic_every)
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

    def wins(name: str, level: int) -> Reading:
        own = build(name, level)
        blows = own.pop("blows")
        fighter = {f"a_{key}": value for key, value in own.items()}
        hp = int(workings.odds("hit-points", level=level).mean)
        foe = {"b_hit_dice": level, "b_hp": level * 9 // 2, "b_ac": foe_ac, "b_damage": foe_damage(level)}
        return workings.read("duel", "winner=a", a_hp=hp, a_damage=weapon, blows=blows, **fighter, **foe)

    if duels:
        table = by_level("Chance that the fighter wins", wins, step=3)
        workings.set_aside("fighter", "style")
        yield Finding(
            "Who wins if the foe hits back?",
            f"At level {levels} the fighter's chances are: {at_the_top(table, brief_percent)}.",
            table,
            f"{assumed} The fighter has armour class 15 and strikes first. The monster has equal Hit Dice, armour class "
            f"{foe_ac} and one attack for 1d8 plus half its Hit Dice. Both have mean hit points, rounded down.",
        )

    assert workings.mend
    mended = workings.trying(workings.mend)
    race = partial(_rounds, strength, weapon, foe_ac, magic_every)
    series = {
        "book with magic": partial(race, workings, "book"),
        "scaling": partial(race, workings, "scaling"),
        "scaling, mended": partial(race, mended, "scaling"),
    }
    top = _last_mended(workings, levels)
    table = workings.tabulate("Mean rounds to kill", "level", range(1, top + 1), series)
    aim, was, now = (column(table, place) for place in range(3))
    misses = (decimal(max(abs(one[level] - aim[level]) for level in aim), 1) for one in (now, was))
    yield Finding(
        "Which multiples would match the fighter with magic?",
        f"{_in_words(mended, levels)}. Up to level {top} that misses by at most {next(misses)} rounds, where the present "
        f"table misses by {next(misses)}.",
        table,
        f"{against} Each row of the table is matched at its highest level up to {levels}, and kept from falling as "
        "levels rise. Later rows are left as they are.",
    )

    magic = partial(_magic, magic_every)
    book_style, scaling_style = (Mend("fighter", {"style": style}) for style in ("book", "scaling"))
    versions = {
        "book with magic": Version(book_style, magic=magic),
        "book": Version(book_style, magic=lambda _: 0),
        "scaling": Version(scaling_style, magic=magic),
        "scaling, mended": Version(workings.mend, magic=magic),
    }
    how = f"Weapons have +1 of magic every {magic_every} levels, or none for the book alone."
    yield from survival(workings, fights, versions, how, level=levels, share=1, ac=min(foe_ac, 18))


def judge(
    workings: Workings, strength: int, weapon: str, foe_ac: int, magic_every: int, levels: int
) -> Judgement:
    """The post wants the scaling fighter to keep pace with the one that players know, who has magic weapons."""
    _refuse_long_fights(workings, strength, weapon, foe_ac, levels)
    race = partial(_rounds, strength, weapon, foe_ac, magic_every, workings)
    table = MULTIPLES.under(workings.house)

    @cache
    def matching(level: int) -> int:
        """Rounds fall about in proportion to the multiple, so the search starts from that guess."""
        goal, name = race("book", level).value, f"{MULTIPLES.name}.{level}"
        fighter = _fighter(strength, weapon, foe_ac, magic_every, "scaling", level)
        best = min(_MOST_MULTIPLE, max(1, int(table[level].multiple * race("scaling", level).value / goal)))
        near = range(best, min(_MOST_MULTIPLE, best + 1) + 1)
        while True:
            found = workings.solve("rounds-to-kill", "rounds", {name: near}, goal, **fighter)
            best = int(found[0][found.axes[0].name])
            onward = near[-1] + 1 if found[0]["value"] > goal else near[0] - 1
            if found.reaches or not 1 <= onward <= _MOST_MULTIPLE or abs(onward - best) > 1:
                return best
            near = range(min(best, onward), max(best, onward) + 1)

    def mend() -> Mend:
        settings: dict[str, Any] = {"style": "scaling"}
        multiple = 1
        for span, _ in table.entries:
            if span.low > levels:
                break
            last = int(max(1, min(span.high, levels)))
            multiple = min(matching(levels), max(multiple, matching(last)))
            settings[f"{MULTIPLES.name}.{span}"] = multiple
        return Mend("fighter", settings)

    book, scaling = race("book", levels), race("scaling", levels)
    now, best = table[levels].multiple, matching(levels)
    pace = book.value / scaling.value
    return Judgement(
        f"Keep the multiple at level {levels} at \u00d7{now}."
        if best == now
        else f"{'Cut' if best < now else 'Raise'} the multiple at level {levels} from \u00d7{now} to \u00d7{best}.",
        best,
        f"There the scaling fighter kills {decimal(pace, 1)} times as fast as the book fighter with magic weapons, whom it is "
        f"meant to match: in {decimal(scaling.value, 1)} rounds against {decimal(book.value, 1)}.",
        f"Mean rounds to kill at level {levels}",
        {"book with magic": book, "scaling": scaling},
        _assumed(strength, weapon, foe_ac, magic_every)[1],
        mend,
    )


def _refuse_long_fights(workings: Workings, strength: int, weapon: str, foe_ac: int, level: int) -> None:
    one = workings.odds("fighter", level=level, style="book", strength=strength, weapon=weapon).mode
    each_round = workings.read("strike", "damage", bonus=one.to_hit, ac=foe_ac, damage=one.damage).value
    if 4.5 * level > _MOST_ROUNDS * each_round:
        raise InputError(
            f"The book fighter would need over {_MOST_ROUNDS} rounds at level {level}, which is past this study's limit. "
            "Give more Strength, a better weapon or a lower armour class."
        )


def _magic(every: int, level: int) -> int:
    return min(3, level // every)


def _fighter(
    strength: int, weapon: str, foe_ac: int, magic_every: int, style: str, level: int
) -> dict[str, Any]:
    magic = _magic(magic_every, level)
    return {
        "level": level,
        "style": style,
        "strength": strength,
        "magic": magic,
        "weapon": weapon,
        "foe_ac": foe_ac,
    }


def _rounds(
    strength: int, weapon: str, foe_ac: int, magic_every: int, workings: Workings, style: str, level: int
) -> Reading:
    return workings.read(
        "rounds-to-kill",
        "rounds",
        blows=workings.default("fighter", "blows"),
        **_fighter(strength, weapon, foe_ac, magic_every, style, level),
    )


def _last_mended(workings: Workings, levels: int) -> int:
    """The mend changes whole rows, so its figures run to the end of the last."""
    ends = (span.high for span, _ in MULTIPLES.under(workings.house).entries if span.low <= levels)
    return int(min(max(ends), _TOP_LEVEL))


def _in_words(workings: Workings, levels: int) -> str:
    starts: dict[int, int] = {}
    for span, row in MULTIPLES.under(workings.house).entries:
        if span.low <= levels:
            starts.setdefault(row.multiple, int(max(1, span.low)))
    return listing(f"\u00d7{multiple} from level {level}" for multiple, level in starts.items())


def _assumed(strength: int, weapon: str, foe_ac: int, magic_every: int) -> tuple[str, str]:
    """Of the fighter, and of both."""
    own = f"Strength {strength}, {weapon} damage, and +1 of magic every {magic_every} levels, up to +3, for those who use it."
    return own, f"{own} The foe has armour class {foe_ac} and a d8 for each level."
