"""Tries a rule that needs the table away from any game: on copies of the party, or on plain figures."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.engine.rule.kinds import Either, Kind, OneOf, Whole
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import clip_name
from hearthrule.fight.arena import Arena, Situation
from hearthrule.fight.combat_stats import quiet_dice
from hearthrule.fight.records import Character, Creature, Encounter, Foe, World
from hearthrule.readers.character_sheet import FIELDS
from hearthrule.words.checking import Checked
from hearthrule.words.figures import COUNTER, FIGURES, SCENE
from hearthrule.words.settings import Someone
from hearthrule.words.sorts import NOTHING
from hearthrule.words.stage import Stage, stage_of

_PLAIN: dict[str, Any] = {name: item.default for name, item in FIELDS.items()}
_PLAIN |= {
    "name": "someone",
    "hp": 6,
    "max_hp": 6,
    "ac": 11,
    "shield": 1,
    "rations": 3,
    "speed": 30,
    "perception": 0,
    "xp": 0,
    "pool": 1,
}
_SOMEONE = Character(place=1, **_PLAIN)
_A_FOE = Foe(
    name="a foe",
    kind="a foe",
    place=1,
    hp=4,
    max_hp=4,
    ac=12,
    speed=30,
    hit_dice="1",
    attacks=(),
    morale=7,
    xp=10,
)
_NOBODY = Situation(BY_THE_BOOK, (), (), World())
_USUAL = {"damage": 6, "excess": 0}


@lru_cache(maxsize=4096)
def _renamed(text: str, who: str, party: tuple[str, ...], foes: tuple[str, ...]) -> str:
    """A chart's label would hold nothing but a long name. The same sentence is told on many paths."""
    clipped = {name: clip_name(name) for name in party}

    def short_for(found: re.Match[str]) -> str:
        if found[0] == who:
            return "The character" if text[: found.start()].rstrip()[-1:] in ".!?" else "the character"
        short = clipped.get(found[0], found[0])
        return short if [*clipped.values()].count(short) == 1 else found[0]

    names = sorted((*party, *foes), key=len, reverse=True)
    return re.sub(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", short_for, text)


class _Told(Arena):
    """Keeps what happens, which is the outcome of a rule that gives no result."""

    is_heard = True
    news: list[str]
    who = ""
    """Whom the rule is tried on. They go unnamed, so that an outcome reads the same for any of the party, or in a post."""

    def say(self, text: str) -> None:
        party, foes = (tuple([one.name for one in side]) for side in (self.party, self.foes))
        text = _renamed(text, self.who, party, foes)
        self.news.append(text)
        self.dice_for("", "", "").note(text)

    report = report_change = say


class _Trial(Stage):
    __slots__ = ()

    def heal(self, name: str, amount: int) -> None:
        """A party is mostly unhurt while a rule is written, and then every amount would come out alike."""
        one = self.creature(name)
        if one.hp >= one.max_hp and not one.dead:
            self.say(f"{name} would heal {max(0, amount)}, if hurt.")
        else:
            super().heal(name, amount)


class Seat:
    """Each figure that the rule reads of someone becomes a setting, such as `who_strength`."""

    def __init__(
        self, taken: list[Parameter], checked: Checked, situation: Situation | None, is_down: bool
    ) -> None:
        """`taken` are the rule's settings, and what it is handed. If it runs when someone `is_down`, they are."""
        self._is_down = is_down
        self._checked = checked
        self._is_real = situation is not None
        situation = situation or _NOBODY
        situation = situation._replace(party=situation.party or [_SOMEONE])
        wants_foe = checked.use.sees_foes or any(getattr(one.kind, "among", "") == "foes" for one in taken)
        if wants_foe and not any(foe.is_standing for foe in situation.foes):
            world = replace(situation.world, encounter=Encounter(distance=None))
            situation = situation._replace(foes=[_A_FOE], world=world)
        self._situation = situation
        self._size = len(taken)
        texts = [
            *(one.default for one in taken),
            *(text for sort in checked.sorts.values() for text in sort.options),
        ]
        self._spell = next((text for text in texts if type(text) is str), "")
        """The first text in a rule that waits for a spell is most likely that spell's name."""
        self._typed: list[tuple[int | None, str, bool]] = []
        """For each further setting: the place of whose it is, or `None` for the party's; its name; if it is a counter."""
        self.parameters = [*map(self._named, taken)]
        self.parameters += self._figures()

    def _named(self, parameter: Parameter) -> Parameter:
        if parameter.name == "spell" and parameter.default is REQUIRED:
            return parameter._replace(default=self._spell)
        if not isinstance(parameter.kind, Someone):
            return (
                parameter._replace(default=_USUAL[parameter.name])
                if parameter.default is REQUIRED
                else parameter
            )
        party, foes = (
            sorted(self._situation.party, key=lambda one: one.dead),
            [foe for foe in self._situation.foes if foe.is_standing],
        )
        sides: dict[str, Sequence[Creature]] = {"party": party, "foes": foes}
        names = [one.name for one in sides.get(parameter.kind.among, [*party, *foes])]
        return parameter._replace(kind=OneOf(names), default=names[0])

    def _figures(self) -> Iterator[Parameter]:
        places: dict[str, int | None] = {one.name: place for place, one in enumerate(self.parameters)}
        stage = stage_of(Arena(self._situation, quiet_dice(self._situation.house)))
        for (owner, figure), start in self._checked.use.figures.items():
            place = places.get(owner)
            if (place is None and owner != "party") or f"{owner}_{figure}" in places:
                continue
            name = "" if place is None else self.parameters[place].default
            known = (FIGURES[type(stage.creature(name))] if name else SCENE).get(figure)
            kind: Kind | None = (
                COUNTER if start is not None else Whole(0, 10_000) if figure == "hp" else known and known.kind
            )
            if not kind or (start is not None and name and type(stage.creature(name)) is Foe):
                continue
            self._typed.append((place, figure, start is not None))
            if place is not None and len(self.parameters[place].kind.options) > 1:  # type: ignore[attr-defined]
                yield Parameter(
                    f"{owner}_{figure}", Either([kind], optional=True), None, "If left out, from the sheet"
                )
            else:
                now = (
                    stage.count(name, figure, start)
                    if start is not None
                    else stage.read(name, figure)
                    if name
                    else stage.scene(figure)
                )
                yield Parameter(f"{owner}_{figure}", kind, now)

    def stage(self, dice: Dice, values: tuple[Any, ...]) -> Stage:
        situation = self._situation if self._is_real else self._situation._replace(house=dice.house)
        stage = stage_of(quiet := Arena(situation, dice))
        if self._is_down and "who" in self._checked.settings:
            stage.creature(values[self._checked.settings.index("who")]).hp = 0
        for (place, figure, is_counter), parameter, value in zip(
            self._typed, self.parameters[self._size :], values[self._size :], strict=True
        ):
            name = "" if place is None else values[place]
            if value == parameter.default:
                continue
            if figure == "hp" and not is_counter:
                one = stage.creature(name)
                one.hp, one.max_hp = value, max(value, one.max_hp)
            else:
                (stage.set_count if is_counter else stage.set)(name, figure, value)
        told = _Told(quiet, dice)
        told.news = []
        who = dict(zip(self._checked.settings, values, strict=False)).get("who")
        told.who = next((one.name for one in told.party if one.name == who), "")
        told.stage = _Trial(told)
        return stage_of(told)

    def figures_used(self, values: tuple[Any, ...]) -> Iterator[tuple[str, str, Any]]:
        """Each further setting's name, that of the setting that says whose it is, and what the rule would read."""
        stage = self.stage(quiet_dice(self._situation.house), values)
        for (place, figure, is_counter), one in zip(self._typed, self.parameters[self._size :], strict=True):
            owner, name = ("party", "") if place is None else (self.parameters[place].name, values[place])
            if is_counter:
                yield (
                    one.name,
                    owner,
                    stage.count(name, figure, self._checked.use.figures[owner, figure] or 0),
                )
            else:
                yield one.name, owner, stage.read(name, figure) if name else stage.scene(figure)

    def applied(
        self, function: Any, dice: Dice, values: tuple[Any, ...], is_walked: bool
    ) -> tuple[Any, tuple[Any, ...]]:
        """A rule that only reads is solved as any other. One that changes things starts each path on fresh copies."""
        if is_walked:
            return lambda dice, *values: self.played(function, dice, values), (dice, *values)
        return function, (dice, *values[: self._size], self.stage(dice, values))

    def played(self, function: Any, dice: Dice, values: tuple[Any, ...]) -> Any:
        stage = self.stage(dice, values)
        stage.dice = dice
        outcome = function(dice, *values[: self._size], stage)
        if self._checked.result != NOTHING or type(outcome) is tuple:
            return outcome
        news = stage.field.news  # type: ignore[attr-defined]
        if (
            self._checked.use.may_change_damage
            and stage.amount != values[self._checked.settings.index("damage")]
        ):
            news.append(f"The damage is {stage.amount}.")
        return " ".join(news) or "Nothing happens."
