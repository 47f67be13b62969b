"""A fix is offered only where it does what the writer meant. Otherwise the error says what to write."""

from fractions import Fraction

import pytest

from hearthrule import odds, read_rule, roll
from hearthrule.errors import LineError
from hearthrule.words.editing import fixes
from hearthrule.words.standins import STAND_INS, Vacancy
from hearthrule.words.syntax import Instead, Line

HIT, FALLEN, MORALE = "when a character is hit; ", "instead of grievous-injury; ", "instead of morale; "


def text_of(body):
    return "rule It\n" + body.replace("; ", "\n")


def error_in(body):
    with pytest.raises(LineError) as caught:
        read_rule(text_of(body))
    return caught.value


def tapped(body):
    """After the first fix is taken for as long as there is an error."""
    text = text_of(body)
    for _ in range(12):
        try:
            read_rule(text)
        except LineError as error:
            assert fixes(text, error), f"{text}\n{error}"
            text = fixes(text, error)[0].text
        else:
            return text.removeprefix("rule It\n").replace("\n", "; ")
    pytest.fail(text)


@pytest.mark.parametrize(
    "opening", ["", "if damage > 5: ", "if d2 = 1: nothing; otherwise: ", "on d2:;   1-2: "]
)
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("take 2 from who.hp", "hurt who by 2"),
        ("take 2 from who.hp # from: me", "hurt who by 2 # from: me"),
        ("add d4 + 1 to attacker.hp", "heal attacker by d4 + 1"),
        ("who.hp = who.hp - 2", "hurt who by 2"),
        ("who.hp -= 2", "hurt who by 2"),
        ("who.hp = 0", "hurt who by who.hp"),
        ("who.dead = yes", "kill who"),
        ("increase damage by 2", "add 2 to damage"),
        ("damage += 2", "add 2 to damage"),
        ("set damage to 0", "damage = 0"),
        ("hurt the attacker for 1d4", "hurt attacker by 1d4"),
        ("attacker takes 1d4 damage", "hurt attacker by 1d4"),
        ("deal 2 damage to the monster", "hurt attacker by 2"),
        ("the character regains 1 hp", "heal who by 1"),
        ("double the damage", "damage = damage * 2"),
        ("they take half damage", "damage = damage // 2"),
        ("he is dead", "kill who"),
    ],
)
def test_a_statement_is_mended_alike_wherever_it_stands(opening, typed, meant):
    assert tapped(HIT + opening + typed) == HIT + opening + meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            FALLEN + "if d6 <= 5: they die; otherwise: they survive",
            FALLEN + "if d6 <= 5: kill who; otherwise: nothing",
        ),
        (
            FALLEN + 'if d6 <= 5: result "they die"; otherwise: result "scar"',
            FALLEN + 'if d6 <= 5:;   kill who;   result "they die"; otherwise: result "scar"',
        ),
        (FALLEN + 'result "Killed"', FALLEN + 'kill who; result "Killed"'),
        (
            MORALE + 'if 2d6 > score: result "they flee"; otherwise they hold',
            MORALE + "given score = 7; if 2d6 > score: result no; otherwise: result yes",
        ),
        ("if d2 = 1: result 1; otherwise they hold", 'if d2 = 1: result 1; otherwise: result "they hold"'),
        ("if d2 = 1: he is dead; result 1", 'if d2 = 1: result "he is dead"; result 1'),
        (HIT + "if damage = 5;   kill who", HIT + "if damage = 5:;   kill who"),
        (HIT + "if d2 = 1: nothing; otherwise damage = 3", HIT + "if d2 = 1: nothing; otherwise: damage = 3"),
        ("r = 2d6; if 7-9: result 1; result 2", "r = 2d6; if r >= 7 and r <= 9: result 1; result 2"),
        (
            "r = 2d6; if not 7-9: result 1; result 2",
            "r = 2d6; if not (r >= 7 and r <= 9): result 1; result 2",
        ),
        (
            "r = 2d6; if 6 or less: result 0; otherwise if 7 to 9: result 1; result 2",
            "r = 2d6; if r <= 6: result 0; otherwise if r >= 7 and r <= 9: result 1; result 2",
        ),
        (
            HIT + "roll a d6; if it is a 6, double the damage",
            HIT + "total = d6; if total = 6: damage = damage * 2",
        ),
        (
            "if d20 is between 10 and 18: result 1; if d20 is 19 or 20: result 2; result 0",
            "rolled = d20; if rolled >= 10 and rolled <= 18: result 1; if rolled = 19 or rolled = 20: result 2; result 0",
        ),
        (
            "if d20 is 2 to 5: result 1; otherwise if d20 is 6 to 9: result 2; result 0",
            "rolled = d20; if rolled >= 2 and rolled <= 5: result 1; otherwise if rolled >= 6 and rolled <= 9: result 2; "
            "result 0",
        ),
        ("instead of death; kill who", FALLEN + "kill who"),
        (HIT + "if damage = 1 or above 4: kill who", HIT + "if damage = 1 or damage > 4: kill who"),
        ("instead of drain; kill who", "instead of energy-drain; kill who"),
        ('instead of running; result "clean"', 'instead of flee; result "clean"'),
        ('instead of escape; result "clean"', 'instead of flee; result "clean"'),
    ],
)
def test_the_fixes_end_at_what_was_meant(typed, meant):
    assert tapped(typed) == meant


