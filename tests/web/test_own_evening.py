"""An evening under plain Basic and five rules in words, on a phone."""

from contextlib import ExitStack, contextmanager, nullcontext
from uuid import uuid4

import pytest
from campaigns import snapshot, who
from screens import HOMES, Screen, opened, with_campaign

from hearthrule import Campaign

DOOR = "rule Force a door\ngiven who = a character\nresult d6 + modifier(who.strength) >= 5\n"
SHIPPED = ["Torches", "Rations", "Splintered shields", "Death and dismemberment"]
HILD = ".creature:has-text('Hild fighter')"


@pytest.fixture(params=HOMES)
def phone(request, browser, demo):
    """Each use starts Hearthrule afresh, on the demo as the last one left it."""
    with ExitStack() as stack:
        context = stack.enter_context(browser.new_context(viewport={"width": 390, "height": 844}))
        site = request.param == "site" and stack.enter_context(opened("site"))
        if site:
            with_campaign(context, site, demo).page.close()

        @contextmanager
        def started():
            with nullcontext(site) if site else opened("server", "--campaign", demo.path) as address:
                screen = Screen(context, address)
                screen.go()
                yield screen
                screen.page.close()

        yield started


@pytest.fixture
def now(tmp_path):
    """The campaign as the page has stored it."""
    with ExitStack() as stack:

        def copy(screen):
            data = screen.page.evaluate(
                "async () => [...await (await fetch('/campaign/campaign.hearthrule')).bytes()]"
            )
            (file := tmp_path / uuid4().hex).write_bytes(bytes(data))
            return stack.enter_context(Campaign(file))

        yield copy


def ogre_hits_hild_for_3(screen):
    screen.go("do/foes-attack?who=Bridge+ogre&at=Hild")
    screen.page.locator("[name='die:Bridge ogre']").fill("19")
    screen.page.locator("[name='die:Bridge ogre damage']").fill("3")
    screen.press("Foes attack")


def test_from_the_choice_of_rules_to_a_restart_and_back_to_the_start(phone, now, demo):
    start, written = snapshot(demo), len(demo.journal(100))
    with phone() as screen:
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
        screen.go(f"do/damage?who=Hild&amount={who(now(screen), 'Hild').hp - 1}")
        screen.press("Damage")
        armour = who(now(screen), "Hild").ac
        ogre_hits_hild_for_3(screen)
        screen.sees("Nothing is saved until you choose.")

    # Hearthrule has stopped in the middle of the decision, so the blow has not been struck.
    with phone() as screen:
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
        # Either lames her. A ruling must differ from what was rolled.
        ruled = "5" if screen.page.get_by_label("Roll", exact=True).input_value() == "6" else "6"
        screen.fill({"Roll": ruled, "Why": "She rolled it herself."})
        screen.press("Overrule")
        screen.sees("0/26", HILD)
        screen.sees("lame", HILD)

        screen.go("do/end")
        screen.press("End")
        rations = who(now(screen), "Wren").rations
        screen.go("do/rest")
        screen.press("Rest")
        assert who(now(screen), "Wren").rations == rations - 1

        for _ in range(len(now(screen).journal(100)) - written):
            screen.press("Undo")
        screen.sees("26/26", HILD)
        assert not screen.page.locator(".counters").count()
        assert snapshot(now(screen)) == start
