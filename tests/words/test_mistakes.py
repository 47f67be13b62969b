import pytest

from hearthrule import odds, read_rule, roll
from hearthrule.engine.solve.exact import Exact
from hearthrule.errors import LineError


def error_in(body, work=lambda rule: None):
    with pytest.raises(LineError) as caught:
        work(read_rule("rule It\n" + body.replace("; ", "\n")))
    return caught.value


@pytest.mark.parametrize(
    ("body", "line", "fix"),
    [
        ("if d6 > 3;   result 1; result 2", 2, "if d6 > 3:"),
        ("if d6 > 3 then result 1; result 2", 2, "if d6 > 3: result 1"),
        ("if d6 > 3 result 1; result 2", 2, "if d6 > 3: result 1"),
        ("x = d6; if x is 3: result 1; result 2", 3, "if x = 3: result 1"),
        ("x = d6; if x is 3 or more: result 1; result 2", 3, "if x >= 3: result 1"),
        ("if d6 => 3: result 1; result 2", 2, "if d6 >= 3: result 1"),
        ("is_dead = yes; if is dead: result 1; result 2", 3, "if is_dead: result 1"),
        ("result 3d6 keep highest 2", 2, "result 3d6kh2"),
        ("x = 4d6, dropping the lowest 1; result x", 2, "x = 4d6dl1"),
        ("x = d6 exploding; result x", 2, "x = d6!"),
        ("x = d20 with advantage; result x", 2, "x = d20 adv"),
        ("if d6 > 3: do nothing; result 1", 2, "if d6 > 3: nothing"),
        ("x = d6; if x is even: result 1; result 2", 3, "if x % 2 = 0: result 1"),
        ("x = d6; add 1 to x, at most 3; result x", 3, "x = min(x + 1, 3)"),
        ("on d2:;   1: arrested;   2: result 2", 3, '1: result "arrested"'),
        ("if d2 = 1: result friend for life; result 2", 2, 'if d2 = 1: result "friend for life"'),
        ("if d6 > 3: result 1; elif d6 > 3: result 2; result 3", 3, "otherwise if d6 > 3: result 2"),
        ("x = 1; x += d6; result x", 3, "add d6 to x"),
        ("x = 1; subtract 1 from x; result x", 3, "take 1 from x"),
        ("return 3", 2, "result 3"),
        ("reslut 3", 2, "result 3"),
        ("result = 3", 2, "result 3"),
        ("result hit", 2, 'result "hit"'),
        ("result near miss", 2, 'result "near miss"'),
        ('result "hit', 2, 'result "hit"'),
        ("result true", 2, "result yes"),
        ("given attack bonus = 2; result 1", 2, "given attack_bonus = 2"),
        ("given bonus = 2; result d20 + bonsu", 3, "result d20 + bonus"),
        ("result d20 + skill", 2, "given skill = 0\nresult d20 + skill"),
        ("given sword = d8; result sword + 1", 3, "result roll sword + 1"),
        ("given n = 2; result n d6", 3, "result (n)d6"),
        ("given mood = calm; result 1", 2, 'given mood = "calm"'),
        ("d1 = d6; result 1", 2, "die1 = d6"),
        ("repeat 3:;   x = d6; result 1", 2, "repeat 3 times:"),
        ("result atack(bonus: 1, ac: 9).hit", 2, "result attack(bonus: 1, ac: 9).hit"),
        ("result attack(bonsu: 1, ac: 9).hit", 2, "result attack(bonus: 1, ac: 9).hit"),
        ("result attack(bonus = 1, ac: 9).hit", 2, "result attack(bonus: 1, ac: 9).hit"),
        ("result attack(bonus: 1, ac: 9).hti", 2, "result attack(bonus: 1, ac: 9).hit"),
        ("result attack(bonus: 1, ac: 9) + 1", 2, "result attack(bonus: 1, ac: 9).hit + 1"),
        (
            'result (choose "go on", "go home") = "go hom"',
            2,
            'result (choose "go on", "go home") = "go home"',
        ),
        ('on d6:;   1-6: "fine"', 3, '1-6: result "fine"'),
        ("result 3d6<=12", 2, "result 3d6 <= 12"),
        ('aim for won; result "won"', 2, 'aim for result = "won"'),
    ],
)
def test_a_slip_is_found_at_its_line_with_its_fix(body, line, fix):
    error = error_in(body)
    assert (error.line, error.offers[0][0]) == (line, fix)


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("if d6 > 3: x = 1; result x", 3, "no value yet"),
        ("while d6 > 3: x = 1; result x", 3, "no value yet"),
        ("add 1 to total; result 1", 2, "no value yet"),
        ("if d6 > 3: result 1", 2, "no result"),
        ("if d6 > 3: result a: 1; result b: 1", 3, "same fields"),
        ("if d6 > 3: result a: 1; result 1", 3, "same fields"),
        ("on d6:;   1-3: result 1;   3-6: result 2", 4, "overlap"),
        ("on d20:;   15-20: result 1", 2, "No row covers 1-14"),
        ("stop; result 1", 2, "in none"),
        ("x = 1;   result x", 3, "line up"),
        ("if d6 > 3:; result 1", 2, "Nothing follows"),
        ("otherwise: result 1", 2, "after an if"),
        ("x = 3d6; result max(x)", 3, "pool"),
        ('result "a" + 1', 2, "is text"),
        ('result "a" > "b"', 2, "only with ="),
        ("given n = 40 from 1 to 20; result n", 2, "from 1 to 20"),
        ("given seed = 1; result seed", 2, "own options"),
        ('result attack(natural_one: "fumble").hit', 2, "must be one of"),
        ("aim for d6; result 1", 2, "cannot roll"),
        ("result 1; rule it; result 2", 3, "this name already"),
        ("result attack(bonus: 1, ac: 9).__class__", 2, "no field"),
        ('result __import__("os")', 2, "no rule or function"),
        ("", 1, "no lines"),
    ],
)
def test_a_fault_is_found_before_anything_is_rolled(body, line, words):
    error = error_in(body)
    assert error.line == line
    assert words in error.problem


