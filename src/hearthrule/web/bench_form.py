"""Reads the workbench's state, which is all in the address."""

from typing import Any

from hearthrule.campaign.play import Play
from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.kinds import NUMBER_OR_DICE, Flag
from hearthrule.engine.rule.parameters import REQUIRED, Parameter
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import InputError
from hearthrule.lab.measures import suggested_measures
from hearthrule.rulebook.monsters import HitDice
from hearthrule.views.reference import describe
from hearthrule.web.forms import Field, Form, Typed, form_for, usual_values
from hearthrule.web.library import Library
from hearthrule.web.questions import Question

MODES = {"odds": "Odds", "sweep": "Sweep", "solve": "Make it", "compare": "Compare", "roll": "Roll"}

_FIRST_DICE = "d20+bonus >= ac"


class Bench:
    """`question` is `None` while anything typed is wrong."""

    def __init__(self, typed: Typed, play: Play, library: Library) -> None:
        self.mode = typed.get("mode", "") if typed.get("mode") in MODES else "odds"
        self.rule = typed.get("rule", "" if "dice" in typed else "chase")
        self.dice = Field(
            "dice",
            "Dice",
            value=typed.get("dice", _FIRST_DICE),
            about="Names become settings, as in d20+bonus >= ac",
        )
        self.settings, self.controls = Form(), Form()
        self.question: Question | None = None
        self.target: Rule | Expression | None = None
        self.changes: dict[str, Any] = {}
        """The settings that differ from the rule as written."""
        self._values_of: dict[str, Field] = {}
        """Where each swept setting's values are typed. `over` stands for them all."""
        try:
            self.target = target = library.find(play.ledger, self.rule or self.dice.value)
        except InputError as error:
            self.dice.error, self.rule = str(error), ""
            return
        if isinstance(target, Expression):
            parameters = [Parameter(name, NUMBER_OR_DICE) for name in target.names]
            usual = {name: 15 if name in ("ac", "dc") else 3 for name in target.names}
            example: dict[str, Any] = {}
        else:
            parameters = list(target.parameters)
            usual = usual_values(target, play.house)
            given = describe(target).example
            example = {
                name: given[name]
                for name, value in usual.items()
                if name in given and value in (REQUIRED, None)
            }
        self.settings = form_for(parameters, usual | example, play.house, prefix="p.").fill(typed)
        params = self.settings.params()
        for one in self.settings:
            item = one.parameter
            if item and item.default is not REQUIRED and item.name in params and not one.error:
                value = item.read(one.value)
                if value != usual[item.name] and isinstance(target, Rule) and item in target.house_rules:
                    self.changes[item.name] = value if isinstance(value, int | str) else params[item.name]
                if value == usual[item.name]:
                    del params[item.name]
        self._ask(typed, target, params)

    def _ask(self, typed: Typed, target: Rule | Expression, params: dict[str, str]) -> None:
        chart = describe(target).chart if isinstance(target, Rule) else None
        fields = {one.parameter.name: one for one in self.settings if one.parameter}
        charted = list(chart.over)[::-1] if chart else []
        usual = (
            [name.replace("-", "_") for name in charted]
            or [name for name, one in fields.items() if one.widget == "number"]
            or list(fields)
        )
        over: dict[str, str] = {}
        vary: dict[str, str] = {}

        def axis(
            key: str,
            label: str,
            first: str | None,
            into: dict[str, str],
            blank: str | None = None,
            few: bool = False,
        ) -> None:
            pick = Field(key, label, "select", first or "", list(fields), blank=blank)
            pick.value = (
                typed[key] if typed.get(key) in (*fields, *[""] * (blank is not None)) else pick.value
            )
            self.controls.append(pick)
            if pick.value:
                auto = _values_for(
                    fields[pick.value],
                    few,
                    chart.over.get(pick.value.replace("_", "-")) if chart and not few else None,
                )
                values = Field(
                    f"{key}_values",
                    "Values",
                    value=typed.get(f"{key}_values", ""),
                    blank=auto or "every choice",
                )
                self.controls.append(values)
                self._values_of |= {pick.value: values, "over": values}
                pick.error = (
                    f"{fields[pick.value].label} is chosen twice." if pick.value in over | vary else ""
                )
                into[pick.value] = values.value.strip() or auto

        targets = [self.rule or self.dice.value]
        if self.mode in ("sweep", "solve"):
            axis("x", "Change", next(iter(usual), None), over)
            self.controls.error = (
                "" if fields else "There is nothing to change here. Put a name in the dice, as in d20+bonus."
            )
        if self.mode == "sweep":
            axis(
                "y",
                "And",
                next(iter(usual[1:2]), None) if isinstance(target, Expression) or chart else None,
                over,
                blank="nothing else",
            )
        if self.mode == "compare":
            choices = [name for name, one in fields.items() if one.widget in ("select", "flag")]
            other = Field(
                "other",
                "With these dice, or this rule",
                value=typed.get("other", "" if fields else "2d10"),
                blank="",
            )
            self.controls.append(other)
            targets += [other.value] * bool(other.value.strip())
            axis(
                "vary",
                "Or vary",
                next(iter(choices or fields), None) if len(targets) == 1 else None,
                vary,
                blank="nothing",
                few=True,
            )
            axis("across", "Across", None, over, blank="each outcome")
        suggested = suggested_measures(target)
        measures = ([chart.measure] if chart else []) + list(suggested)
        measure = Field(
            "measure",
            "Measure",
            value=typed.get("measure") or measures[0],
            options=list(dict.fromkeys(measures)),
        )
        goal = Field(
            "goal", "Make it", value=typed.get("goal", "75%" if suggested.get(measure.value, True) else "5")
        )
        self.controls += [measure] * bool(over) + [goal] * (self.mode == "solve")
        for name in over | vary:
            params.pop(name, None)
            fields[name].error, fields[name].widget = "", "hidden"
        if not (self.settings.has_errors or self.controls.has_errors):
            self.question = Question(self.mode, targets, params, over, vary, measure.value, goal.value)

    def blame(self, error: InputError) -> None:
        """Beside a control if one is at fault, and else beside a setting."""
        control = self._values_of.get(error.parameter) or self.controls.culprit(error)
        if control and not self.settings.culprit(error):
            control.error = self.controls.explained(error)
        else:
            self.settings.blame(error)


def _values_for(setting: Field, few: bool, charted: str | None) -> str:
    """Values to try when none are typed: all the choices, or some numbers near the present one."""
    assert setting.parameter
    kind = setting.parameter.kind
    if charted is not None:
        return charted
    if setting.widget == "select":
        return ",".join(setting.options[: 8 if few else None])
    if isinstance(kind, Flag):
        return "no,yes"
    bounds = kind.alternatives[0]
    bounds = getattr(bounds, "item", bounds)
    is_number = setting.value.lstrip("+-").isdecimal() and len(setting.value) < 9
    now = int(setting.value) if is_number else max(0, getattr(bounds, "low", 0))
    if getattr(bounds, "record", None) is HitDice:
        return "1..3" if few else "1..8"
    step = (
        5
        if setting.parameter.name.endswith("speed")
        else 2
        if few or setting.parameter.name == "stages"
        else 1
    )
    reach = step * (1 if few else 5)
    low = next(
        value
        for value in range(now - reach, now + step, step)
        if value >= min(now, getattr(bounds, "low", value))
    )
    high = min(low + 2 * reach, getattr(bounds, "high", low + 2 * reach))
    return f"{low}..{high}" + f":{step}" * (step > 1)
