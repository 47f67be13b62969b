"""One function in one file is a whole action."""

import sys
from fractions import Fraction

import pytest
from campaigns import who
from pages import send, visiting

from hearthrule.campaign import actions as package

SOURCE = '''
from hearthrule.campaign.actions.fields import Member
from hearthrule.campaign.actions.offering import action, characters_only


@action("On the way", card=characters_only)
def forage(play, who: Member, hours: int = 1) -> str:
    """Look for food."""
    one = play.character(who)
    one.rations += (found := play.total(f"{hours}d4", one.name, "food"))
    return f"{one.name} finds {found}."
'''


@pytest.fixture(autouse=True)
def new_file(tmp_path, monkeypatch):
    (folder := tmp_path / "actions").mkdir()
    (folder / "foraging.py").write_text(SOURCE)
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    package.actions.cache_clear()
    yield
    package.actions.cache_clear()
    del sys.modules[f"{package.__name__}.foraging"], package.foraging


@pytest.fixture
def client(demo):
    with visiting(demo.path) as client:
        yield client


def test_it_is_in_the_library(demo):
    assert [one.chance for one in demo.preview("forage", who="Wren").roll_odds] == [Fraction(1, 4)] * 4
    assert demo.play("forage", who="Wren", faces=[3]).summary == "Wren finds 3."
    assert who(demo, "Wren").rations == 7


def test_it_is_a_command(run):
    run("campaign demo")
    assert "Look for food." in run("play --help").stdout
    assert "Wren finds 5." in run("play forage Wren --hours 2 --faces 2,3").stdout


def test_it_is_on_the_page(client, demo):
    demo.play("meet", monsters="moor wolf")
    screen = client.get("/").text
    assert 'href="/do/forage"' in screen.partition("<h2>On the way</h2>")[2].partition("<h2>")[0]
    assert 'href="/do/forage?who=Wren"' in screen
    assert "/do/forage?who=Moor" not in screen
    form = client.get("/do/forage?who=Wren").text
    assert all(f'name="{name}"' in form for name in ("who", "hours", "die:Wren food"))
    send(client, "/do/forage", who="Wren", **{"die:Wren food": "4"})
    assert who(demo, "Wren").rations == 8
