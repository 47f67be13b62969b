"""Reads the workbench's state, which is all in the address."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hearthrule.campaign.play import Play
from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.kinds import NUMBER_OR_DICE
from hearthrule.engine.rule.parameters import REQUIRED, Parameter, fits
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError, NotationError, quote
from hearthrule.lab.comparing import name_in
from hearthrule.lab.picks import declared_measures
from hearthrule.rulebook.table_figures import figures_of, is_figure
from hearthrule.views.reference import default_text, describe
from hearthrule.web.forms import Form, FormField, Typed, form_for, typed_text, usual_values
from hearthrule.web.library import Library
from hearthrule.web.questions import Question
from hearthrule.web.workbench_controls import Controls

MODES = {"odds": "Odds", "sweep": "Sweep", "solve": "Make it", "compare": "Compare", "roll": "Roll"}

_FIRST_DICE = "d20+bonus >= ac"
_NOT_KEPT = ("rule", "mode", "done", "format")
_TO_BEAT = ("ac", "dc", "target")


class WorkbenchForm:
    """`question` is `None` while anything typed is wrong."""

    def __init__(self, typed: Typed, play: Play, library: Library, ask: Callable[[Question], Any]) -> None:
        self.mode = typed.get("mode", "") if typed.get("mode") in MODES else "odds"
        self.rule = typed.get("rule", "" if "dice" in typed else "chase")
        self.dice = FormField(
            "dice",
            "Dice",
            value=typed.get("dice", _FIRST_DICE),
            about="Names become settings, as in d20+bonus >= ac",
        )
        self._typed, self._house, self._ask = typed, play.saved_house, ask
        self.settings, self.controls = Form(), Controls(typed, self._house)
        self.own = Form()
        """The settings of the first target, its tables' figures among them, whether shown or not."""
        self.question: Question | None = None
        self.target: Rule | Expression | None = None
        self.spellings: dict[str, dict[str, str]] = {"dice": {}, "other": {}}
        """For each field: what could stand in place of dice that are refused, and the field's text with that in it."""
        try:
            self.target = target = library.find(play.ledger, self.rule or self.dice.value)
        except InputError as error:
            is_missing = self.rule and isinstance(error, NotationError)
            missing = (
                f"This campaign has no rule called {quote(self.rule)}. A link from its editor would bring it."
            )
            if isinstance(error, NotationError) and not self.rule:
                self.spellings["dice"] = {spelling: spelling for spelling, _ in error.offers}
            self.dice.error, self.rule = missing if is_missing else str(error), ""
            return
        figures = figures_of(target, self._house) if isinstance(target, Rule) else []
        tables = form_for([one.parameter(self._house) for one in figures], {}, self._house, prefix="p.")
        self.settings = self._form(target, "p.")
        self.own = Form([*self.settings, *tables.fill(typed)])
        self.settings[:0] = [one for one in tables if one.name in typed]
        texts, targets = [self.rule or self.dice.value], [target]
        if self.mode == "compare":
            names = [rule.name for rules in library.shelves(play.ledger).values() for rule in rules]
            other = self.controls.other("" if self.own else "2d10", names)
            parts = [other.value] if other.value in names else other.value.split(";")
            parts = [part.strip() for part in parts if part.strip()]
            for place, text in enumerate(parts):
                try:
                    targets.append(library.find(play.ledger, text))
                except InputError as error:
                    other.error = str(error)
                    for spelling, _ in error.offers if isinstance(error, NotationError) else ():
                        self.spellings["other"][spelling] = "; ".join(
                            [*parts[:place], spelling, *parts[place + 1 :]]
                        )
                    break
                texts.append(text)
        self.controls.pick_axes(self.mode, target, self.own, is_alone=len(targets) == 1)
        for later in targets[1:]:
            shown = {one.name for one in self.settings}
            self.settings += [one for one in self._unshared(target, later) if one.name not in shown]
        self._put(texts, targets, self._make_way())

    @property
    def kept(self) -> dict[str, str]:
        """What was typed for fields that are not on show now, so that it is there when they come back."""
        shown = {one.name for one in (*self.settings, *self.controls)}
        shown |= {f"{one.name}_values" for one in self.controls}
        if not self.rule:
            shown.add(self.dice.name)
        return {
            name: values[-1]
            for name, values in self._typed.lists()
            if name not in shown and name not in _NOT_KEPT and not _is_first_value(name, values[-1])
        }

    def blame(self, error: InputError) -> None:
        """Beside a control if one is at fault, and else beside a setting."""
        control = self.controls.values_of.get(error.parameter) or self.controls.culprit(error)
        if control and not self.settings.culprit(error):
            control.error = self.controls.explained(error)
        else:
            self.settings.blame(error)

    def _form(self, target: Rule | Expression, prefix: str) -> Form:
        if isinstance(target, Expression):
            parameters = [Parameter(name, NUMBER_OR_DICE) for name in target.names]
            values: dict[str, Any] = {name: _first_value(name) for name in target.names}
        else:
            parameters, example = list(target.parameters), describe(target).example
            values = {
                name: example.get(name, value) if value in (REQUIRED, None) else value
                for name, value in usual_values(target, self._house).items()
            }
        return form_for(parameters, values, self._house, prefix=prefix).fill(self._typed)

    def _unshared(self, first: Rule | Expression, other: Rule | Expression) -> list[FormField]:
        """A field for each setting of the second target that does not take the value of one of the first.

        It keeps its own if the two usually differ, since that difference is what is being compared.
        """
        ours = {name_in(other, one.setting.name): one for one in self.own}
        usual, theirs = self._usual(first), self._usual(other)
        fields = []
        for one, apart in zip(self._form(other, "p."), self._form(other, "q."), strict=True):
            twin = ours.get(one.setting.name)
            if not twin:
                fields.append(one)
            elif not (twin.value in one.options if one.widget == "select" else fits(one.setting, twin.value)):
                fields.append(apart)
            elif twin.setting.name not in self.controls.over | self.controls.vary:
                values = usual.get(twin.setting.name), theirs.get(one.setting.name)
                if None not in values and values[0] != values[1]:
                    fields.append(apart)
        for one in fields:
            one.label += f" ({other.name})"
        return fields

    def _usual(self, target: Rule | Expression) -> dict[str, str]:
        values = usual_values(target, self._house) if isinstance(target, Rule) else {}
        return {name: typed_text(value) for name, value in values.items() if value is not REQUIRED}

    def _make_way(self) -> set[str]:
        """Hide what is varied, and set whatever it needs if it is to mean anything. Gives those to leave empty."""
        fields = {one.setting.name: one for one in self.own}
        varied = [*self.controls.over, *self.controls.vary]
        for name in varied:
            fields[name].widget = "hidden"
        needs = [need for name in varied for need in fields[name].setting.needs]
        for name, value in needs:
            one = fields[name]
            if value is None:
                one.widget = "hidden"
            elif name not in varied and (one.value.strip() or "none") == default_text(one.setting):
                one.value = one.shape = value
                needs += one.setting.needs
        return {name for name, value in needs if value is None and name not in varied}

    def _put(self, texts: list[str], targets: list[Rule | Expression], emptied: set[str]) -> None:
        shown = [one for one in self.settings if one.widget != "hidden"]
        params = _params([one for one in shown if one.name.startswith("p.")]) | dict.fromkeys(emptied)
        question = Question(
            self.mode,
            texts,
            {name: value for name, value in params.items() if not is_figure(name)},
            figures={name: value for name, value in params.items() if is_figure(name)},
            others=_params([one for one in shown if one.name.startswith("q.")]),
            over=self.controls.over,
            vary=self.controls.vary,
        )
        if question.over:
            offered = [self._measures(question, place, target) for place, target in enumerate(targets)]
            middle = partial(self._middle, texts[0], targets[0])
            question = question._replace(measures=self.controls.pick_measures(targets, offered, middle))
        if self.mode == "solve" and question.over:
            question = question._replace(goal=self.controls.pick_goal())
        if not (self.settings.has_errors or self.controls.has_errors):
            self.question = question

    def _measures(self, question: Question, place: int, target: Rule | Expression) -> dict[str, bool]:
        """A rule that does not declare its outcomes is tried, to see what they are."""
        if declared := declared_measures(target, self._house):
            return declared
        try:
            seen: dict[str, bool] = self._ask(
                Question("measures", [question.targets[place]], self._given(target))
            )
        except InputError:
            # The question itself will fail in the same way, and say why.
            return {"result": False}
        return seen

    def _middle(self, text: str, target: Rule | Expression, field: str) -> str:
        """A number that the field reaches about half of the time, as the settings stand."""
        try:
            return str(self._ask(Question("middle", [text], self._given(target), measures=[field])))
        except InputError:
            return "1"

    def _given(self, target: Rule | Expression) -> dict[str, str]:
        given = {one.setting.name: one.value for one in self.settings if one.value.strip()}
        return {name: value for name, value in given.items() if name_in(target, name) == name}


def _params(fields: list[FormField]) -> dict[str, Any]:
    """A setting that may be left empty, and is, is then none, whatever has been saved for it."""
    emptied = [one.setting for one in fields if not one.value.strip()]
    return Form(fields).params() | {
        item.name: None for item in emptied if getattr(item.kind, "is_optional", False)
    }


def _is_first_value(field: str, typed: str) -> bool:
    """Whether a setting of some dice is as we filled it in."""
    return field.startswith(("p.", "q.")) and typed == str(_first_value(field[2:]))


def _first_value(name: str) -> int:
    return 15 if name in _TO_BEAT else 3
