"""A tap on an action's form takes effect, or says beside the button why it did not."""

import pytest
from campaigns import who
from pages import alerts, send, soup, visiting
from playwright.sync_api import expect
from screens import Screen

from hearthrule.campaign.bestiary import completions


def says_by_the_button(screen, words):
    screen.sees(words, ".dock #refusal")
    expect(screen.page.locator("#refusal")).to_be_in_viewport(ratio=1)


def test_the_button_stays_put_while_the_odds_and_dice_arrive(screen):
    screen.go("do/meet")
    button = screen.page.get_by_role("button", name="Meet", exact=True)
    before = button.bounding_box()
    screen.fill({"Monsters": "2 moor wolves"})
    screen.sees("The party is surprised", "#odds")
    assert button.bounding_box() == before


def test_a_change_in_another_tab_is_named_and_the_next_tap_works(screen):
    screen.go("do/meet")
    screen.fill({"Monsters": "2 moor wolves"})
    other = Screen(screen.page.context, screen.address)
    other.go("do/note")
    other.fill({"Text": "A draught."})
    other.press("Note")
    screen.press("Meet")
    says_by_the_button(screen, "nothing was done. The latest: A draught.")
    screen.press("Meet")
    screen.sees("2 × Moor wolf")


def test_in_a_fight_meet_says_so_at_once_and_the_foes_can_join(screen):
    screen.go("do/meet")
    screen.press("Bridge ogre")
    screen.go("do/meet")
    says_by_the_button(screen, "The encounter is still on.")
    screen.press("Lantern spider")
    says_by_the_button(screen, "The encounter is still on.")
    screen.press("Join the fight")
    screen.sees("Reinforcements: Lantern spider.")


def test_part_of_a_name_is_answered_as_it_is_typed_and_a_tap_completes_it(screen):
    screen.go("do/meet")
    screen.fill({"Bonus": "2", "Monsters": "3 gob"})
    screen.sees("Did you mean Cellar goblin?")
    screen.press("Meet")
    says_by_the_button(screen, "Nothing was done. See Monsters")
    screen.press("3 Cellar goblin", "link")
    expect(screen.page.get_by_label("Bonus", exact=True)).to_have_value("2")
    screen.press("Meet")
    screen.sees("3 × Cellar goblin")


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("gob", ["Cellar goblin"]),
        ("2-8 wolves", ["2d4 Moor wolf"]),
        ("cellar goblin + 2 gob + bridge ogre", ["cellar goblin + 2 Cellar goblin + bridge ogre"]),
        ("2 brige ogre", ["2 Bridge ogre"]),
        ("2 moor wolves", []),
        ("zzz", []),
        ("", []),
    ],
)
def test_only_the_name_that_is_not_known_is_completed(demo, typed, right):
    with demo.look() as play:
        assert completions(play.ledger, typed) == right


def test_correct_has_a_menu_of_each_attacker_s_targets_with_those_that_fell(demo):
    demo.play("meet", monsters="3 cellar goblin", seed=1)
    dice = {"Wren": 19, "Wren damage": 4}
    demo.play("damage", who="goblin 2", amount=who(demo, "goblin 2").hp - 1)
    demo.play("attack", who="Wren", aims=["wren=goblin 2"], dice=dice)
    assert who(demo, "goblin 2").dead
    with visiting(demo.path) as client:
        shown = soup(client.get("/journal/correct"))
        assert shown.select_one("select[name='aim:Wren'] [selected]")["value"] == "Cellar goblin 2"
        assert not shown.select("[name=aims]")
        assert not alerts(send(client, "/journal/correct", **{"aim:Wren": "Cellar goblin 3"}))
    assert not who(demo, "goblin 2").dead
    assert who(demo, "goblin 3").hp < who(demo, "goblin 3").max_hp


def test_correct_offers_what_the_action_took_away(demo):
    for condition in ("prone", "deaf"):
        demo.play("afflict", who="Wren", condition=condition)
    demo.play("cure", who="Wren", condition="prone")
    with visiting(demo.path) as client:
        options = soup(client.get("/journal/correct")).select("[name=condition] option")
    assert [one.text for one in options] == ["deaf", "prone"]


def test_each_cost_of_an_escape_says_what_it_is(demo):
    with visiting(demo.path) as client:
        chips = [one.text.strip() for one in soup(client.get("/do/pay")).select(".chip")]
    assert "Slow: hours go by" in chips
