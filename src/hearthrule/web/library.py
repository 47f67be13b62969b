"""The rules that the page knows. A request picks among them by name, and can never name a file."""

from collections.abc import Mapping, Sequence
from functools import partial

from hearthrule.campaign.action_tray import ActionTray
from hearthrule.campaign.forecasting import situation_of
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.play import Play
from hearthrule.campaign.saved_targets import find_saved_target, own_rules, seated
from hearthrule.dice.expression import Expression
from hearthrule.engine.rule.rules import Rule, rules_in
from hearthrule.errors import InputError
from hearthrule.fight.records import key_of
from hearthrule.forecast.target import forecast_rule
from hearthrule.rulebook import shipped_rules
from hearthrule.rulefile import load_module
from hearthrule.views.reference import rules_by_source
from hearthrule.words.rules import load_rules


class Library:
    def __init__(self, rule_files: Sequence[str]) -> None:
        self.from_files: dict[str, Rule] = {}
        for file in rule_files:
            is_python = file.lower().endswith(".py")
            found: Mapping[str, Rule] = rules_in(load_module(file)) if is_python else load_rules(file).rules
            if not found:
                raise InputError(f"{file} has no function marked @rule.")
            for name in found.keys() & {*shipped_rules(), *self.from_files}:
                raise InputError(f"In {file}, the name {name} is taken by another rule. Rename it.")
            self.from_files |= found
        self._by_source = rules_by_source()

    def find(self, ledger: Ledger, text: str) -> Rule | Expression:
        if key_of(text) == "forecast" and not (ledger.get("rule", text) or ledger.get("table", text)):
            return self.from_files.get("forecast") or _forecast(ledger)
        guest = self.from_files.get(key_of(text))
        return seated(ledger, guest) if guest else find_saved_target(ledger, text)

    def shelves(self, ledger: Ledger) -> dict[str, list[Rule]]:
        own = [*own_rules(ledger).values(), *self.from_files.values()]
        return ({"Your own": own} if own else {}) | self._by_source | {"Your party": [_forecast(ledger)]}


def _forecast(ledger: Ledger) -> Rule:
    return forecast_rule(partial(situation_of, Play(ledger, ActionTray(), {})))
