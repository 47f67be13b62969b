"""Forms made from parameters, and the values that come back from them."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from flask import request
from werkzeug.datastructures import MultiDict

from hearthrule.campaign.actions.fields import Pick
from hearthrule.campaign.campaign import Guard
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Flag, Kind, Many, OneOf, Whole, slug
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, ManyErrors, Remedy
from hearthrule.rulebook.chases import Skill
from hearthrule.rulebook.shipped_tables import NameFrom
from hearthrule.views.grid import heading

Typed = MultiDict[str, str]

_NARROW_WORDS = 14
"""The letters that a select shows in half of a phone's width."""
_WORDY = (
    "decision",
    "note",
    "notes",
    "text",
    "monsters",
    "what",
    "measure",
    "other_measure",
    "other",
    "rules",
)


@dataclass
class FormField:
    name: str
    label: str
    widget: str = "text"
    """`text`, `number`, `flag`, `select`, `checks`, `area`, `die` or `aim`."""
    value: str = ""
    options: Sequence[str] = ()
    """What a select or checks offers, or what text suggests."""
    about: str = ""
    blank: str | None = None
    """What leaving it empty means, if it may be left empty."""
    error: str = ""
    parameter: Parameter | None = None
    checked: Sequence[str] = field(default_factory=list)
    titles: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each target of an `aim`: its words, and the roll that hits it."""
    words: Mapping[str, str] = field(default_factory=dict)
    """What a select shows for each option, if not the option itself."""
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A select's options, under their headings."""
    shape: str = ""
    """Set if the server chose its value, so that the page's script draws it afresh."""

    @property
    def setting(self) -> Parameter:
        assert self.parameter
        return self.parameter

    @property
    def is_wide(self) -> bool:
        """Whether it takes words, and so a line of its own."""
        takes_a_list = bool(self.parameter and self.parameter.kind.is_list)
        is_long = len(self.words.get(self.value, "")) > _NARROW_WORDS
        return takes_a_list or is_long or self.widget == "area" or self.name.partition(" ")[0] in _WORDY

    def choose(self, value: str) -> None:
        """A select shows the option that was meant, however a link or a file spells it."""
        is_other = self.widget == "select" and value not in self.options
        self.value = next((one for one in self.options if is_other and slug(one) == slug(value)), value)

    def holds(self, value: str) -> bool:
        """As all that was typed, or as one item of it."""
        return slug(value) in map(slug, [self.value, *self.value.split(",")])

    @property
    def meaning(self) -> object:
        """What stays the same when a browser sends the field back untouched."""
        if self.widget == "checks":
            return set(self.checked)
        return self.value == "yes" if self.widget == "flag" else self.value


class Form(list[FormField]):
    error = ""
    """An error that belongs to no one field."""

    @property
    def has_errors(self) -> bool:
        return bool(self.error or any(one.error for one in self))

    def named(self, name: str) -> FormField:
        return next(one for one in self if one.name == name)

    def fill(self, typed: Typed) -> "Form":
        """Keep what was typed, whether or not it is right."""
        for one in self:
            if one.name in typed:
                # A flag, or a set of them, follows a hidden field that stands for none.
                one.checked = [value for value in typed.getlist(one.name) if value]
                one.choose(",".join(one.checked) if one.widget == "checks" else typed.getlist(one.name)[-1])
        return self

    def params(self) -> dict[str, Any]:
        """The parameters' values as typed. One that will not do gets its error, and a blank is left out."""
        params = {}
        for one in self:
            if one.parameter and one.value.strip():
                try:
                    one.parameter._replace(name=one.label).read(one.value)
                except InputError as error:
                    one.error = str(error)
                params[one.parameter.name] = one.value.strip()
            elif one.parameter and one.parameter.default is REQUIRED and one.blank is None:
                one.error = f"{one.label} is needed."
        return params

    def advice(self, remedy: Remedy) -> str:
        """A sentence that names this form's control for the remedy, or nothing if it has none."""
        control = self._field_for(remedy.control)
        if not control:
            return ""
        return f'{remedy.purpose}, {"tick" if control.widget == "flag" else "set"} "{control.label}".'

    def explained(self, error: InputError) -> str:
        return error.explained(self.advice)

    def culprit(self, error: InputError) -> FormField | None:
        """The field of the error's parameter, or else the one that holds the value at fault."""
        holders = (one for one in self._shown if error.value and one.holds(error.value))
        return self._field_for(error.parameter) or next(holders, None)

    def blame(self, error: InputError) -> None:
        """Put each error beside its field, or above the form if it has none."""
        for each in error.errors if isinstance(error, ManyErrors) else [error]:
            place = self.culprit(each) or self
            place.error = f"{place.error}\n{self.explained(each)}".strip()

    @property
    def _shown(self) -> list[FormField]:
        return [one for one in self if one.widget != "hidden"]

    def _field_for(self, name: str) -> FormField | None:
        return next((one for one in self._shown if name == (one.parameter or one).name), None)


