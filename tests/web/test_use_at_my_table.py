"""Play follows every setting that the workbench offers for the table, and no circumstance."""

from functools import partial
from urllib.parse import urlencode

import pytest
from campaigns import snapshot
from pages import alerts, at_once, send, soup, untouched

from hearthrule import Campaign, InputError, odds
from hearthrule.campaign.house_rules import set_house, use_at_table
from hearthrule.campaign.party import edit_character
from hearthrule.engine.rule.house import BY_THE_BOOK
from hearthrule.lab.trying import values_to_try
from hearthrule.rulebook import find_rule, shipped_rules
from hearthrule.rulebook.table_figures import figures_of
from hearthrule.web.forms import typed_text


def do(action, **params):
    return lambda campaign: campaign.play(action, **{"seed": 1} | params)


def sheet(who, **fields):
    return lambda campaign: campaign.change("edit", lambda play: edit_character(play, who, fields))


def house(**sections):
    return lambda campaign: campaign.change("house-rules", partial(set_house, data=sections))


WOLF, WOLVES = do("meet", monsters="moor wolf"), do("meet", monsters="4 moor wolf")
SWING = partial(do, "attack", who="Hild")
RICH = sheet("Hild", gold="9000", rations="900")
RISE = [sheet("Wren", xp="9000")], do("level-up", who="Wren")
CHASE = [WOLF], do("chase")
BLOW = [WOLF], SWING()
FIRE = [WOLF, do("oil", at="Hild")], do("initiative")
FLEE = [WOLVES], do("flee")
BASIC = house(slots={"all": "basic"})

