"""A fight in a real browser."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect
from screens import Screen

LOOKS = dict.fromkeys(("Hild", "Oswin", "Wren", "Tamsin"), "10")


@pytest.fixture
def fight(screen):
    screen.go("do/meet")
    screen.fill({"Monsters": "6 cellar goblins"})
    screen.sees("dies", "#forecast .verdict")
    expect(screen.page.locator(".quick small").first).to_contain_text("afe")
    screen.fill(LOOKS | {"Cellar goblin": "10"})
    screen.press("Meet")
    screen.fill({"party": "6", "foes": "1"})
    screen.press("Initiative")
    return screen


def test_a_round_with_targets_and_real_dice(fight):
    page = fight.page
    fight.sees("dies", ".forecast .verdict")
    fight.open("dies")
    fight.sees("Run when one falls", ".forecast")
    fight.fill({"Hild": "2.2", "Oswin": "2", "Wren": "2", "Tamsin": "3"})
    page.get_by_label("Wren's target").select_option("Cellar goblin 5")
    fight.press("Options")
    expect(page.get_by_label("Tamsin", exact=True).last).to_have_value("3")
    expect(page.get_by_label("Wren's target")).to_have_value("Cellar goblin 5")
    fight.press("Attack")
    assert "Wren misses Cellar goblin 5." in page.locator(".last").text_content()
    assert page.locator(".dock .dice label").all_text_contents()[:2] == [
        "goblin 1 hits Oswin?",
        "goblin 2 hits Wren?",
    ]
    for name in page.locator(".tally span" if page.viewport_size["width"] < 900 else ".sides .hp").all()[:6]:
        expect(name).to_be_in_viewport()
    assert page.locator(".tally span").count() == 10
    fight.fill({"Real dice for fleeing": "5"})
    fight.press("Flee")
    assert "2d6 (5 in all)" in page.locator(".last").text_content()


def test_the_die_for_fleeing_waits_with_the_turns_other_dice(fight):
    typed = {"Hild": "14.3", "Real dice for fleeing": "7"}
    fight.fill(typed)
    fight.press("Journal", "link")
    fight.press("Play", "link")
    for label, text in typed.items():
        expect(fight.page.get_by_label(label, exact=True)).to_have_value(text)


def test_refused_dice_outlast_a_change_from_another_tab_and_go_once_they_are_played(fight):
    fight.fill({"Hild": "2.2", "Wren": "25"})
    fight.press("The party attacks")
    other = Screen(fight.page.context, fight.address)
    other.go("do/note")
    other.page.locator("main input:not([type=hidden]), main textarea").first.fill("A draught.")
    other.press("Note")
    other.page.close()
    fight.press("Cancel", "link")
    expect(fight.page.get_by_label("Hild", exact=True)).to_have_value("2.2")
    fight.press("The party attacks")
    fight.page.locator("[name='die:Wren']").fill("2")
    fight.press("Attack")
    fight.press("Undo")
    expect(fight.page.get_by_label("Wren", exact=True)).to_have_value("")


def test_the_buttons_odds_are_against_the_target_that_is_shown(screen):
    screen.go("do/meet")
    screen.fill({"Monsters": "bridge ogre + 2 cellar goblins"})
    screen.fill(LOOKS | {"Cellar goblin": "10", "Bridge ogre": "10"})
    screen.press("Meet")
    screen.fill({"party": "6", "foes": "1"})
    screen.press("Initiative")
    needs = [
        int(box.get_attribute("placeholder")[:-1]) for box in screen.page.locator(".dock .dice input").all()
    ]
    shown = screen.page.locator(".dock .go small")
    expect(shown).to_have_text(f"Each hits: {(21 - max(needs)) * 5}% to {(21 - min(needs)) * 5}%")
    screen.page.get_by_label("Wren's target").select_option("Cellar goblin 2")
    expect(shown).to_be_hidden()


def test_the_keyboard_goes_on_from_a_refused_die_and_then_from_the_next_action(fight):
    page = fight.page
    page.get_by_label("Wren", exact=True).fill("25")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("[name='die:Wren']")).to_be_focused()
    for name in LOOKS:
        page.locator(f"[name='die:{name}']").fill("2.2" if name == "Hild" else "2")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".dock")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_label("goblin 1 hits Oswin?")).to_be_focused()


def test_the_forecast_follows_the_form_and_is_on_the_workbench(screen):
    figures = screen.page.locator("#forecast table").first
    screen.go("do/meet?monsters=4+bridge+ogres")
    screen.sees("dies", "#forecast .verdict")
    awake = figures.text_content()
    screen.page.get_by_label("State").select_option("asleep")
    expect(figures).not_to_have_text(awake)
    screen.go("workbench?rule=forecast&mode=sweep&p.trials=50")
    screen.sees("bridge ogre", ".panel")


def test_the_partys_target_can_be_set_and_corrected_around_a_players_own(fight):
    page = fight.page
    fight.fill({"Hild": "2.2", "Oswin": "2", "Wren": "2", "Tamsin": "3"})
    page.get_by_label("Wren's target").select_option("Cellar goblin 5")
    fight.press("Options")
    page.get_by_label("At", exact=True).select_option("Cellar goblin 3")
    expect(page.get_by_label("Hild's target").locator(":checked")).to_contain_text("goblin 3")
    fight.press("Attack")
    fight.press("Correct", "link")
    page.get_by_label("At", exact=True).select_option("Cellar goblin 2")
    fight.press("Correct")
    account = page.locator(".last").text_content()
    assert ("Oswin misses Cellar goblin 2." in account, "Wren misses Cellar goblin 5." in account) == (
        True,
        True,
    )


def test_undo_stays_put_and_a_redo_can_be_corrected(fight):
    page = fight.page
    undo = page.get_by_role("button", name="Undo")
    place = undo.bounding_box()
    fight.press("Undo")
    assert undo.bounding_box() == place
    assert page.get_by_role("button", name="Redo").bounding_box()["height"] == place["height"]
    fight.press("Redo")
    fight.press("Correct", "link")
    fight.fill({"Bonus": "-9"})
    fight.press("Correct")
    fight.go("journal")
    expect(page.locator(".entry.dropped")).to_contain_text("corrected in")
    page.evaluate("document.documentElement.style.fontSize = '26px'")
    tabs = [one.bounding_box() for one in page.locator(".tabs a").all()]
    for one, later in pairwise(tabs):
        assert one["x"] + one["width"] <= later["x"] + 0.5 or one["y"] + one["height"] <= later["y"] + 0.5
    assert all(one["x"] + one["width"] <= page.viewport_size["width"] for one in tabs)
    assert not page.locator(".tabs a").evaluate_all(
        "all => all.some((one) => one.scrollWidth > one.clientWidth)"
    )


def test_forms_open_on_what_makes_sense(fight):
    page = fight.page
    fight.go("do/cast")
    expect(page.get_by_label("Who")).to_have_value("Oswin")
    page.get_by_label("Who").select_option("Tamsin")
    expect(page.get_by_label("Spell")).to_have_value("Charm")
    fight.go("do/oil")
    expect(page.get_by_label("At", exact=True)).to_have_value("Cellar goblin 1")
    for name, condition in ("Hild", "prone"), ("Wren", "blind"):
        fight.go(f"do/afflict?who={name}&condition={condition}")
        fight.press("Afflict")
    fight.go("do/cure")
    page.get_by_label("Who").select_option("Wren")
    expect(page.get_by_label("Condition")).to_have_value("blind")
    fight.go("do/drop")
    fight.sees("It would take 36 rations", "#refusal")
    fight.go("do/chase")
    fight.sees("Hild runs at 20 ft, and the fastest foe at 20 ft.", "#odds")
    fight.go()
    fight.fill({"Real dice for fleeing": "7"})
    fight.press("Flee")
    fight.press("Pick 2 costs", "link")
    fight.sees("Pick 2 costs.", "#odds")


def test_reinforcements_a_revival_and_rulings_that_leave_fields_empty(fight):
    page = fight.page
    fight.go("do/join?monsters=bridge+ogre")
    fight.press("Join")
    fight.go("do/damage?who=Bridge+ogre&amount=99")
    fight.press("Damage")
    fight.open(re.compile(r"^\s*Bridge ogre"))
    fight.fill({"Hit points for Bridge ogre": "3"})
    fight.press("Revive")
    fight.sees("Bridge ogre has 3")
    fight.go("do/poison?who=Hild&kind=leadfoot&die:Hild+poison=20")
    fight.press("Poison")
    fight.press("Overrule", "link")
    page.get_by_label("Saved").uncheck()
    fight.fill({"Why": "A double dose."})
    fight.press("Overrule")
    fight.sees("Hild is slowed")
    fight.go("do/end")
    fight.press("End")
    fight.go("do/ambush?monsters=moor+wolf&preparation=100")
    fight.press("Ambush")
    fight.go("journal/overrule?result=ambush")
    page.get_by_label("Spotted").check()
    fight.fill({"Why": "They smelt it."})
    fight.press("Overrule")
    fight.sees("The ambush is spotted at 30 ft.")


@pytest.mark.parametrize("screen", ["server-390", "server-1280"], indirect=True)
def test_a_form_outlasts_a_dropped_connection(fight):
    """The site has no connection to drop."""
    page = fight.page
    fight.go("do/attack")
    page.context.set_offline(True)
    fight.fill({"Bonus": "2"})
    expect(page.locator(".offline")).to_be_visible()
    expect(page.get_by_label("Bonus", exact=True)).to_have_value("2")