def form_for(
    parameters: Iterable[Parameter],
    values: Mapping[str, Any],
    house: House,
    picks: Mapping[str, Sequence[str]] | None = None,
    prefix: str = "",
) -> Form:
    """`picks` are the campaign's names, by what a `Pick` is among."""
    return Form(
        _field(parameter, values.get(parameter.name, parameter.default), house, picks or {}, prefix)
        for parameter in parameters
    )


def usual_values(rule: Rule, house: House) -> dict[str, Any]:
    return dict(zip((item.name for item in rule.parameters), rule.defaults(house), strict=True))


def typed_text(value: Any) -> str:
    """A value as one would type it into its field."""
    if isinstance(value, tuple | list):
        return ", ".join(map(typed_text, value))
    return "" if value is None or value is REQUIRED else spoken(value)


def guard_of_request() -> Guard:
    """One view's same form with the same values is the same action, however often it is sent."""
    revision = request.form.get("revision", "")
    if not (request.form.get("view") and re.fullmatch("[0-9]{1,18}", revision)):
        raise InputError("That form was incomplete. Reload the page, and try again.")
    sent = repr(
        (
            request.path,
            sorted(request.form.items(multi=True)),
            [file.filename for file in request.files.values()],
        )
    )
    return Guard(hashlib.sha256(sent.encode(errors="replace")).hexdigest()[:32], int(revision))


def _field(
    parameter: Parameter, value: Any, house: House, picks: Mapping[str, Sequence[str]], prefix: str
) -> FormField:
    kind = parameter.kind.alternatives[0]
    made = FormField(
        prefix + parameter.name,
        heading(parameter.name),
        value=typed_text(value),
        about=parameter.about,
        parameter=parameter,
    )
    if parameter.default is None or parameter.default == () or getattr(parameter.kind, "is_optional", False):
        made.blank = "\u2014"
    item = kind.item if isinstance(kind, Many) else kind
    made.options, is_closed = _options(item, house, picks)
    if isinstance(kind, Pick) and kind.among == "monsters":
        made.about = "Such as 4 cellar goblins + 1d3 moor wolves"
    if isinstance(kind, Flag) and value is None:
        # A box that is not ticked would say no, whatever the sheet says.
        made.widget, made.options = "select", ["yes", "no"]
    elif isinstance(kind, Flag):
        made.widget = "flag"
    elif is_closed and made.options:
        made.widget = "checks" if isinstance(kind, Many) else "select"
        if isinstance(kind, OneOf):
            made.options = list(map(spoken, kind.options.values()))
            made.choose(made.value)
        made.checked = [part.strip() for part in made.value.split(",") if part.strip()]
        # A name that was given in short is not among the options, and would be lost.
        if made.widget == "checks":
            made.options = list(dict.fromkeys([*made.options, *made.checked]))
    elif isinstance(kind, Whole) or (hasattr(kind, "record") and kind.record is Skill):
        made.widget = "number"
    return made


def _options(kind: Kind, house: House, picks: Mapping[str, Sequence[str]]) -> tuple[Sequence[str], bool]:
    """The values to offer, and whether they are the only ones."""
    if isinstance(kind, Pick):
        return picks.get(kind.among, ()), kind.among not in ("monsters", "skills", "saved")
    if isinstance(kind, NameFrom):
        return kind.table.under(house).names, not kind.otherwise
    return (list(kind.options), True) if isinstance(kind, OneOf) else ((), False)
