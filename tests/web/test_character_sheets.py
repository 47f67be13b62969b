"""Saving a sheet changes what was edited and what follows from it, and nothing else."""

import random
from functools import partial
from urllib.parse import urlencode

import pytest
from campaigns import snapshot, who
from msgspec.structs import asdict, replace
from pages import alerts, send, soup, visiting

from hearthrule.campaign.party import add_character, edit_character, import_roster
from hearthrule.fight.records import Condition
from hearthrule.readers.character_sheet import SCORES
from hearthrule.readers.roster import read_roster


@pytest.fixture
def client(demo):
    with visiting(demo.path) as client:
        yield client


def sheet(name):
    return "/party/sheet?" + urlencode({"who": name})


def bring(campaign, text):
    roster = read_roster(text.encode(), "party.csv")
    return campaign.change("import-party", partial(import_roster, roster=roster, replacing=True))


def edit(campaign, name, **changes):
    return campaign.change("edit-character", partial(edit_character, name=name, changes=changes))


def differences(old, new):
    return {field: value for field, value in asdict(new).items() if value != getattr(old, field)}


def odd_character(chance, play, name):
    """Any that a campaign can hold, whether or not a sheet could have been typed so."""

    def words():
        pieces = [
            "a",
            "Łó",
            " ",
            "  ",
            ",",
            ";",
            "\n",
            "\r\n",
            "\r",
            "\t",
            "'",
            '"',
            "<b>",
            "&amp;",
            "(",
            "–",
            "\0",
            "\u2028",
        ]
        return "X" + "".join(chance.choices(pieces, k=chance.randint(0, 8))) + "x"

    typed = {
        "name": name,
        "character_class": chance.choice(["fighter", "cleric", "elf", "magic-user"]),
        "level": chance.randint(1, 10),
        "armour": chance.choice(["none", "chain +1", "plate"]),
        "weapon": chance.choice(["sword", "1d8 + 1", "max(1, 1d4)", "long bow"]),
    }
    add_character(play, typed | {score: chance.randint(3, 18) for score in SCORES})
    one = play.character(name)
    odd = replace(
        one,
        hp=chance.randint(0, one.max_hp),
        dead=chance.random() < 0.3,
        wounds=chance.randint(0, 2),
        ac=chance.randint(0, 120),
        speed=chance.choice([0, 12, 120]),
        gold=chance.randint(0, 10**9),
        pool=chance.randint(0, 3),
        slots=tuple(chance.randint(0, full) for full in one.slots),
        conditions=[Condition(name="slowed", speed=50)][: chance.randint(0, 1)],
        notes=chance.choice(["", "\n", " "]) + words() + chance.choice(["", "\n\n"]),
        skills=tuple(f"{words()} +2" for _ in range(chance.randint(0, 2))),
        spells=tuple(f"{words()} 1" for _ in range(chance.randint(0, 3))),
    )
    play.ledger.put("character", name, odd)
    return "Added."


@pytest.mark.parametrize("seed", range(60))
def test_a_sheet_saved_unchanged_changes_nothing(demo, client, seed):
    chance = random.Random(seed)
    name = chance.choice(["Ann", "Éowa the <Bold>", 'O\'Dea & "Son"', "none", "5"])
    demo.change("add-character", partial(odd_character, chance, name=name))
    before, old = snapshot(demo), who(demo, name)
    assert f"{name} is unchanged." in soup(send(client, sheet(name))).select_one("#done").text
    assert snapshot(demo) == before
    send(client, sheet(name), gold=str(old.gold + 1))
    assert differences(old, who(demo, name)) == {"gold": old.gold + 1}


def test_notes_keep_their_lines(demo, client):
    bring(demo, 'Name,Notes\nAda,"Owes a mule\n\nFears geese"')
    send(client, sheet("Ada"), gold="5")
    assert who(demo, "Ada").notes == "Owes a mule\n\nFears geese"
    send(client, sheet("Ada"), notes=lambda old: old + "\r\nAnd swans")
    assert who(demo, "Ada").notes == "Owes a mule\n\nFears geese\nAnd swans"


