"""The parts of the game for which a group picks the post's rule, Basic's, or one of their own.

A choice is one setting. Where one rule can be played both ways it is that rule's own setting, and
otherwise it stands under `[slots]`.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from hearthrule.engine.rule.house import BY_THE_BOOK, House
from hearthrule.engine.rule.kinds import slug
from hearthrule.engine.rule.rules import as_rule
from hearthrule.errors import InputError, did_you_mean, listing, quote
from hearthrule.rulebook.attacks import attack
from hearthrule.rulebook.basic import initiative
from hearthrule.rulebook.fighters import fighter

SECTION = "slots"
EVERY = "all"
_ROLLED_ELSEWHERE_TOO = frozenset({"basic-surprise", "basic-oil", "basic-flee"})
"""Beside a stand-in, these still settle an ambush, how long oil burns, and dropped goods."""

SlotName = Literal[
    "natural-ones",
    "surprise",
    "initiative",
    "fighters",
    "weapons",
    "saves",
    "poison",
    "zero-hp",
    "drain",
    "oil",
    "casting",
    "running-away",
    "alertness",
]


class Option(NamedTuple):
    key: str
    title: str
    line: str
    rules: tuple[str, ...]
    """The shipped rules that play then uses. The first is the one to read."""
    value: str
    """That of the slot's setting."""

    @property
    def is_basics(self) -> bool:
        return self.key in ("basic", "together", "d6")


class Slot(NamedTuple):
    name: SlotName
    title: str
    rule: str
    """What a rule of the group's own says `instead of`."""
    options: tuple[Option, ...]
    setting: tuple[str, str]
    """The section and the key that hold the choice."""
    usual: str = "post"

    def option(self, key: object) -> Option:
        return _option(self.name, self.options, key)


def _option(name: str, options: tuple[Option, ...], key: object) -> Option:
    word = slug(str(key)).replace("'", "").replace("\u2019", "").removeprefix("the-")
    for one in options:
        if word in (one.key, f"{one.key}s"):
            return one
    raise InputError(f"{name} is {listing((one.key for one in options), 'or')}, not {quote(key)}.")


def _either(
    name: SlotName, title: str, rule: str, post: tuple[str, str], basic: tuple[str, str], *more: Option
) -> Slot:
    """Each side is its rules' names, and its line."""
    options = (
        Option(key, words, line, tuple(rules.split()), key)
        for key, words, (rules, line) in (("post", "The post's", post), ("basic", "Basic's", basic))
    )
    return Slot(name, title, rule, (*options, *more), (SECTION, name))


def _by_setting(
    name: SlotName, title: str, function: Callable[..., Any], setting: str, *options: tuple[str, ...]
) -> Slot:
    """Each option is its key, its title, the setting's value and its line."""
    rule = as_rule(function).name
    made = tuple(Option(key, words, line, (rule,), value) for key, words, value, line in options)
    return Slot(name, title, rule, made, (rule, setting), as_rule(function).setting(setting, BY_THE_BOOK))


