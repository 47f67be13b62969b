"""Where a forecast starts, from a campaign's records."""

from msgspec.structs import replace

from hearthrule.budget import Limits
from hearthrule.campaign.action_tray import ActionTray
from hearthrule.campaign.bestiary import find_kinds, starters
from hearthrule.campaign.journal import Entry
from hearthrule.campaign.ledger import Ledger
from hearthrule.campaign.play import Play
from hearthrule.campaign.store import Store
from hearthrule.errors import InputError, concerning
from hearthrule.fight.arena import Situation
from hearthrule.fight.rounds import next_step
from hearthrule.forecast.difference import Difference, differences
from hearthrule.forecast.plans import RESULTS

_TYPICAL = ("hedge-robber", "moor-wolf", "bridge-ogre")


def situation_of(play: Play, monsters: str = "") -> Situation:
    if not isinstance(monsters, str):
        raise InputError('Monsters are text, such as "4 cellar goblins".', parameter="monsters")
    party, world = play.living, play.world
    if monsters.strip():
        with concerning("monsters"):
            kinds = list(find_kinds(play.ledger, monsters))
        return Situation(play.house, party, [], replace(world, encounter=None), kinds, saved=play.saved)
    if not world.encounter or next_step(play) in RESULTS:
        raise InputError(
            "No fight is on. Say which monsters, such as 4 cellar goblins.", parameter="monsters"
        )
    return Situation(play.house, party, play.foes, world, saved=play.saved)


def change_in_chances(store: Store, entry: Entry, limits: Limits, usual: int) -> list[Difference]:
    """Today's party, rested, under the rules before the entry and after it. It is empty if no fight would differ."""
    situations = []
    for side in ("before", "after"):
        ledger = Ledger(store)
        changes = [change for change in entry.changes if change.kind in ("rule", "house")]
        ledger.rewind(changes if side == "before" else [replace(one, before=one.after) for one in changes])
        play = Play(ledger, ActionTray(), {})
        party = [replace(one, hp=one.max_hp, wounds=0, burning=0) for one in play.living]
        situations.append(
            Situation(play.house, party, [], replace(play.world, encounter=None), saved=play.saved)
        )
    before, after = situations
    return differences(before, after, [starters()[name] for name in _TYPICAL], limits, usual)
