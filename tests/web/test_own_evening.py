"""An evening under plain Basic and five rules in words, on a phone."""

from contextlib import contextmanager

from campaigns import snapshot, who
from screens import Screen
from serving import served

DOOR = "rule Force a door\ngiven who = a character\nresult d6 + modifier(who.strength) >= 5\n"
SHIPPED = ["Torches", "Rations", "Splintered shields", "Death and dismemberment"]
HILD = ".creature:has-text('Hild fighter')"


@contextmanager
def phone(browser, file):
    with (
        served("--campaign", file) as (address, _),
        browser.new_context(viewport={"width": 390, "height": 844}) as context,
    ):
        screen = Screen(context, address)
        screen.go()
        yield screen


def ogre_hits_hild_for_3(screen):
    screen.go("do/foes-attack?who=Bridge+ogre&at=Hild")
    screen.page.locator("[name='die:Bridge ogre']").fill("19")
    screen.page.locator("[name='die:Bridge ogre damage']").fill("3")
    screen.press("Foes attack")


def test_from_the_choice_of_rules_to_a_restart_and_back_to_the_start(browser, demo):
    start, written = snapshot(demo), len(demo.journal(100))
    with phone(browser, demo.path) as screen:
        screen.go("house")
        screen.press("Plain Basic")
        for name in SHIPPED:
            screen.press(name, "switch")
        screen.go("make/edit")
        screen.fill({"The rule": DOOR})
        screen.press("Save")
        screen.sees("Saved the rule Force a door.")

        screen.go()
        screen.sees("Torch 6", ".counters")
        screen.press("Travel 1 turn")
        screen.sees("Torch 5", ".counters")
        screen.press("Force a door", "link")
        screen.page.locator(".dice input").first.fill("6")
        screen.press("Force a door")
        screen.sees("Hild", ".last")

        screen.go("do/meet")
        screen.fill({"Monsters": "bridge ogre"})
        screen.press("Meet")
        demo.play("damage", who="Hild", amount=who(demo, "Hild").hp - 1)
        armour = who(demo, "Hild").ac
        ogre_hits_hild_for_3(screen)
        screen.sees("Nothing is saved until you choose.")

    # The server has stopped in the middle of the decision, so the blow has not been struck.
    with phone(browser, demo.path) as screen:
        screen.sees("Torch 5", ".counters")
        screen.sees("1/26", HILD)
        ogre_hits_hild_for_3(screen)
        screen.press("Splinter it")
        screen.sees("Hild's shield is in pieces.")
        screen.sees("1/26", HILD)
        screen.sees(f"AC {armour - 1}", HILD)

        ogre_hits_hild_for_3(screen)
        screen.press("Overrule", "link")
        screen.press("Hild injury", "link")
        screen.fill({"Roll": "6", "Why": "She rolled it herself."})
        screen.press("Overrule")
        screen.sees("0/26", HILD)
        screen.sees("lame", HILD)

        screen.go("do/end")
        screen.press("End")
        rations = who(demo, "Wren").rations
        screen.go("do/rest")
        screen.press("Rest")
        assert who(demo, "Wren").rations == rations - 1

        for _ in range(len(demo.journal(100)) - written):
            screen.press("Undo")
        screen.sees("26/26", HILD)
        assert not screen.page.locator(".counters").count()
    assert snapshot(demo) == start
