import pytest

from hearthrule import FaceError, replay, roll


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("4d6kh3", [1, 6, 3, 4], 13),
        ("d%", ["00"], 100),
        ("4dF", "−1, 0, +1, 1", 1),
        ("2d6ro1", [1, 4, 1], 5),
        ("2d6rr1", [1, 4, 1, 2], 6),
        ("2d6!!kh1", [6, 3, 4], 10),
        ("d6!p", [6, 6, 2], 12),
        ("(d4)d6", [2, 5, 6], 11),
        ("if(d20 >= 11, d8, 0)", [3], 0),
        ("d6!!max8", [6, 5], 8),
    ],
)
def test_entered_faces(text, faces, total):
    assert replay(text, faces).outcome == total


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [
        ("d6+d8[fire]", [3, 9], "The d8 for fire has no face 9. Its faces are 1 to 8"),
        ("d6", [3, 4], "1 face too many. The last die was d6"),
        ("d6", ["x"], "no face 'x'"),
        ("d6", [True], "no face True"),
        ("d20", ["00"], "no face 0"),
        ("d{2,4}", [3], "Its faces are 2 and 4"),
        ("5", [1], "uses no dice"),
        ("d6", 3, "a list"),
    ],
)
def test_a_wrong_face_names_the_die(text, faces, words):
    with pytest.raises(FaceError, match=words):
        roll(text, faces=faces)


def test_blank_and_missing_faces_are_rolled_and_marked():
    result = roll("4d6", faces=[2, None, 5], seed=1)
    assert [die.entered for die in result.steps[0].dice] == [True, False, True, False]
    assert (result.faces[0], result.faces[2], result.outcome) == (2, 5, sum(result.faces))
    assert str(result).count("rolled for you") == 2


def test_replay_never_rolls():
    with pytest.raises(FaceError, match="no face for die 2"):
        replay("2d6", [3])


def test_each_die_is_asked_for_by_label():
    asked, answers = [], iter([6, 2, 3, 4])

    def ask(request):
        asked.append(str(request))
        return next(answers)

    assert roll("2d6![fire] + d4", ask=ask).outcome == 15
    assert asked == ["fire: d6 1 of 2", "fire: d6 2 of 2", "fire, explosion: d6", "d4"]


def test_a_seed_repeats_and_faces_replay():
    first = roll("10d6!+d20", seed=7)
    assert roll("10d6!+d20", seed=7).faces == first.faces != roll("10d6!+d20", seed=8).faces
    assert replay("10d6!+d20", first.faces).outcome == first.outcome


@pytest.mark.parametrize(
    ("text", "faces", "told"),
    [
        ("4d6kh3+2", [1, 6, 3, 4], "4d6kh3 (1 dropped, 6, 3, 4) + 2 = 15"),
        ("d20ro1min10", [1, 5], "d20ro1min10 (1 rerolled, 5 as 10) = 10"),
        ("{d8, 2d4}kh1", [3, 2, 4], "{d8 (3 dropped), 2d4 (2, 4)}kh1 = 6"),
        ("pool(d8, 2d4)kh2", [3, 2, 4], "pool(d8 (3), 2d4 (2 dropped, 4))kh2 = 7"),
        ("d6![fire] >= 7", [6, 2], "d6![fire] (6!, 2) >= 7: yes"),
    ],
)
def test_the_account_shows_every_die(text, faces, told):
    assert str(roll(text, faces=faces)) == told