@pytest.mark.parametrize("opening", ["on 2d6 + spent:", "roll 2d6 + spent", "Roll 2d6 + spent:"])
@pytest.mark.parametrize("margin", ["", "  "])
def test_rows_come_to_stand_under_on(opening, margin):
    rows = "".join(
        f"; {margin}{row}" for row in ("6 or less: they flee", "7-9:", "  result 1", "10+: result 2")
    )
    assert tapped(f"given spent = 1; {opening}{rows}") == (
        'given spent = 1; on 2d6 + spent:;   6 or less: result "they flee";   7-9:;     result 1;   10+: result 2'
    )


@pytest.mark.parametrize(
    ("test", "chance"),
    [
        *(
            (f"d20 {mark} 15 or {word}", "6/20")
            for mark in ("is", "=", ">=")
            for word in ("better", "above", "up")
        ),
        *(
            (f"d20 {mark} 5 or {word}", "5/20")
            for mark in ("is", "=", "<=")
            for word in ("worse", "under", "fewer")
        ),
        ("d20 is 15 and over", "6/20"),
        ("a 2-in-6 chance", "2/6"),
        ("there is a 30% chance", "3/10"),
    ],
)
@pytest.mark.parametrize("colon", [": ", ";   "])
def test_a_test_keeps_its_chance(test, chance, colon):
    assert odds(read_rule(text_of(tapped(f"if {test}{colon}result yes; result no"))))[True] == Fraction(
        chance
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (HIT + "if d6 = 6: the sword breaks", "hurt who by d6"),
        (HIT + "if d6 = 6: the sword is broken", "hurt who by d6"),
        (HIT + "the sword is broken", "hurt who by d6"),
        (HIT + "if d6 = 6: the dog dies", "kill who"),
        ("given who = a character; if d6 = 6: they drop their torch", "kill who"),
        (HIT + "who.hp = 5", "hurt, heal and kill"),
        (HIT + "who.dead = no", "hurt, heal and kill"),
        (HIT + "who.hp = who.hp - 2 + 1", "hurt, heal and kill"),
        (HIT + 'result "double the damage"', "changes nothing in play"),
        (FALLEN + 'result if(d6 = 1, "dead", "scar")', "nobody would die"),
        (MORALE + 'result "they dither"', "Write result yes if they hold"),
        ("if d20 = 15 or nicer: result 1; result 2", "whole test"),
        ("if d20 < 15 or better: result 1; result 2", ">="),
        ("if d2 = 1: nothing; otherwise: kill who", "given who"),
    ],
)
def test_with_no_sure_fix_the_error_says_what_to_write(body, words):
    error = error_in(body)
    assert words in error.problem
    assert not fixes(text_of(body), error)


