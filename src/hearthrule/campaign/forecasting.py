"""Where a forecast starts, from a campaign's records."""

from msgspec.structs import replace

from hearthrule.campaign.bestiary import find_kinds
from hearthrule.campaign.play import Play
from hearthrule.errors import InputError, concerning
from hearthrule.fight.rounds import next_step
from hearthrule.forecast.arena import Situation
from hearthrule.forecast.plans import RESULTS


def situation_of(play: Play, monsters: str = "") -> Situation:
    if not isinstance(monsters, str):
        raise InputError('Monsters are text, such as "4 cellar goblins".', parameter="monsters")
    party, world = play.living, play.world
    if monsters.strip():
        with concerning("monsters"):
            kinds = list(find_kinds(play.ledger, monsters))
        return Situation(play.house, party, [], replace(world, encounter=None), kinds)
    if not world.encounter or next_step(play) in RESULTS:
        raise InputError(
            "No fight is on. Say which monsters, such as 4 cellar goblins.", parameter="monsters"
        )
    return Situation(play.house, party, play.foes, world)
