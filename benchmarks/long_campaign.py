"""Makes a campaign with a very long journal."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hearthrule import Campaign
from hearthrule.campaign.advice import suggestions
from hearthrule.campaign.demo import start_demo

ENTRIES = 100_000
PARTY = ("Hild", "Oswin", "Wren", "Tamsin")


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


def build(path: Path) -> None:
    """Play 500 actions, and copy their entries until there are enough."""
    with Campaign(path) as campaign:
        campaign.change("demo", start_demo)
        for seed, (action, params) in enumerate(steps(campaign)):
            if seed >= 500 and action == "heal":
                break
            campaign.play(action, seed=seed, **params)
        with campaign.store.transaction(writing=True):
            for entry in itertools.islice(itertools.cycle(campaign.journal(500)), ENTRIES):
                campaign.store.append(entry)


def percentile_95(seconds: list[float]) -> float:
    return sorted(seconds)[len(seconds) * 95 // 100] * 1000