@pytest.mark.parametrize("spell", ["Silence, 15' radius 2", "Cure wounds, serious 4"])
@pytest.mark.parametrize("gap", ["\r\n", ", ", "; "])
def test_a_spell_with_a_comma_stays_whole_when_another_is_added(demo, client, spell, gap):
    bring(demo, f'Name,Spells\nAda,"{spell};"')
    send(client, sheet("Ada"), spells=lambda old: f"{old}{gap}Light 1")
    assert who(demo, "Ada").spells == (spell, "Light 1")


def test_spent_slots_stay_spent_and_what_follows_is_named(demo):
    bring(demo, "Name,Class,Wis,Spells\nAda,Magic-user 3,10,Sleep 1")
    demo.play("cast", who="Ada", spell="Sleep")
    assert who(demo, "Ada").slots == (1, 1)
    assert edit(demo, "Ada", wisdom=16).account == [
        "Ada: Wisdom 10 to 16.",
        "Ada, as a result: Perception 0 to 2; Wisdom modifier +0 to +2.",
    ]
    assert who(demo, "Ada").slots == (1, 1)
    said = "\n".join(edit(demo, "Ada", level=4).account)
    assert (who(demo, "Ada").slots, who(demo, "Ada").pool) == ((1, 2), 4)
    for words in (
        "slots left 1/1 to 1/2",
        "Hit Dice pool 3 to 4",
        "will save 16 to 14",
        "unchanged: max HP 9; XP 5,000",
    ):
        assert words in said


def test_a_clerics_wisdom_refills_nothing(demo):
    full = who(demo, "Oswin").slots
    demo.play("cast", who="Oswin", spell="Light")
    edit(demo, "Oswin", wisdom=17)
    assert sum(who(demo, "Oswin").slots) == sum(full) - 1


def test_armour_takes_its_plus_with_it(demo):
    edit(demo, "Wren", armour="Chain +2")
    assert (who(demo, "Wren").ac, who(demo, "Wren").speed) == (18, 20)
    edit(demo, "Wren", armour="leather")
    assert (who(demo, "Wren").ac, who(demo, "Wren").speed) == (14, 30)


def test_an_emptied_figure_follows_again(demo, client):
    send(client, sheet("Wren"), perception="")
    assert who(demo, "Wren").perception == 0


def test_a_roster_replaces_only_what_it_gives(demo):
    edit(demo, "Hild", notes="Owes a mule")
    demo.play("damage", who="Hild", amount=3)
    old = who(demo, "Hild")
    entry = bring(demo, "Name,AC,Gold\nhild,18,")
    assert differences(old, who(demo, "Hild")) == {"ac": 18}
    assert str(entry) == "Hild: AC 17 to 18.\nUpdated Hild."
    for _ in range(2):
        bring(demo, "Name,Player,HP\nHild,Sam,30")
    assert differences(old, who(demo, "Hild")) == {
        "ac": 18,
        "hp": 30,
        "max_hp": 30,
        "notes": "Owes a mule\nPlayer: Sam",
    }


def test_each_fault_is_beside_its_field(demo, client):
    before = snapshot(demo)
    shown = send(client, sheet("Hild"), name="wren", strength="+3", weapon="spork", hp="99", barding="plate")
    assert alerts(shown).keys() == {"name", "strength", "weapon", "hp", "barding"}
    assert snapshot(demo) == before


def test_a_blank_sheet_has_no_error_until_it_is_sent(demo, client):
    assert alerts(client.get("/party/sheet")) == {}
    assert alerts(send(client, "/party/sheet")) == {"name": "A character needs a name."}
    assert "Ada, by default: class fighter" in send(client, "/party/sheet", name="Ada").text


def test_an_old_link_never_opens_someone_else(demo, client):
    bring(demo, "Name\nAnnabel")
    assert client.get(sheet("Ann")).status_code == 404
    for action in ("damage", "save"):
        shown = client.get(f"/do/{action}?who=Ann")
        assert "called 'Ann' now" in alerts(shown)["who"]
        assert 'value="Ann"' not in shown.text
    client.post("/remove/character", data={"view": "v", "revision": demo.store.revision(), "name": "Ann"})
    assert who(demo, "Annabel")


def test_the_dead_are_marked_in_the_list(demo, client):
    demo.change("edit-character", lambda play: setattr(play.character("Wren"), "dead", True) or "Wren dies.")
    marked = [one.h2.text.split() for one in soup(client.get("/party")).select("article:has(.tag)")]
    assert marked == [["Wren", "thief", "3", "dead"]]
