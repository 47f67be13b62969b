"""Makes a campaign with a very long journal, and thirty rules of its own."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hearthrule import Campaign
from hearthrule.campaign.advice import suggestions
from hearthrule.campaign.demo import start_demo
from hearthrule.words.gallery import gallery

ENTRIES = 100_000
PARTY = ("Hild", "Oswin", "Wren", "Tamsin")


IN_THE_FIGHT = """
rule Armour soaks
when a character is hit
if who.ac >= 15: take d2 from damage

rule Telling blows
when a foe is hit
if damage >= 6 and d6 = 6: add d4 to damage

rule Nerves
counter nerves = 0 for each character
when a character drops
for each one in party: add 1 to one.nerves

rule Fatigue
counter rounds_fought = 0 for the party
when a round starts
add 1 to party.rounds_fought
if party.rounds_fought % 10 = 0: say "Arms grow heavy."

rule Steady initiative
instead of initiative
result if(d6 >= 3, "party", "foes")
"""


def thirty_rules() -> str:
    """Five that act in a fight, two on the way, and the rest from the gallery."""
    texts = {entry.name: entry.text for shelf in gallery().values() for entry in shelf}
    return "\n".join([IN_THE_FIGHT, texts["Torches"], texts["Rations"], *list(texts.values())[:23]])


def steps(campaign: Campaign) -> Iterator[tuple[str, dict[str, Any]]]:
    """Fight after fight, as the campaign itself advises, with the party made whole between them."""
    while True:
        for name in PARTY:
            yield "heal", {"who": name, "amount": 99, "revive": "yes"}
        yield "travel", {"turns": 3}
        yield "meet", {"monsters": "1d6 cellar goblin + moor wolf"}
        while True:
            with campaign.look() as play:
                if not play.world.encounter:
                    break
                action, _, params = suggestions(play)[0]
            yield action, params


def build(path: Path, entries: int = ENTRIES) -> None:
    """Play 500 actions, and copy their entries until there are enough."""
    with Campaign(path) as campaign:
        campaign.change("demo", start_demo)
        campaign.save_rules(thirty_rules())
        for seed, (action, params) in enumerate(steps(campaign)):
            if seed >= 500 and action == "heal":
                break
            campaign.play(action, seed=seed, **params)
        with campaign.store.transaction(writing=True):
            for entry in itertools.islice(itertools.cycle(campaign.journal(500)), entries):
                campaign.store.append(entry)


def percentile_95(seconds: list[float]) -> float:
    return sorted(seconds)[len(seconds) * 95 // 100] * 1000