# For each house rule: a value, what leads up to the action, and the action that must then go differently.
PLAYED = {
    "chase per_5ft": (5, *CHASE),
    "chase base_speed": (20, *CHASE),
    "chase ties": ("prey", [WOLF], do("chase", skills="+0", foe_skills="-10", faces=[6, 12])),
    "staged-chase stages": (5, *CHASE),
    "staged-chase reuse": ("no", [WOLF], do("chase", who="Wren", stages=3)),
    "attack natural_one": ("shift", [WOLF], SWING(bonus=20, faces=[1])),
    "attack penalty": (3, [WOLF], SWING(bonus=20, faces=[1])),
    "attack shift_20": (3, [house(attack={"natural_one": "shift"}), WOLF], SWING(faces=[20])),
    "flee bonus": (2, *FLEE),
    "flee crowd": (1, *FLEE),
    "distract squared": ("each", [RICH, WOLVES], do("drop", what="gold")),
    "distract rations_per": (2, [RICH, WOLF], do("drop", what="food")),
    "distract gold_per": (2, [RICH, WOLF], do("drop", what="gold")),
    "evade least": (99, [WOLF], do("evade")),
    "surprise margin": (30, [], do("meet", monsters="moor wolf", bonus=15)),
    "surprise alone": ("yes", [], do("meet", monsters="moor wolf", faces=[10, 1, 1, 1, 9])),
    "surprise group_rolls": (3, [], do("meet", monsters="3 moor wolves")),
    "stay-alert dc": (12, [], do("travel")),
    "stay-alert lockout": (1, [], do("travel", turns=6)),
    "fighter style": ("simple", *BLOW),
    "fighter blows": ("single", *BLOW),
    "fighter magic_cap": (3, [sheet("Hild", magic="3"), WOLF], SWING()),
    "energy-drain drain": (2, [], do("drain", who="Hild")),
    "exert dc": (9, [], do("exert", who="Hild")),
    "rest regain": (1, [do("drain", who="Hild", amount=4)], do("rest")),
    "rest healing": ("1d8", [], do("rest")),
    "oil rounds": (1, *FIRE),
    "oil burn": ("1d4", *FIRE),
    "oil douse": (2, *FIRE),
    "poison bonus": (2, [], do("poison", who="Hild", kind="leadfoot")),
    "grievous-injury worse_by": (
        1,
        [do("damage", who="Wren", amount="9")],
        do("damage", who="Wren", amount="1"),
    ),
    "spell-slots progression": ("sorcerer", [do("rest")], do("cast", who="Tamsin", spell="Sleep")),
    "save bonus": (2, [], do("save", kind="will")),
    "initiative party_bonus": (2, [WOLF], do("initiative")),
    "initiative foes_bonus": (2, [WOLF], do("initiative")),
    "initiative ties": ("both", [WOLF], do("initiative", faces=[3, 3])),
    "initiative die": ("d20", [WOLF], do("initiative")),
    "morale modifier": (2, [WOLF], do("morale")),
    "reaction modifier": (2, [WOLF], do("reaction")),
    "hit-points last_die": (3, *RISE),
    "basic-surprise party_in_6": (6, [BASIC], do("meet", monsters="moor wolf", faces=[5, 5])),
    "basic-surprise foes_in_6": (6, [BASIC], do("meet", monsters="moor wolf", faces=[5, 5])),
    "basic-oil rounds": (1, [BASIC, *FIRE[0]], FIRE[1]),
    "basic-oil burn": ("1d4", [BASIC, *FIRE[0]], FIRE[1]),
    "basic-flee stop_in_6": (6, [BASIC, WOLF], do("drop", what="food")),
    "basic-save bonus": (2, [BASIC], do("save", kind="wands")),
}
# The same for each column of figures, by one of its rows.
FIGURES = {
    "abilities.16-17": (3, *BLOW),
    "weapons.sword.damage": ("1d12", [WOLF], SWING(faces=[20])),
    "weapons.sword.to_hit": (3, *BLOW),
    "fighter-book.4-6": (9, [house(), WOLF], SWING()),
    "fighter-simple.4-6": (9, [house(fighter={"style": "simple"}), WOLF], SWING()),
    "fighter-scaling.1-4": (9, *BLOW),
    "fighter-multiples.4-6": (1, [WOLF], SWING(bonus=-20)),
    "monster-attacks.3": (9, [WOLF], do("foes-attack")),
    "mounts.light horse": (5, [sheet("Wren", mount="light horse"), WOLF], do("chase", who="Wren")),
    "flee-modifiers.thief": (3, *FLEE),
    "evasion-modifiers.forest": (5, [do("scene", forest=True), WOLF], do("evade")),
    "terrains.dungeon": (10, [], WOLF),
    "poisons.leadfoot.save_bonus": (5, [], do("poison", who="Hild", kind="leadfoot")),
    "classes.thief.hit_die": (12, *RISE),
    "xp-adjustments.16-18": (50, [], do("award", xp=400)),
    **{
        f"basic-saves.fighter 4.{kind}": (3, [BASIC], do("save", kind=kind, who="Hild"))
        for kind in ("death", "wands", "paralysis", "breath", "spells")
    },
    **{
        f"saves.4-6.{kind}": (3, [], do("save", kind=kind, who="Hild"))
        for kind in ("might", "fortitude", "dodge", "deflect", "will")
    },
}


def column_of(figure):
    table, _, *column = figure.split(".")
    return table, *column


def everything_offered():
    """With each rule that offers it. A column of a table is tried under the first rule that uses it."""
    cases, columns = [], {}
    for rule in shipped_rules().values():
        cases += [
            (rule.name, one.name, PLAYED[f"{one.follows or rule.name} {one.name}"])
            for one in rule.house_rules
        ]
        for figure in figures_of(rule, BY_THE_BOOK):
            columns.setdefault(column_of(figure.name), rule.name)
    by_column = {column_of(name): name for name in FIGURES}
    cases += [(rule, by_column[column], FIGURES[by_column[column]]) for column, rule in columns.items()]
    return [pytest.param(rule, name, *case, id=f"{rule} {name}") for rule, name, case in cases]