@pytest.mark.parametrize(
    "body",
    [
        FALLEN + 'result "left for dead"',
        FALLEN + 'result "dead arm"',
        FALLEN + 'result injury: "dead", kills: yes',
        HIT + 'damage = damage * 2; result "doubled"',
        HIT + 'say "Ouch."; result 1',
    ],
)
def test_a_result_that_misleads_nobody_is_let_be(body):
    assert tapped(body) == body


@pytest.mark.parametrize("name", STAND_INS)
def test_each_usual_value_on_offer_is_one_that_play_could_hand_over(name):
    vacancy = Vacancy(Instead(Line(1, ""), name))
    for key, theirs in vacancy.theirs.items():
        if value := vacancy.usual_value(key):
            given = read_rule(text_of(f"given {key} = {value}; result 1")).taken[0]
            assert theirs.read(given.default) is not None


def test_a_row_may_say_or_better():
    rule = read_rule(text_of("on d6:;  4 or worse: result no;  5 or better: result yes"))
    assert odds(rule)[True] == Fraction(1, 3)


def test_a_settled_test_reads_yes_and_a_test_with_no_die_is_not_told():
    rule = read_rule(
        text_of("given hurt_by = 5; given need = 5; if hurt_by >= 5 and d6 >= need: result 1; result 0")
    )
    (step,) = roll(rule, faces=[4]).steps
    assert (step.expression, step.verdict) == ("yes and d6 >= 5 need", "no")
    assert step.expression[slice(*step.terms[0].span)] == "d6"
    assert not roll(rule, hurt_by=1, seed=1).steps


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("when a player is hit", ["when a character is hit"]),
        ("when the monster gets hit", ["when a foe is hit"]),
        ("when someone is hit", ["when a character is hit", "when a foe is hit"]),
        ("when a monster drops", []),
    ],
)
def test_no_event_is_offered_for_the_other_side(line, meant):
    with pytest.raises(LineError) as refusal:
        read_rule(f'rule Soak\n{line}\nsay "Ow."')
    offered = [offer for offer, _ in refusal.value.offers]
    assert offered == meant if meant else "when a character drops" not in offered


