"""Hit Dice and hit points: what is used, and what is said to be left."""

import pytest
from stat_blocks import ASKED, figure, line, read


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("1/4", "1d2"),
        ("¼", "1d2"),
        ("1-4 hp", "1d4"),
        ("½* (1d4 hit points)", "1d4"),
        ("1 Hit Point", "1"),
        ("9** (+8)", "9d8"),
        ("3-7", ASKED),
        ("1½", ASKED),
        ("2 3", ASKED),
    ],
)
def test_hit_dice(typed, right):
    assert figure(line(hd=typed), "hp") == right


def test_a_bonus_beside_the_hit_dice_goes_with_its_size():
    found = read(line(hd="10 (+9) or 12 (AB +10)")).monsters
    assert [(one.hp, one.attacks[0].bonus) for one in found] == [("10d8", 9), ("12d8", 10)]


@pytest.mark.parametrize(
    ("hd", "right", "is_said"),
    [
        ("6; HP 41", "41", False),
        ("2, hp 9", "9", False),
        ("2, hp 7 ☐☐☐☐☐ ☐☐", "7", False),
        ("12 (50 hp)", "50", False),
        ("4 (hp 26)", "26", False),
        ("2 (9hp)", "2d8", True),
        ("3+1 (14hp)", "3d8+1", True),
        ("2, hp 9/12", "2d8", True),
        ("1, hp 4, 0, 3", "1d8", True),
    ],
)
def test_stated_hit_points_are_used_unless_they_are_the_printed_average(hd, right, is_said):
    (monster,) = read(line(hd=hd)).monsters
    assert (monster.hp, bool(monster.unused)) == (right, is_said)


@pytest.mark.parametrize("hp", ["0", "12 or 20", "1,200"])
def test_doubtful_hit_points_are_asked_about(hp):
    assert figure(line(more=f", hp {hp}"), "hp") == ASKED


@pytest.mark.parametrize("hd", ["3 to 4 (20 hp)", "3 to 4, hp 20"])
def test_one_figure_is_not_the_hit_points_of_every_size(hd):
    assert [(one.hp, len(one.unused)) for one in read(line(hd=hd)).monsters] == [("3d8", 1), ("4d8", 1)]


@pytest.mark.parametrize("hd", ["2 to 3 (9/20hp)", "2 / 3 (9 / 20hp)", "2 (9hp) or 3 (20hp)"])
def test_each_size_takes_its_own_hit_points(hd):
    small, large = read(line(hd=hd)).monsters
    assert (small.hp, large.hp, large.unused) == ("2d8", "20", [])
    assert [note.partition(",")[0] for note in small.unused] == ["Not used: 9hp"]


@pytest.mark.parametrize("hd", ["1, hp 4, 6, 3", "1, hp 4, 6 and 3", "1 (4/6/3 hp)", "1 (hp 4, 6, 3)"])
def test_a_list_of_hit_points_is_kept_beside_the_dice(hd):
    (monster,) = read(line(hd=hd)).monsters
    assert (monster.listed_hp, monster.hp, monster.unused) == ((4, 6, 3), "1d8", [])