@pytest.fixture
def client(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        yield client


def outcome(campaign, steps):
    """What the last step says, and how it leaves the party. They are all then undone."""
    done, said = 0, ""
    try:
        for step in steps:
            said, done = str(step(campaign)), done + 1
    except InputError as error:
        assert done == len(steps) - 1, error
        said = str(error)
    party = snapshot(campaign)["character"]
    if done:
        campaign.undo(done)
    return said, party


def offered(page):
    return [box["value"] for box in page.select("[name=keep]")]


def save(client, rule, **settings):
    address = (
        f"/workbench?{urlencode({'rule': rule} | {f'p.{name}': value for name, value in settings.items()})}"
    )
    response = send(client, address, "#result form")
    assert not alerts(response)
    return response


@pytest.mark.parametrize(("rule", "name", "value", "before", "action"), everything_offered())
def test_every_setting_that_is_offered_changes_play(demo, client, rule, name, value, before, action):
    def saving(_):
        save(client, rule, **{name: value})

    houses = [step for step in before if step.__qualname__.startswith("house")]
    rest = [step for step in before if step not in houses]
    assert outcome(demo, [*houses, saving, *rest, action]) != outcome(demo, [*before, action])


@pytest.mark.parametrize("rule", shipped_rules().values(), ids=shipped_rules())
def test_no_circumstance_is_offered_or_can_be_saved(demo, client, rule):
    page = soup(client.get(f"/workbench?rule={rule.name}"))
    shown = untouched(page.select_one("#bench"))
    for item in rule.parameters:
        if item not in rule.house_rules:
            for value in values_to_try(item, shown.getlist(f"p.{item.name}")[-1], BY_THE_BOOK, few=True)[-1:]:
                query = urlencode({"rule": rule.name, f"p.{item.name}": typed_text(value)})
                assert item.name not in offered(soup(client.get(f"/workbench?{query}")))
            with pytest.raises(InputError, match="Play does not take"):
                demo.change("house-rules", partial(use_at_table, rule=rule, settings={item.name: "1"}))


CIRCUMSTANCES = {
    "chase": {"predator_skill": 6, "prey_speed": 20},
    "staged-chase": {"predator_mount": "light horse"},
    "morale": {"score": 2},
    "duel": {"natural_one": "shift"},
}


def test_saved_circumstances_serve_the_workbench_and_never_reach_play(demo, client):
    usual = outcome(demo, [WOLF, do("chase")])
    told = house(**CIRCUMSTANCES)(demo).summary
    assert "Only the workbench uses chase's prey speed, chase's predator skill, staged-chase's" in told
    assert "play takes such things from the party" in told
    assert "duel's natural one: play takes attack's" in told
    assert outcome(demo, [WOLF, do("chase")]) == usual
    assert "Only the workbench uses" in client.get("/house").text
    shown = soup(client.get("/workbench?rule=chase")).select_one(".panel").text
    assert "prey speed 20 (saved); predator skill +6 (saved)" in shown
    assert f"{float(odds('chase', predator_skill=10).of('winner')['predator']):.2%}" in shown


def test_a_campaign_that_holds_circumstances_keeps_them_whole(demo, client, run, tmp_path):
    house(**CIRCUMSTANCES)(demo)
    save(client, "chase", per_5ft=3)
    with demo.look() as play:
        kept = play.ledger.get("house")
    assert kept == CIRCUMSTANCES | {"chase": CIRCUMSTANCES["chase"] | {"per_5ft": 3}}
    (tmp_path / "ours.json").write_bytes(b"".join(demo.export()))
    run("campaign import ours.json")
    with Campaign(tmp_path / "usual.hearthrule") as opened, opened.look() as play:
        assert play.ledger.get("house") == kept
        assert play.saved_house.defaults["morale"] == {"score": 2}


def test_a_house_file_is_told_what_play_leaves_out(run, tmp_path):
    (tmp_path / "ours.toml").write_text("[morale]\nscore = 9\nmodifier = 1")
    for command in ("house check ours.toml", "campaign house ours.toml"):
        assert "Only the workbench uses morale's score:" in " ".join(run(command).stdout.split())
    assert "morale: score 9 (saved); modifier 1 (saved)" in run("odds morale --house ours.toml").stdout


def test_a_rule_as_written_can_be_saved_where_play_differs_from_it(demo):
    """The chase action has one stage unless told, and the rule has three."""
    for stages in (5, 3):
        work = partial(use_at_table, rule=find_rule("staged-chase"), settings={"stages": stages})
        demo.change("house-rules", work)
    assert outcome(demo, [WOLF, do("chase")]) == outcome(demo, [WOLF, do("chase", stages=3)])
