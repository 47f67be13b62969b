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
    for _ in range(8):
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
