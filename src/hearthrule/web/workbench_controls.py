"""The workbench's controls: what to change, over which values, what to measure, and the goal."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from hearthrule.dice.expression import Expression
from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.kinds import Real
from hearthrule.engine.rule.parameters import Parameter, fits
from hearthrule.engine.rule.rules import Rule
from hearthrule.errors import shorten
from hearthrule.lab.axes import listed
from hearthrule.lab.measures import Measure
from hearthrule.lab.picks import measure_words
from hearthrule.lab.trying import dial_for, values_to_try
from hearthrule.rulebook.table_figures import is_figure
from hearthrule.views.grid import heading
from hearthrule.views.reference import describe
from hearthrule.web.forms import Form, FormField, Typed


class Controls(Form):
    def __init__(self, typed: Typed, house: House) -> None:
        super().__init__()
        self._typed, self._house = typed, house
        self.over: dict[str, Any] = {}
        self.vary: dict[str, Any] = {}
        """Values that were typed are text. Those that we chose are a list, or a `Dial`."""
        self.values_of: dict[str, FormField] = {}
        """Where each swept setting's values are typed. `over` stands for them all."""
        self.openings: list[str] = []
        """What Make it might start on, best first, if that was left to us."""
        self._settings: dict[str, FormField] = {}
        self._groups: dict[str, list[str]] = {}
        self._charted: dict[str, str] = {}
        self._is_chance = True

    def other(self, first: str, rules: Sequence[str]) -> FormField:
        value = self._typed.get("other", first)
        self.append(
            FormField(
                "other",
                "With these dice, or this rule",
                value=value,
                options=rules,
                blank="",
                about="Part several with a semicolon",
            )
        )
        return self[-1]

    def pick_axes(
        self, mode: str, target: Rule | Expression, settings: Sequence[FormField], is_alone: bool
    ) -> None:
        if mode not in ("sweep", "solve", "compare"):
            return
        chart = describe(target).chart if isinstance(target, Rule) else None
        self._charted = {
            name.replace("-", "_"): values for name, values in (chart.over if chart else {}).items()
        }
        self._settings = {one.setting.name: one for one in settings if self._values(one, few=False)}
        house_rules = [item.name for item in target.house_rules] if isinstance(target, Rule) else []
        for name in sorted(self._settings, key=lambda name: name not in house_rules):
            self._groups.setdefault(_group(name, house_rules, target), []).append(name)
        plain = {name: one for name, one in self._settings.items() if not is_figure(name)}
        numbers = [name for name, one in plain.items() if dial_for(one.setting, one.value)]
        usual = list(dict.fromkeys([*reversed(self._charted), *numbers, *self._settings]))
        if mode == "compare":
            choices = [name for name, one in plain.items() if one.widget in ("select", "flag")]
            ranked = sorted([*choices, *usual], key=lambda name: name not in house_rules)
            # What was varied for want of a second target is not carried over to a pair, nor back.
            sides = "one" if is_alone else "two"
            if self._typed.get("vary_of", sides) != sides:
                self._typed = self._typed.copy()
                for key in ("vary", "vary_values"):
                    self._typed.poplist(key)
            self._axis("vary", "Or vary", ranked[0] if ranked and is_alone else "", "nothing")
            self.append(FormField("vary_of", "", "hidden", sides, shape=sides))
            self._axis("across", "Across", "", "each outcome")
            if is_alone and not (self.vary or self[0].error):
                self.error = "Type some dice or a rule to compare with, or pick a setting to vary."
        elif not usual:
            hint = (
                "Put a name in the dice, as in d20+bonus."
                if isinstance(target, Expression)
                else "It has no settings."
            )
            self.error = f"There is nothing to change here. {hint}"
        elif mode == "solve":
            tunable = [name for name in (*numbers, *usual) if name in house_rules]
            self._axis("tune", "Change", (tunable or usual)[0])
            if not ("tune" in self._typed or ("x" in self._typed and "y" not in self._typed)):
                dials = [name for name in tunable if name in numbers]
                self.openings = list(dict.fromkeys([*tunable[:1], *dials, *usual]))
        else:
            self._axis("x", "Change", usual[0])
            has_second = len(self._charted) > 1 or (isinstance(target, Expression) and len(usual) > 1)
            self._axis(
                "y", "And", usual[1] if has_second and usual[1] not in self.over else "", "nothing else"
            )

    def pick_measures(
        self,
        targets: Sequence[Rule | Expression],
        offered: Sequence[Mapping[str, bool]],
        middle: Callable[[str], str],
    ) -> list[str]:
        """One for each target. The second has a control of its own if it cannot be measured as the first is."""
        chart = describe(targets[0]).chart if isinstance(targets[0], Rule) else None
        ours = offered[0]
        first = chart.measure if chart else next(iter(ours))
        if offered[1:] and ours.get(first) not in offered[1].values():
            first = next((text for text in ours if ours[text] in offered[1].values()), first)
        picked, text, self._is_chance = self._measure("measure", "Measure", ours, first, middle)
        if not offered[1:] or offered[1].get(picked) == self._is_chance or picked not in ours:
            return [text] * len(targets)
        alike = {key: kind for key, kind in offered[1].items() if kind == self._is_chance}
        if not alike:
            self.named("measure").error = f"{targets[1].name} gives only chances, so pick a chance here too."
            return [text]
        label = f"Measure of {shorten(targets[1].name, 24)}"
        theirs = self._measure("other_measure", label, alike, next(iter(alike)), middle, only=True)[1]
        return [text, theirs, *(text if picked in later else theirs for later in offered[2:])]

    def pick_goal(self) -> str:
        """A goal that was typed for a chance is not carried over to a mean."""
        kind, first = ("chance", "75%") if self._is_chance else ("number", "5")
        goal = self._typed.get("goal", first) if self._typed.get("goal_is", kind) == kind else first
        self += [FormField("goal", "Goal", value=goal), FormField("goal_is", "", "hidden", kind, shape=kind)]
        return goal

    def _measure(
        self,
        key: str,
        label: str,
        offered: Mapping[str, bool],
        first: str,
        middle: Callable[[str], str],
        only: bool = False,
    ) -> tuple[str, str, bool]:
        """The option, the measure that it comes to, and whether that is a chance."""
        picked = self._typed.get(key) or first
        if only and picked not in offered:
            picked = first
        kinds = {**offered, picked: offered.get(picked, Measure(picked).is_chance)}
        words = {text: measure_words(text, is_chance) for text, is_chance in kinds.items()}
        self.append(FormField(key, label, "select", picked, list(kinds), words=words))
        if not picked.endswith((">=", "<=")):
            return picked, picked, kinds[picked]
        limit = "At least" if picked.endswith(">=") else "At most"
        bar = self._typed.get(f"{key}_at")
        self.append(FormField(f"{key}_at", limit, "number", middle(picked[:-2]) if bar is None else bar))
        if not fits(Parameter("", Real(Fraction)), self[-1].value):
            self[-1].error = f"{limit} needs a number."
        return picked, picked + self[-1].value.strip(), True

    def _axis(self, key: str, label: str, first: str, blank: str | None = None) -> None:
        into, few = (self.vary, True) if key == "vary" else (self.over, False)
        # Make it also answers to `x`, unless that comes with the `y` of a sweep's form.
        source = "x" if key == "tune" and set(self._typed) & {"tune", "x", "y"} == {"x"} else key
        names = [name for name, one in self._settings.items() if not few or len(self._values(one, few)) > 1]
        names = [
            name for name in names if not any(self._clash(name, other) for other in self.over | self.vary)
        ]
        name = self._typed.get(source)
        if not (name in names or (name == "" and blank)):
            name = first if first in names and first not in self.vary else ""
        groups = {group: [one for one in within if one in names] for group, within in self._groups.items()}
        words = {one: self._settings[one].label for one in names}
        pick = FormField(key, label, "select", name or "", names, blank=blank, words=words, groups=groups)
        self.append(pick)
        if not name:
            return
        setting = self._settings[name]
        pick.about = setting.about
        if name in self.over | self.vary:
            pick.error = f"{setting.label} is chosen twice."
        dial = dial_for(setting.setting, setting.value) if key == "tune" else None
        # A few lines are easier to read than a map, and a rule's cells can be slow.
        is_brief = key == "y" and bool(self._charted) and name not in self._charted
        ours = self._values(setting, few or is_brief)
        typed = self._typed.get(f"{source}_values", "")
        self.append(
            FormField(f"{key}_values", "Values", value=typed, blank="every number" if dial else _brief(ours))
        )
        self.values_of |= {name: self[-1], "over": self[-1]}
        into[name] = typed.strip() or dial or ours

    def _clash(self, name: str, other: str) -> bool:
        """Whether one of the two needs a setting left empty that the other varies or fills."""

        def needs(name: str) -> set[tuple[str, bool]]:
            found = {(name, True)}
            for need in self._settings[name].setting.needs:
                found |= needs(need.name) if need.value else {(need.name, False)}
            return found

        return any((needed, not is_filled) in needs(other) for needed, is_filled in needs(name))

    def _values(self, one: FormField, few: bool) -> list[Any]:
        item = one.setting
        if item.name in self._charted and not few:
            return listed(item.name, item.kind, self._charted[item.name])
        return values_to_try(item, one.value.strip(), self._house, few)


def _group(name: str, house_rules: Sequence[str], target: Rule | Expression) -> str:
    if is_figure(name):
        return f"Table: {heading(name.partition('.')[0].replace('-', ' '))}"
    return "House rules" if name in house_rules else "Circumstances" if isinstance(target, Rule) else "Names"


def _brief(values: Sequence[Any]) -> str:
    """As one might type them."""
    if len(values) > 3 and all(type(value) is int for value in values):
        step = values[1] - values[0]
        if list(values) == list(range(values[0], values[-1] + 1, step)):
            return f"{values[0]} to {values[-1]}" + (f" by {step}" if step > 1 else "")
    texts = list(map(spoken, values))
    return ("; " if any("," in text for text in texts) else ", ").join(texts)