_SLOTS = (
    _by_setting(
        "natural-ones",
        "Natural 1s",
        attack,
        "natural_one",
        (
            "post",
            "The post's",
            "confirm",
            "On a 1, a skilled attacker rolls again at a penalty, and may still hit.",
        ),
        (
            "shift",
            "The post's shift",
            "shift",
            "A 1 counts far lower and a 20 far higher. Nothing is automatic.",
        ),
        ("basic", "Basic's", "miss", "A 1 always misses, and a 20 always hits."),
    ),
    _either(
        "surprise",
        "Surprise",
        "surprise",
        ("surprise ambush", "Everyone rolls Perception, and a side that leads by enough gets a free round."),
        ("basic-surprise", "Each side rolls a d6, and loses a round on 1 or 2."),
    ),
    _by_setting(
        "initiative",
        "Initiative",
        initiative,
        "ties",
        ("basic", "Basic's", "reroll", "Each side rolls a d6 every round. A tie is rolled again."),
        (
            "together",
            "Basic's, with ties",
            "both",
            "Each side rolls a d6 every round. On a tie both act at once.",
        ),
    ),
    _by_setting(
        "fighters",
        "Fighters",
        fighter,
        "style",
        ("post", "The post's", "scaling", "The bonus to hit hardly grows, but damage multiplies with level."),
        (
            "simple",
            "The post's simple",
            "simple",
            "A growing bonus to hit and damage takes the place of magic swords.",
        ),
        ("basic", "Basic's", "book", "One attack a round, with the book's bonus for the level."),
    ),
    _either(
        "weapons",
        "Weapons",
        "weapon",
        ("weapon", "Each weapon has its own damage die and its own bonus to hit."),
        ("basic-weapon", "Each weapon has its own damage die, and none has a bonus to hit."),
        Option(
            "d6",
            "Basic's, all d6",
            "Every weapon does a d6, and none has a bonus to hit.",
            ("basic-weapon",),
            "d6",
        ),
    ),
    _either(
        "saves",
        "Saves",
        "save",
        ("save", "Might, Fortitude, Dodge, Deflect and Will, helped by a score or a shield."),
        ("basic-save", "Death, wands, paralysis, breath and spells, by class and level."),
    ),
    _either(
        "poison",
        "Poison",
        "poison",
        ("poison", "It never kills. Each poison has its own effect, for its own time."),
        ("basic-save", "Save or die."),
    ),
    _either(
        "zero-hp",
        "0 hit points",
        "grievous-injury",
        ("grievous-injury", "You are down, and roll a grievous injury then and at each later hit."),
        ("basic-death", "You are dead."),
    ),
    _either(
        "drain",
        "Energy drain",
        "energy-drain",
        ("energy-drain exert", "It takes dice from a Hit Dice pool, which you can also spend on hard feats."),
        ("basic-drain", "It takes levels for good. There is no Hit Dice pool."),
    ),
    _either(
        "oil",
        "Burning oil",
        "oil",
        ("oil", "1d3 a round for three rounds, or until it is put out."),
        ("basic-oil", "1d8 a round for two rounds."),
    ),
    _either(
        "casting",
        "Casting",
        "cast",
        (
            "cast spell-slots",
            "Cast any spell that you know from any slot high enough. Wise clerics get more.",
        ),
        ("basic-cast basic-spells", "Prepare your spells for the day, and cast each one once."),
    ),
    _either(
        "running-away",
        "Running away",
        "flee",
        ("flee distract quick-escape", "One roll of 2d6 tells whether you get away, and what it costs."),
        (
            "basic-flee",
            "The faster side gets away. Dropped goods may stop a pursuit, and the wild has a table.",
        ),
    ),
    _either(
        "alertness",
        "Alertness",
        "stay-alert",
        ("stay-alert", "Each turn, a Wisdom check keeps you alert and harder to surprise."),
        ("", "Nobody rolls to keep watch."),
    ),
)
SLOTS: Mapping[str, Slot] = {slot.name: slot for slot in _SLOTS}


def find_slot(name: str) -> Slot:
    """By its name, its title or its rule."""
    for slot in _SLOTS:
        if slug(name) in (slot.name, slug(slot.title), slot.rule):
            return slot
    raise InputError(f"There is no slot called {quote(name)}.{did_you_mean(name, SLOTS)}")


def options_meant(typed: Mapping[str, object]) -> dict[str, Option]:
    """By slot. `all` fills each slot that is not named. No post has a rule for initiative."""
    named: dict[str, Option] = {}
    every: dict[str, Option] = {}
    for name, key in typed.items():
        if slug(name) == EVERY:
            side = _option(EVERY, SLOTS["saves"].options, key).key
            every = {one.name: one.option("basic" if one.name == "initiative" else side) for one in _SLOTS}
        elif (slot := find_slot(name)).name in named:
            raise InputError(f"{slot.name} is given twice.")
        else:
            named[slot.name] = slot.option(key)
    return every | named


def is_a_choice(section: str, name: str) -> bool:
    return any((section, slug(name)) == (one.setting[0], slug(one.setting[1])) for one in _SLOTS)


def put_choice(sections: dict[str, dict[str, Any]], slot: Slot, option: Option) -> None:
    """In place of any before. The usual one needs no setting."""
    section, name = slot.setting
    kept = {key: value for key, value in sections.pop(section, {}).items() if slug(key) != slug(name)}
    if own := kept | ({} if option.value == slot.usual else {name: option.value}):
        sections[section] = own


def picked(house: House, slot: Slot) -> Option:
    """What play uses, unless a rule of the group's own stands in for it."""
    section, name = slot.setting
    value = house.defaults.get(section, {}).get(name, slot.usual)
    return next(one for one in slot.options if one.value == value)


@lru_cache(maxsize=64)
def basic_slots(house: House) -> frozenset[SlotName]:
    """Those in which play takes Basic's path. A stand-in changes the roll there, and nothing around it."""
    return frozenset(
        SLOTS[name].name for name, key in house.defaults.get(SECTION, {}).items() if key != "post"
    )


@lru_cache(maxsize=64)
def basic_rolls(house: House) -> frozenset[SlotName]:
    """Those of them in which the roll is Basic's too, since nothing stands in for it."""
    return frozenset(name for name in basic_slots(house) if SLOTS[name].rule not in house.own.instead)


def idle_rules(house: House) -> dict[str, Slot]:
    """The shipped rules that play leaves out, because another fills their slot."""
    idle = {rule: slot for slot in _SLOTS for one in slot.options for rule in one.rules}
    for slot in _SLOTS:
        option = picked(house, slot)
        is_replaced = slot.rule in house.own.instead and _ROLLED_ELSEWHERE_TOO.isdisjoint(option.rules)
        for rule in option.rules[1:] if is_replaced else option.rules:
            idle.pop(rule, None)
    return idle
