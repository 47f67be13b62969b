"""Seeded parties, foes and house rules."""

from functools import partial
from random import Random

from hearthrule import Campaign
from hearthrule.campaign import house_rules, upkeep
from hearthrule.campaign.party import import_roster
from hearthrule.readers.monsters.stats import Findings, Monster, Strike
from hearthrule.readers.roster import read_roster

STARTERS = ("cellar goblin", "hedge robber", "moor wolf", "lantern spider", "cairn sleeper", "bridge ogre")
HOUSE_RULES = {
    "attack": [{"natural_one": "miss"}, {"natural_one": "shift", "penalty": "2d6"}],
    "fighter": [{"style": "simple"}, {"style": "scaling"}, {"style": "scaling", "blows": "single"}],
    "initiative": [{"ties": "both"}, {"ties": "both", "die": "d2"}, {"party_bonus": 1}],
    "surprise": [{"alone": True}, {"margin": 2}],
    "morale": [{"modifier": 2}],
    "oil": [{"douse": 12}],
    "grievous-injury": [{"worse_by": 40}],
    "flee": [{"bonus": -3}],
}
SWAPPED = (
    "surprise",
    "weapons",
    "saves",
    "poison",
    "zero-hp",
    "drain",
    "oil",
    "casting",
    "running-away",
    "alertness",
)


def campaign_of(path, roster, house=None, monsters=()):
    """`roster` has a line for each character: name, class and level, hit points, AC, weapon."""
    campaign = Campaign(path)
    text = f"Name,Class,HP,AC,Weapon\n{roster}".encode()
    campaign.change("house", partial(house_rules.set_house, data=house or {}))
    campaign.change(
        "party", lambda play: import_roster(play, read_roster(text, "party.csv"), replacing=False)
    )
    if monsters:
        campaign.change(
            "foes", partial(upkeep.add_monsters, findings=Findings(monsters, ()), replacing=False)
        )
    return campaign


def generated(random, path):
    """A campaign, and some monsters for it to meet."""
    roster = "\n".join(
        f"{name},{random.choice(['fighter', 'thief', 'cleric', 'elf'])} {random.randint(1, 7)},"
        f"{random.randint(1, 20)},{random.randint(10, 18)},{random.choice(['sword', 'long bow', 'mace', '2d4'])}"
        for name in ["Ann", "Bob", "Cy", "Di", "Ed"][: random.randint(1, 5)]
    )
    house = {rule: random.choice(options) for rule, options in HOUSE_RULES.items() if random.random() < 0.4}
    if (apart := Random(roster)).random() < 0.5:
        house["slots"] = {name: "basic" for name in SWAPPED if apart.random() < 0.6}
    routine = (
        Strike("claw", "1d3", 2),
        Strike("sting", "", 1, 3, "stillwater poison"),
        Strike("gaze", times=0),
    )
    horror = Monster("Horror", random.randint(11, 18), "3d6", 30, attacks=routine[: random.randint(0, 3)])
    kinds = random.sample([*STARTERS, "horror", "horror"], random.randint(1, 2))
    monsters = " + ".join(f"{random.choice(['1', '2', '4', '1d4'])} {kind}" for kind in kinds)
    return campaign_of(path, roster, house, (horror,)), monsters
