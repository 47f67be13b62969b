"""Narrow boxes still tell creatures apart."""

from types import SimpleNamespace

import pytest

from hearthrule.web.short_names import short_names, target_names


def sides(party=(), foes=()):
    party, foes = ([SimpleNamespace(name=name) for name in side] for side in (party, foes))
    return SimpleNamespace(party=party, foes=foes)


@pytest.mark.parametrize(
    "names",
    [
        {
            "Sir Bors of the Western Marches": "Western Marches",
            "Sir Bors of the East": "East",
            "Sir Kay": "Sir Kay",
        },
        {"Hireling 1": "Hireling 1", "Hireling 2": "Hireling 2"},
        {"Brother Tom": "Brother Tom", "Brother Ash": "Ash", "Tom": "Tom"},
        {"Anna Lee": "Anna Lee", "Anna": "Anna", "Annabel Lee": "Annabel Lee"},
    ],
)
def test_characters_who_begin_alike_show_where_they_differ(names):
    assert short_names(sides(party=names)) == names


@pytest.mark.parametrize(
    ("is_narrow", "shown"),
    [(True, ["#1 skeleton", "#2 skeleton", "ogre"]), (False, ["skele. 1", "skele. 2", "ogre"])],
)
def test_a_target_keeps_its_number_in_sight(is_narrow, shown):
    foes = "Old skeleton 1", "Old skeleton 2", "Bridge ogre"
    assert list(target_names(sides(foes=foes), is_narrow).values()) == shown
