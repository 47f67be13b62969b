"""A reload and Back find a form as it was left."""

from playwright.sync_api import expect


def test_a_half_typed_sheet_outlasts_a_reload_and_back(screen):
    screen.go("party/sheet")
    screen.fill({"Name": "Ulf", "Level": "3"})
    screen.page.reload()
    expect(screen.page.get_by_label("Name", exact=True)).to_have_value("Ulf")
    screen.press("Bestiary", "link")
    screen.page.go_back()
    expect(screen.page.get_by_label("Level", exact=True)).to_have_value("3")
    screen.press("Party", "link")
    screen.press("Add a character", "link")
    expect(screen.page.get_by_label("Name", exact=True)).to_have_value("")


def test_a_die_that_has_been_played_does_not_come_back(screen):
    die = screen.page.locator(".dock input[inputmode]").first
    die.fill("7")
    screen.page.reload()
    expect(die).to_have_value("7")
    with screen.page.expect_navigation():
        screen.page.locator(".dock .primary").click()
    screen.press("Undo")
    screen.page.reload()
    expect(die).to_have_value("")


def test_back_shows_an_import_that_was_being_read(screen):
    screen.go("tables")
    screen.fill({"Or paste a table": "# Weather\n\n| d2 | Sky |\n|---|---|\n| 1 | Rain |\n| 2 | Sun |"})
    screen.press("Read the tables")
    screen.press("Party", "link")
    screen.page.go_back()
    screen.press("Save 1 table")
    screen.sees("Weather")


def test_typed_dice_and_the_focus_outlast_a_look_at_a_rule(screen):
    screen.go("workbench?dice=3d8")
    for rule in ("oil", ""):
        with screen.page.expect_navigation():
            screen.page.get_by_label("Rule", exact=True).select_option(rule)
        expect(screen.page.get_by_label("Rule", exact=True)).to_be_focused()
    expect(screen.page.get_by_label("Dice", exact=True)).to_have_value("3d8")


def test_the_dice_of_a_turn_wait_while_something_else_is_done(screen):
    die = screen.page.locator(".dock input[inputmode]").first
    die.fill("7")
    screen.go("do/note")
    screen.page.locator("main input:not([type=hidden]), main textarea").first.fill("A draught.")
    screen.press("Note")
    expect(die).to_have_value("7")


def test_the_dice_of_a_turn_come_back_with_it(screen):
    die = screen.page.locator(".dock input[inputmode]").first
    die.fill("7")
    screen.go("do/rest")
    screen.press("Rest")
    screen.press("Undo")
    expect(die).to_have_value("7")


def test_the_dice_of_a_turn_outlast_a_question_that_is_cancelled(screen):
    screen.go("make/edit")
    screen.page.get_by_label("The rule").fill(
        'rule Fork\nwhen a turn passes\nway = choose "up", "down"\nsay "{way}"'
    )
    screen.press("Save")
    screen.go()
    die = screen.page.locator(".dock input[inputmode]").first
    die.fill("7")
    screen.press("Travel")
    screen.press("Cancel", "link")
    expect(die).to_have_value("7")


def test_a_box_that_comes_later_is_filled_again_too(screen):
    screen.go("do/meet")
    screen.fill({"Monsters": "2 moor wolves"})
    die = screen.page.locator("[name='die:Hild']")
    die.fill("15")
    screen.page.reload()
    expect(die).to_have_value("15")


def test_an_import_that_is_being_mended_outlasts_a_reload_and_back(screen):
    screen.go("bestiary")
    screen.open("Bring monsters")
    screen.fill(
        {"Or paste stat blocks": (kobold := "Kobold: AC 7, HD 1/2, #AT 1, D 1-4, MV 60' (20'), ML 6")}
    )
    screen.press("Read the monsters")
    text = screen.page.locator("main textarea").first
    text.evaluate("(area) => area.closest('details')?.setAttribute('open', '')")
    text.fill(f"{kobold}, XP 5")
    screen.page.reload()
    expect(text).to_have_value(f"{kobold}, XP 5")
    screen.press("Party", "link")
    screen.page.go_back()
    expect(text).to_have_value(f"{kobold}, XP 5")


def test_a_die_stays_with_a_character_who_is_renamed(screen):
    screen.page.locator("[name='die:Hild']").fill("7")
    screen.go("party/sheet?who=Hild")
    screen.fill({"Name": "Hilda"})
    screen.press("Save")
    screen.go()
    expect(screen.page.locator("[name='die:Hilda']")).to_have_value("7")
