"""A dungeon turn in a real browser."""

TABLES = """# Wandering monsters
| d4 | Result |
|-|-|
| 1 | 2d6 wolves |
| 2 | Goblins |
| 3 | Roll twice, ignoring this result |
| 4 | Roll on the Loot table |
"""


def bring(screen, text):
    screen.go("tables")
    screen.page.locator("textarea").fill(text)
    screen.press("Read the tables")
    screen.press("Save 1 table")


def roll(screen, faces):
    screen.go("do/roll?what=Wandering+monsters")
    screen.fill({"Wandering monsters": faces})
    screen.press("Roll")


def test_a_dungeon_turn_needs_no_paper(screen):
    bring(screen, TABLES)
    screen.sees("there is no table 'Loot'", ".listed .error")
    bring(screen, "Loot\nd2\n1 25%: an ogre\n2 1d6 x 100 gp")
    assert not screen.page.locator(".listed .error").count()

    screen.go("party/sheet")
    screen.fill({"Name": "Nob", "Level": "0"})
    screen.press("Save")

    roll(screen, "2")
    screen.press("Meet Cellar goblin (how many?)", "link")
    screen.press("Meet")
    screen.sees("Say how many")
    roll(screen, "3 1 3 4 4 2 5")
    screen.sees("Wandering monsters: 7 wolves; 500 gp", ".last")
    screen.press("Meet 7 \u00d7 Moor wolf")
    screen.sees("7 \u00d7 Moor wolf.", ".last")

    screen.go("do/award")
    screen.fill({"Gold": "2d6x100"})
    screen.fill({"gold": "9"})
    screen.press("Award")
    screen.sees("Nob 100. 900 gold is shared. Half a share for Nob.", ".last")