DROPS, WHO = "when a character drops; ", "given who = a character; "
ROWS = ";   6 or less: result 1;   7+: result 2"
EVERYDAY = {
    "on 2d6 plus 1" + ROWS: "on 2d6 + 1:" + ROWS,
    "roll 2d6 plus 1" + ROWS: "on 2d6 + 1:" + ROWS,
    "roll a d6; roll a d8; result total": "total = d6; total2 = d8; result total",
    "if d6 is 6 then they die": 'if d6 = 6: result "they die"; result "nothing"',
    DROPS + "if d6 is 6 then they die": DROPS + "if d6 = 6: kill who",
    DROPS + "roll a d6; 5 or 6: they heal 1d4": DROPS
    + "on d6:;   5 or 6: heal who by 1d4;   otherwise: nothing",
    DROPS + "roll a d6; on a 6 they heal 1d4": DROPS + "total = d6; if total = 6: heal who by 1d4",
    DROPS + "Roll 1d6. On a 1-2, they die.": DROPS + "if 1d6 <= 2: kill who",
    DROPS + "dead = yes": DROPS + "kill who",
    "result 3d6 drop highest is at most 7": "result 3d6dh <= 7",
    "result best 3 of 4d6": "result 4d6kh3",
    "result half of 2d6": "result 2d6 / 2",
    "result the higher of d6 and d8": "result max(d6, d8)",
    "result roll two d6": "result roll 2d6",
    "result d6 - 1, minimum 1": "result max(d6 - 1, 1)",
    "result d6 + 1 is even": "result (d6 + 1) % 2 = 0",
    "result d6 is no more than 3": "result d6 <= 3",
    "result 2d6 is doubles": "result matches(2d6) >= 2",
    "if d6 is 6 then result 1 else result 2": "if d6 = 6: result 1; otherwise: result 2",
    'if d6 is 6 then say "it is over" # is it?': 'if d6 = 6: say "it is over" # is it?',
    "if d6 > 3 # go on;   say 1": "if d6 > 3: # go on;   say 1",
    "on d2:;   1. Goblins;   2 - 2d4 orcs": 'on d2:;   1: result "Goblins";   2: result "2d4 orcs"',
    "on d2:;   1: 2d6 gp;   2: 3d6 sp": 'on d2:;   1: result "2d6 gp";   2: result "3d6 sp"',
    "roll d20; if the roll is a natural 20, result 1; result 0": "roll = d20; if roll = 20: result 1; result 0",
    WHO + "result d20 + STR mod >= 15": WHO + "result d20 + modifier(who.strength) >= 15",
    WHO + "hurt who by half their hp": WHO + "hurt who by who.hp / 2",
    WHO + "hp = hp - 1": WHO + "hurt who by 1",
    WHO + "give who poisoned": WHO + 'give who "poisoned"',
    WHO + "gold = d6 times 10; if d6 is 1 then add gold to who.gold": (
        WHO + "gold = d6 * 10; if d6 = 1: add gold to who.gold"
    ),
    "when the party rests; everyone heals 1d3 hp": "when the party rests; for each one in party: heal one by 1d3",
    "when a character hits; add 1d6 damage": "when a foe is hit; add 1d6 to damage",
    "when a character is hit: damage = 0": HIT + "damage = 0",
    "counter torch = 6 for the party; torch = torch - 1": (
        "counter torch = 6 for the party; party.torch = party.torch - 1"
    ),
}
UNSURE = {
    DROPS + "on a 6 they die": "not by what they show",
    "a = d6; b = d6; on a 6: result 1": "not by what they show",
    "given str = 9; roll d20 under str": "if d6 = 6:",
    "roll = d20; result roll beats 12": "'beats 12'",
    "roll = d20 + 5; result roll is a natural 20": "'a natural'",
    "result d6 plus 1 times 10": "'times'",
    "result d6 + 10%": "stops too soon",
    "result 4d6 reroll 1s": "'reroll'",
    "given level = 1; result level per 2": "'level per'",
    "result 3d6 drop highest is about 7": "'about 7'",
    "on d2:;   1: reroll;   2: result 2": "cannot tell",
    "when a character dies; say 1": "cannot wait",
    "when a character misses; say 1": "cannot wait",
    DROPS + "hp = 1": "only a name in this rule",
    DROPS + "set hp to 1": "only a name in this rule",
}


@pytest.mark.parametrize("typed", EVERYDAY)
def test_everyday_phrasing_comes_to_what_was_meant(typed):
    assert tapped(typed) == EVERYDAY[typed]


@pytest.mark.parametrize("typed", UNSURE)
def test_what_may_mean_two_things_gets_no_fix(typed):
    error = error_in(typed)
    assert UNSURE[typed] in error.problem
    assert not fixes(text_of(typed), error)


@pytest.mark.parametrize("below", ["", "; a line that is no line"])
@pytest.mark.parametrize(
    "typed",
    [
        "result d20 <= strength",
        "result d20 + skill + luck",
        "result a d6",
        "if 3d6<=12 then result dead",
        WHO + "cure who of poison",
        WHO + "hurt who by level plus bonus",
    ],
)
def test_every_offer_leaves_a_line_that_reads_and_checks(typed, below):
    text = text_of(typed + below)
    with pytest.raises(LineError) as caught:
        read_rule(text)
    for fix in fixes(text, caught.value):
        try:
            read_rule(fix.text.removesuffix(below.replace("; ", "\n")))
        except LineError as error:
            assert "no result" in error.problem


def test_healing_is_told_by_its_amount_when_nobody_is_hurt():
    rule = read_rule(text_of(WHO + "heal who by d4 + 1"))
    assert dict(odds(rule).items()) == {
        f"The character would heal {n}, if hurt.": Fraction(1, 4) for n in range(2, 6)
    }


