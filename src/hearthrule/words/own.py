"""Ties a book's rules into play: those that wait for an event, and those that stand in for ours."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import itemgetter

from hearthrule.engine.outcome.outcomes import spoken
from hearthrule.engine.rule.house import House, Own
from hearthrule.errors import LineError
from hearthrule.fight.field import Field
from hearthrule.words.rules import WordRule
from hearthrule.words.stage import stage_of


def own_of(rules: Iterable[WordRule]) -> Own:
    """A rule that cannot be read does nothing until it is mended. Of two that stand in for one, the later does."""
    events, instead, counters = defaultdict[str, list[_Waiting]](list), {}, dict[tuple[bool, str], int]()
    at_table: dict[str, object] = {}
    for rule in rules:
        with suppress(LineError):
            script = rule.script
            for counter in script.counters:
                counters.setdefault((counter.is_the_partys, counter.name), counter.start)
            if script.when:
                events[script.when.event].append(_Waiting(rule))
            if rule.stand_in and script.instead:
                instead[script.instead.rule] = rule.stand_in
                at_table |= {script.instead.rule: rule.stand_in} if rule.is_at_table else {}
    return Own(dict(events), instead, at_table, counters)


class _Waiting:
    def __init__(self, rule: WordRule) -> None:
        self.rule = rule
        self._values: dict[House, Callable[[str, str, int], tuple[object, ...]]] = {}

    def __call__(self, field: Field, who: str, other: str, amount: int) -> int:
        rule, stage = self.rule, field.stage or stage_of(field)
        values = self._values.get(field.house) or self._prepared(field.house)
        outcome = stage.run(rule, values(who, other, amount), who, rule.name)
        if rule.gives_result:
            field.report(f"{rule.name}: {spoken(outcome)}.")
        return stage.amount if rule.checked.use.may_change_damage else amount

    def _prepared(self, house: House) -> Callable[[str, str, int], tuple[object, ...]]:
        """What gives its values, from its usual ones and the three that come with an event."""
        rule, places = self.rule.verified(), {"who": 0, "attacker": 1, "spell": 1, "damage": 2, "excess": 2}
        handed = rule.script.handed
        usual = rule.handed(dict.fromkeys(handed, 0), house)
        picks = [places[name] if name in handed else 3 + at for at, name in enumerate(rule.checked.settings)]
        pick = itemgetter(*picks, 0, 0)

        def values(*given: object) -> tuple[object, ...]:
            found: tuple[object, ...] = pick(given + usual)[:-2]
            return found

        if len(self._values) > 64:
            self._values.clear()
        self._values[house] = values
        return values
