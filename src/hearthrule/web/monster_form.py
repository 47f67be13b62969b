"""The form that makes or edits a monster. A field that is left alone keeps its value exactly."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import asdict

from hearthrule.engine.rule.kinds import Whole, plain_signs
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.errors import InputError, quote
from hearthrule.readers.monsters import Monster, Strike
from hearthrule.readers.monsters.patterns import notation
from hearthrule.rulebook.monsters import HitDice
from hearthrule.web.forms import Form, FormField, Typed
from hearthrule.web.transfers import is_untouched

_MOST_ATTACKS = 200
_SPARE_ATTACKS = 2


def _words(label: str, text: str) -> str:
    return " ".join(text.split())


def _whole(low: int, high: int, label: str, text: str) -> Any:
    return Parameter(label, Whole(low, high)).read(text)


def _dice(label: str, text: str) -> str:
    return notation(plain_signs(text), label.lower())


def _each(label: str, text: str) -> tuple[int, ...]:
    return tuple(_whole(1, 99_999, label, one) for one in text.replace(",", " ").split())


def _hit_dice(label: str, text: str) -> str:
    try:
        return str(HitDice.from_input(text))
    except ValueError:
        raise InputError(f"It needs {HitDice.WANTED}, not {quote(text)}.") from None


# Each field's label, its reader, and what a blank stands for: in words, and as a value.
_Row = tuple[str, Callable[[str, str], Any], str | None, Any]
_FIGURES: dict[str, _Row] = {
    "name": ("Name", _words, None, None),
    "ac": ("AC, ascending", partial(_whole, 0, 100), None, None),
    "hp": ("Hit points", _dice, None, None),
    "listed_hp": ("HP of the first few", _each, "as the rest", ()),
    "hit_dice": ("Hit Dice", _hit_dice, "by hit points", ""),
    "speed": ("Feet a round", partial(_whole, 0, 10_000), None, None),
    "morale": ("Morale", partial(_whole, 2, 12), "usual", None),
    "xp": ("XP", partial(_whole, 0, 10**9), "by Hit Dice", None),
    "perception": ("Perception", partial(_whole, -100, 100), "0", 0),
    "stealth": ("Stealth", partial(_whole, -100, 100), "0", 0),
    "notes": ("Notes", lambda _, text: text.replace("\r\n", "\n"), "", ""),
}
_ATTACK: dict[str, _Row] = {
    "name": ("Attack", _words, None, None),
    "times": ("Times a round", partial(_whole, 0, 99), "1", 1),
    "damage": ("Damage", _dice, "none", ""),
    "bonus": ("To hit", partial(_whole, -100, 100), "by Hit Dice", None),
    "special": ("Also on a hit", _words, "nothing", ""),
}


class MonsterForm(Form):
    def __init__(self, old: Monster | None, typed: Typed) -> None:
        self._old = asdict(old) if old else {}
        strikes = list(old.attacks) if old else []
        sent = sum(key.endswith(".times") for key in typed)
        count = min(max(len(strikes) + _SPARE_ATTACKS, sent), _MOST_ATTACKS)
        self._strikes = [asdict(one) for one in strikes] + [{}] * (count - len(strikes))
        self.figures = _fields(_FIGURES, self._old, "")
        self.attacks = [_fields(_ATTACK, one, f"{at}.") for at, one in enumerate(self._strikes)]
        super().__init__([*self.figures, *(one for row in self.attacks for one in row)])
        self.fill(typed)

    def monster(self) -> Monster | None:
        """Nothing, if any field has an error. An attack is removed by emptying its name and damage."""
        values = _values(_FIGURES, self.figures, self._old)
        strikes = [
            _values(_ATTACK, row, old)
            for row, old in zip(self.attacks, self._strikes, strict=True)
            if _is_wanted(row, old)
        ]
        if self.has_errors:
            return None
        return Monster(**values, attacks=tuple(Strike(**one) for one in strikes))


def _fields(rows: dict[str, _Row], old: dict[str, Any], prefix: str) -> list[FormField]:
    return [
        FormField(
            prefix + name, label, "area" if name == "notes" else "text", _shown(old.get(name)), blank=blank
        )
        for name, (label, _, blank, _) in rows.items()
    ]


def _is_wanted(attack: list[FormField], old: dict[str, Any]) -> bool:
    name, _, damage, *_ = attack
    if not old:
        return any(one.value.strip() for one in attack)
    is_as_it_was = is_untouched(name, old["name"]) and is_untouched(damage, old["damage"])
    return is_as_it_was or bool(name.value.strip() or damage.value.strip())


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _values(rows: dict[str, _Row], fields: list[FormField], old: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for (name, (label, read, blank, default)), field in zip(rows.items(), fields, strict=True):
        text = field.value.strip()
        if old and is_untouched(field, _shown(old[name])):
            values[name] = old[name]
        elif not text and blank is None:
            field.error = f"{label} is needed."
        else:
            try:
                values[name] = read(label, text) if text else default
            except InputError as error:
                field.error = str(error)
    return values
