"""The forecast as a rule, so that it can be swept, solved, compared and rolled."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec

from hearthrule.budget import Limits
from hearthrule.engine.outcome.odds import Odds
from hearthrule.engine.rule.house import House
from hearthrule.engine.rule.parameters import About, Notation, house_rule
from hearthrule.engine.rule.rules import Rule
from hearthrule.engine.rule.verbs import Dice
from hearthrule.errors import InputError
from hearthrule.fight.arena import Arena, Situation
from hearthrule.forecast.outlook import MAX_TRIALS, Fate, endings, fate_in
from hearthrule.forecast.plans import Plan, played_out
from hearthrule.housefile import for_play
from hearthrule.rulebook.fighters import Styles
from hearthrule.rulebook.slots import SECTION, find_slot

_SETTINGS = {
    "natural_one": "attack",
    "style": "fighter",
    "blows": "fighter",
    "ties": "initiative",
    "margin": "surprise",
    "worse_by": "grievous-injury",
    "drain": "energy-drain",
    "burn": "oil",
}
"""The house rules that can be tried, each with the rule that it belongs to."""


def forecast_rule(situation_for: Callable[[str], Situation]) -> Rule:
    """`situation_for` finds a meeting with some monsters, or with none, the encounter as it stands."""

    def forecast(
        dice: Dice,
        monsters: Annotated[
            str | None, "Such as 4 cellar goblins. If left out, the encounter as it stands"
        ] = None,
        number: Annotated[int | None, About("How many there are of the first kind", 1, 499)] = None,
        plan: Annotated[Plan, "When the party runs"] = "fight",
        natural_one: Annotated[
            Literal["confirm", "miss", "shift"] | None, house_rule("As in attack", follows="attack")
        ] = None,
        style: Annotated[Styles | None, house_rule("As in fighter", follows="fighter")] = None,
        blows: Annotated[
            Literal["several", "single"] | None, house_rule("As in fighter", follows="fighter")
        ] = None,
        ties: Annotated[
            Literal["reroll", "both"] | None, house_rule("As in initiative", follows="initiative")
        ] = None,
        margin: Annotated[int | None, house_rule("As in surprise", 1, 100, follows="surprise")] = None,
        worse_by: Annotated[
            int | None, house_rule("As in grievous-injury", 0, 100, follows="grievous-injury")
        ] = None,
        drain: Annotated[int | None, house_rule("As in energy-drain", 0, 100, follows="energy-drain")] = None,
        burn: Annotated[Notation | None, house_rule("As in oil", follows="oil")] = None,
        trials: Annotated[int, About("Fights to play, unless it is one against one", 2, MAX_TRIALS)] = 2_000,
    ) -> Fate:
        """How a fight ends for the saved party. A house rule that is left out is the group's own.

        Measure win, escape, wipe, any_down or any_dead, or the number down or dead.

        Chart: --measure any_dead --over number=1..6

        Example: --monsters "bridge ogre"
        """
        situation = started(
            dice.house, monsters, number, natural_one, style, blows, ties, margin, worse_by, drain, burn
        )
        usual, dice.house = dice.house, situation.house
        try:
            return fate_in(situation)(played_out(Arena.entered(situation, dice), plan))
        finally:
            dice.house = usual

    def started(given: House, monsters: str | None, number: int | None, *settings: Any) -> Situation:
        """A `given` house that has any settings takes the place of the campaign's."""
        situation = situation_for(monsters or "")
        if number and not situation.kinds:
            raise InputError("A number needs some monsters to count.", parameter="number")
        if number:
            situation = situation._replace(kinds=[(str(number), situation.kinds[0][1]), *situation.kinds[1:]])
        return situation._replace(
            house=_changed(
                for_play(given) if given.defaults or given.tables else situation.house,
                situation.house,
                settings,
            )
        )

    def solve(values: tuple[Any, ...], given: House, limits: Limits) -> Odds:
        monsters, number, plan, *settings, trials = values
        situation = started(given, monsters, number, *settings)
        key = situation.house, trials, msgspec.msgpack.encode(situation[1:-1])
        if key not in known:
            known[key] = {
                name: one.odds.map(fate_in(situation))
                for name, one in endings(situation, trials, 0, limits).items()
            }
        return known[key][plan]

    known: dict[Any, dict[Plan, Odds]] = {}
    made = Rule(forecast)
    made.own_odds = solve
    return made


@lru_cache(maxsize=64)
def _changed(house: House, groups: House, settings: tuple[Any, ...]) -> House:
    """The rules in words are the `groups` own, whatever settings are tried."""
    own = groups.own
    defaults = {name: dict(values) for name, values in house.defaults.items()}
    for (name, rule), value in zip(_SETTINGS.items(), settings, strict=True):
        if value is not None:
            defaults.setdefault(rule, {})[name] = value
            # To try a setting of the post's rule is to try that rule.
            defaults.get(SECTION, {}).pop(find_slot(rule).name, None)
    return House(defaults, house.tables, own)
