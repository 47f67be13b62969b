"""The page in a real browser, at a phone's width and at a desk's."""

import json
from pathlib import Path

from playwright.sync_api import expect
from screens import Screen

NASTY = '<img src=x onerror=alert(1)> "O\'Hara" & Co'


def test_an_evening(screen):
    page = screen.page
    screen.sees("Each stays alert: 55% to 65%", ".dock")
    screen.sees("Travel 1 hour Each stays alert: 55% to 65%, each turn", ".others")
    screen.fill({"Hild": "9", "Oswin": "8", "Wren": "2", "Tamsin": "3"})
    screen.press("Travel 1 turn")
    screen.sees("Alert: Oswin.")
    page.reload()
    screen.sees("Day 1, 08:10")

    screen.press("Meet foes", "link")
    screen.fill({"Monsters": "chimney drake"})
    screen.sees("The party is surprised (", "#odds")
    screen.fill({"Hild": "10", "Oswin": "1.1", "Wren": "1", "Tamsin": "1", "Chimney drake": "7"})
    screen.press("Meet")
    screen.sees("Nobody is surprised, 50 ft apart")
    screen.fill({"party": "6", "foes": "1"})
    screen.press("Initiative for round 1")

    screen.fill({"Hild": "2.2", "Oswin": "21", "Wren": "14", "Tamsin": "2"})
    screen.press("The party attacks")
    screen.sees("has no face 21", ".field:has([name='die:Oswin']) .error")
    expect(page.get_by_label("Hild", exact=True).last).to_have_value("2.2")
    page.locator("[name='die:Oswin']").fill("2")
    screen.press("Attack")
    screen.sees("The party misses.")
    screen.press("Correct", "link")
    page.get_by_role("button", name="More Bonus").click()
    screen.press("Correct")
    screen.sees("The party lands 1 hit.")
    screen.press("Overrule", "link")
    screen.press("Wren damage", "link")
    screen.fill({"Total": "0", "Why": "It glances off."})
    screen.press("Overrule")
    screen.sees("It glances off.")

    screen.open("Wren thief")
    page.get_by_label("Hit points for Wren").fill("5")
    with page.expect_navigation():
        page.get_by_role("button", name="Damage").dblclick()
    screen.sees("Wren takes 5, and has 4 left.")
    screen.press("Undo")
    screen.sees("9/9", ".creature:has-text('Wren thief')")
    screen.press("Redo")
    screen.open("Tamsin elf")
    screen.press("Cast Sleep")
    screen.sees("Slots 1", ".creature:has-text('Tamsin elf')")

    screen.go("do/flee")
    screen.fill({"fleeing": "5.5"})
    screen.press("Flee")
    screen.press("Pick 1 cost", "link")
    page.get_by_label("lost").check()
    screen.press("Pay")
    screen.sees("Dungeon, lost")
    screen.press("Move on")
    screen.press("Rest the night")
    screen.go("do/award")
    screen.fill({"Gold": "400"})
    screen.press("Award")
    screen.press("Wren gains a level")
    screen.sees("Wren reaches level 4")

    screen.go("campaign")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the recap").click()
    assert "It glances off." in Path(download.value.path()).read_text("utf-8")


def test_tuning_a_rule_and_saving_a_new_one(screen):
    page = screen.page
    screen.go("workbench")
    screen.fill({"Prey speed": "20"})
    screen.sees("70.00%", ".chart")
    screen.fill({"Per 5ft": "lots"})
    screen.sees("must be a whole number", "[id='f-p.per_5ft-error']")
    screen.fill({"Per 5ft": "2"})
    page.get_by_role("radio", name="Make it").check()
    page.get_by_label("Change").select_option("per_5ft")
    screen.sees("Nearest to 75% is per 5ft = 3 (77.25%)")
    page.reload()
    screen.press("See the odds with that value", "link")
    screen.press("Use at my table")
    screen.sees("chase now has per 5ft 3.")
    screen.go("rule?name=chase")
    screen.sees("At your table: per 5ft is 3, not 2")

    screen.press("Try it", "link")
    if not screen.is_site:  # Only the command line can name a Python file.
        with page.expect_navigation():
            page.get_by_label("Rule", exact=True).select_option("long-jump")
        page.get_by_label("Run up").uncheck()
        screen.sees("25.00%", ".chart")

    screen.go("make/dice")
    screen.fill({"Name": "Haggle", "Dice": "2d6+charm"})
    screen.fill({"Usual charm": "1"})
    for place, (totals, result) in enumerate(
        [("6 or less", "Thrown out"), ("8-9", "Full price"), ("10+", "A bargain")]
    ):
        page.get_by_label("Totals").nth(place).fill(totals)
        page.get_by_label("Result").nth(place).fill(result)
    screen.press("Write the rule")
    screen.sees("7", "#fault")
    text = page.get_by_label("The rule")
    text.fill(text.input_value().replace("8-9", "7-9"))
    screen.sees("44.44%", ".chart")
    screen.press("Save")
    screen.press("Tune it", "link")
    page.get_by_role("radio", name="Sweep").check()
    screen.sees("chance that result is A bargain, by charm")
    screen.open("Download")
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert {"charm": 0, "value": 1 / 6, "odds_kind": "exact"} in json.loads(
        Path(download.value.path()).read_text()
    )

    screen.go("studies/surprise")
    screen.fill({"Size": "1"})
    screen.sees("A relaxed party of 1 is surprised 30%")
    screen.go("card")
    screen.sees("3, not 2.", ".paper")


def test_a_name_of_markup_and_quotes_is_plain_text_everywhere(screen):
    page = screen.page
    screen.go("party/sheet")
    screen.fill({"Name": NASTY})
    screen.press("Save")
    screen.go("tables")
    screen.fill({"Or paste a table": f"d2\tOmen\n1\t{NASTY}\n2\tNothing"})
    screen.press("Read the tables")
    screen.press("Save 1 table")
    screen.go("bestiary")
    screen.open("Bring monsters")
    screen.fill(
        {"Or paste stat blocks": f"{NASTY} rat: AC 7 [12], HD 1, Att 1 × bite (1d3), MV 120' (40'), ML 8"}
    )
    screen.press("Read the monsters")
    screen.press("Save 1 monster")
    screen.go("do/save")
    screen.press("Save")
    for path in (
        "",
        "party",
        "journal",
        "journal/correct",
        "journal/overrule",
        "do/heal",
        "bestiary",
        "tables",
        "workbench?rule=omen",
    ):
        screen.go(path)
        assert "<img src=x onerror=alert(1)>" in page.locator("main").text_content(), path
        assert not page.locator("main img").count()
    screen.sees("<img src=x", ".chart")
    screen.go()
    screen.open("O'Hara")
    page.get_by_label(f"Hit points for {NASTY}").fill("1")
    screen.press("Damage")
    screen.sees(f"{NASTY} takes 1")


def test_a_stale_tab_overwrites_nothing(screen):
    stale = Screen(screen.page.context, screen.address)
    stale.go("party/sheet?who=Wren")
    screen.go("party/sheet?who=Wren")
    screen.fill({"Gold": "7"})
    screen.press("Save")
    stale.fill({"Rations": "9"})
    stale.press("Save")
    stale.sees("has changed since this was shown")
    stale.press("Save")
    stale.sees("Rations 9 · Gold 7")