@pytest.mark.parametrize("face", [1, 6])
def test_a_bare_number_after_a_roll_is_one_of_its_faces(face):
    assert odds(read_rule(text_of(tapped(f"roll a d6; if {face} then result yes; result no"))))[
        True
    ] == Fraction(1, 6)
    assert not error_in(f"if {face}: result yes; result no").offers


def test_what_the_party_gains_is_said_to_be_for_each():
    assert "whole amount for each" in error_in("when a fight ends; the party gains 100 gold").problem


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("After a fight; pass 1 turn", "when a fight ends; pass 1 turn"),
        ("given skill = 25%; result skill", "given skill = 25; result skill"),
    ],
)
def test_an_opening_line_is_mended(typed, meant):
    assert tapped(typed) == meant


def test_a_title_becomes_the_name():
    with pytest.raises(LineError) as caught:
        read_rule("Carousing\nresult d6")
    assert caught.value.offers[0][0] == "rule Carousing"


@pytest.mark.parametrize(
    ("rows", "dies"),
    [
        ("roll 2d6; on 10+ they heal 4; on 7-9 they heal 1; otherwise they die", Fraction(15, 36)),
        (
            "roll a d6; on a 1 they heal 1; on a 3 they heal 2; on a 6 they heal 4; otherwise they die",
            Fraction(1, 2),
        ),
        (
            "die = d6; if die = 1: heal who by 1; if die = 6: heal who by 4; otherwise: kill who",
            Fraction(2, 3),
        ),
        ("roll a d6; if it is 1 they die", Fraction(1, 6)),
        ("roll a d6; if 1 or 2 then they die", Fraction(1, 3)),
        ("roll a d6; on 5+ they heal 1; on 3+ they die", Fraction(1, 3)),
        ("there is a 2 in 6 chance they die; otherwise they heal 1", Fraction(1, 3)),
    ],
)
def test_rows_that_become_tests_stay_one_choice(rows, dies):
    found = odds(read_rule(text_of(tapped(f"When a character drops to 0 hp, {rows}"))))
    assert found.chance(lambda told: "dies" in told) == dies


def test_tests_that_can_both_pass_need_no_otherwise_between():
    body = "die = d20; hurt_by = 0; if die = 20: add 1 to hurt_by; if die >= 11: add 1 to hurt_by; otherwise: nothing"
    assert odds(read_rule(text_of(f"{body}; result hurt_by"))).mean == Fraction(11, 20)


@pytest.mark.parametrize("die", ["d6", "the d6"])
def test_a_die_that_was_rolled_is_the_one_that_is_tested(die):
    mended = tapped(f'roll a d6; if {die} is over 4 result "win"; otherwise result "lose"')
    assert mended == 'total = d6; if total > 4: result "win"; otherwise: result "lose"'


def test_nobody_is_made_to_lose_more_than_they_have():
    mended = tapped("when a character drops; they lose 100 gold")
    assert mended == "when a character drops; take min(100, who.gold) from who.gold"


def test_no_fix_makes_a_rule_call_itself():
    with pytest.raises(LineError) as caught:
        read_rule(text := "rule Luck\nroll luck d6\nresult total")
    assert not [one for one in fixes(text, caught.value) if "luck()" in one.text]


@pytest.mark.parametrize(
    ("first", "then"), [(">= 10", "20"), ("<= 6", "2"), ("= 1 or total = 2", "2"), (">= 7", "10+")]
)
def test_no_fix_makes_a_row_that_is_never_reached(first, then):
    body = f"total = d20; if total {first}: result 1; on a {then} result 2"
    assert not fixes(text_of(body), error_in(body))


def test_a_narrow_row_may_come_before_a_wide_one():
    mended = tapped("roll d20; on a 20 result 2; on a 10+ result 1; result 0")
    assert odds(read_rule(text_of(mended))).mean == Fraction(12, 20)


def test_a_minus_after_a_face_is_or_less():
    mended = tapped("roll 2d6; on 7-9 result 1; on 10+ result 2; on 6- result 0; result 9")
    assert [chance * 36 for _, chance in odds(read_rule(text_of(mended))).items()] == [15, 15, 6]
