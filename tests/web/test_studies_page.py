from playwright.sync_api import expect


def test_a_verdict_follows_its_assumptions_and_one_tap_puts_it_in_play(screen):
    screen.go("studies/surprise?p.fights=50")
    screen.sees("up to 4, and keep the best", ".verdict")
    screen.sees("Your party, rested: Hild")
    screen.fill({"Group": "2"})
    screen.sees("It changes: group rolls to 2.", ".verdict")
    screen.press("Use at my table")
    screen.sees("Your table plays this way", ".verdict")
    expect(screen.page.get_by_role("button", name="Use at my table")).to_have_count(0)

    screen.go("do/meet?monsters=5+cellar+goblins")
    screen.press("Meet")
    screen.sees("Cellar goblin: 2d20kh1")


def test_one_tap_mends_the_fighters_table_and_undo_takes_it_back(screen):
    address = "studies/iron-heroes?p.fights=0&p.levels=4&p.duels=no"
    screen.go("party")
    screen.sees("Attack 2 × +6")
    screen.go(address)
    screen.press("Use at my table")
    screen.sees("Keep the multiple at level 4", ".verdict")
    screen.go("party")
    expect(screen.page.locator("main")).not_to_contain_text("Attack 2 × +6")
    screen.press("Undo")
    screen.go(address)
    screen.sees("Cut the multiple at level 4", ".verdict")