@pytest.mark.parametrize("work", [odds, lambda rule: roll(rule, seed=1)])
@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("x = d1; result 6 / (x - 1)", 3, "division by zero"),
        ("x = 1; result 6 / (d1 - x)", 3, "division by zero"),
        ("given n = 3; on d1 + n:;   1-3: result 1", 3, "No row covers 4"),
        ("given n = -1; result (n)d6", 3, "(-1)d6"),
        ("x = 0; result other(n: x); rule Other; given n = 1; result 1 // n", 6, "division by zero"),
        ("x = 0; while yes:;   add 1 to x; result x", 3, "50,000 steps"),
        ("x = 1; while x > 0: add d6 to x; result x", 3, "50,000 steps"),
        ("x = 2; while yes: x = x * x; result x", 3, "30 digits"),
        ('x = "ab"; repeat 40 times: x = "{x}{x}"; result x', 3, "2,000 characters"),
        ("h = pool(d6); repeat 40 times: h = pool(h, h); result h", 3, "10,000 dice"),
        ('x = 0; say "Each gets {6 / x}."; result 1', 3, "division by zero"),
        ('n = -1; say "It lasts {(n)d6} days."; result 1', 3, "(-1)d6"),
        ("aim for result; x = 0; while (choose 1, 2) > 0: add d6 to x; result x", 4, "50,000 steps"),
        ("repeat 100 times: x = deal(1, d10000); result x", 2, "50,000 steps"),
        ("result it()", 2, "50 deep"),
    ],
)
def test_a_fault_in_a_roll_names_its_line(body, line, words, work):
    error = error_in(body, work)
    assert error.line == line
    assert words in error.problem


@pytest.mark.parametrize(
    "body",
    ["if d1000 = 7:;   while yes: x = 1; result 1", "if d1000 = 7:;   while yes: x = d2; result 1"],
)
def test_odds_find_a_loop_that_few_rolls_would(body):
    error = error_in(body, odds)
    assert error.line == 3
    assert "never to end" in error.problem


@pytest.mark.parametrize("work", [roll, odds])
def test_an_endless_loop_that_asks_for_advice_is_refused(work, monkeypatch):
    asked, advise = [], Exact.advise
    monkeypatch.setattr(Exact, "advise", lambda *given: asked.append(given) or advise(*given))
    error = error_in("while yes: plan = best_split(party: 2, pursuers: d3); result 1", work)
    assert "never to end" in error.problem
    assert len(asked) < 50
