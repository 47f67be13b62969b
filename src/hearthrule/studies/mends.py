"""A change to the house rules that a study offers, or tries."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import tomlkit

from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import Parameter
from hearthrule.rulebook import find_rule
from hearthrule.rulebook.table_figures import find_figure, is_figure


class Mend(NamedTuple):
    rule: str
    settings: Mapping[str, Any]
    """The rule's house rules and its tables' figures, by name."""

    def applied(self, house: House) -> House:
        rule, defaults = find_rule(self.rule), {name: dict(own) for name, own in house.defaults.items()}
        for name, value in self.settings.items():
            if is_figure(name):
                house = find_figure(rule, name, house).tried(house, value)
            else:
                for section in (self.rule, self._home(name)):
                    defaults.setdefault(section, {})[name] = self._parameter(name).read(value)
        return House(defaults, house.tables)

    def changes(self, house: House) -> dict[str, Any]:
        """The settings that this house does not have already."""
        rule = find_rule(self.rule)

        def differs(name: str, value: Any) -> bool:
            if is_figure(name):
                return bool(find_figure(rule, name, house).parameter(house).default != value)
            return bool(rule.setting(name, house) != self._parameter(name).read(value))

        return {name: value for name, value in self.settings.items() if differs(name, value)}

    @property
    def places(self) -> set[tuple[str, str]]:
        """The section and the name of each saved setting that it overrides."""
        names = [name for name in self.settings if not is_figure(name)]
        return {(section, name) for name in names for section in (self.rule, self._home(name))}

    @property
    def house_file(self) -> str:
        """As the text of a house-rules file."""
        data: dict[str, Any] = {}
        for name, value in self.settings.items():
            if is_figure(name):
                table, _, key = name.partition(".")
                data.setdefault("tables", {}).setdefault(table, {}).setdefault("figures", {})[key] = value
            else:
                data.setdefault(self._home(name), {})[name] = value
        return tomlkit.dumps(data)

    def _parameter(self, name: str) -> Parameter:
        rule = find_rule(self.rule)
        return rule.parameters[rule.place_of(name)]

    def _home(self, name: str) -> str:
        return self._parameter(name).follows or self.rule
