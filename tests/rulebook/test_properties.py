import itertools
import math
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from naive import by_every_face

from hearthrule import InputError, odds, replay, roll
from hearthrule.engine.rule.rules import Rule
from hearthrule.rulebook import shipped_rules
from hearthrule.rulebook.harm import POISONS
from hearthrule.views.reference import describe

EXAMPLES = {
    name: {key: value for key, value in describe(rule).example.items() if key != "faces"}
    for name, rule in shipped_rules().items()
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_chances_sum_to_one_and_rolls_replay(name):
    found = odds(name, **EXAMPLES[name])
    assert found.kind == ("bounded" if name == "rounds-to-kill" else "exact")
    assert sum(found.values()) + found.remainder == 1
    for seed in range(10):
        result = roll(name, seed=seed, **EXAMPLES[name])
        assert result.outcome in found
        assert str(replay(name, result.faces, **EXAMPLES[name])) == str(result)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_shipped_rule_passes_the_checks_that_a_users_rule_gets(name):
    checked = Rule(shipped_rules()[name].function)
    checked.is_vetted = False
    assert odds(checked, **EXAMPLES[name]) == odds(name, **EXAMPLES[name])
    assert roll(checked, seed=1, **EXAMPLES[name]).outcome == roll(name, seed=1, **EXAMPLES[name]).outcome


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("chase", {"prey_skill": 3}),
        ("attack", {"bonus": 14, "ac": 12, "penalty": "2d4"}),
        ("full-attack", {"bonuses": [14, 3], "ac": 12}),
        ("flee", {"dark": True}),
        ("surprise", {"party": "+2, -1, +0 asleep", "foes": "+1", "alone": True}),
        ("ambush", {"party": "+2", "stealth": 3}),
        ("poison", {"kind": "moonwort"}),
        ("grievous-injury", {"earlier": 1}),
        ("oil", {"rounds": 2, "douse": 15}),
        ("basic-surprise", {}),
    ],
)
def test_rolling_every_face_gives_the_odds(name, params):
    assert by_every_face(name, **params) == dict(odds(name, **params))


def chance(name, field, value=True, **params):
    return odds(name, **params).of(field)[value]


@pytest.mark.parametrize("seed", range(12))
def test_a_better_modifier_never_hurts(seed):
    random = Random(seed)
    other, pick = random.randint(-5, 15), random.choice
    ties, one = pick(["modifier", "reroll", "predator", "prey"]), pick(["confirm", "miss", "shift"])
    curves = [
        lambda n: chance("chase", "winner", "predator", predator_skill=n, prey_skill=other, ties=ties),
        lambda n: chance("chase", "winner", "prey", prey_speed=30 + 2 * n, predator_skill=other, ties=ties),
        lambda n: chance("staged-chase", "winner", "prey", prey_skills=n, predator_skills=other, ties=ties),
        lambda n: chance("attack", "hit", bonus=n, ac=other + 8, natural_one=one),
        lambda n: chance("flee", "escaped", bonus=n),
        lambda n: chance("surprise", "surprised", "foes", party=[n, 0], foes=[other]),
        lambda n: chance("ambush", "spotted", False, party=[other], stealth=n),
        lambda n: chance("save", "saved", kind="will", level=seed + 1, bonus=n),
        lambda n: odds("stay-alert", bonus=n, turns=9).mean,
        lambda n: chance("duel", "winner", "a", a_hp=6, b_hp=7, a_bonus=n, b_bonus=other),
    ]
    for curve in curves:
        values = [curve(n) for n in sorted(random.sample(range(-10, 25), 5))]
        assert values == sorted(values)


def test_confirming_never_hits_less_than_the_core_rule():
    for bonus, ac, penalty in itertools.product(range(-5, 40, 3), range(5, 35, 2), (0, 10, 50)):
        core = chance("attack", "hit", bonus=bonus, ac=ac, natural_one="miss")
        assert core <= chance("attack", "hit", bonus=bonus, ac=ac, penalty=penalty) < 1


@pytest.mark.parametrize("kind", POISONS.shipped.names)
def test_poison_never_kills_outright(kind):
    for result in odds("poison", kind=kind, score=3):
        assert result.saved or result.unit == "until-cured" or result.duration >= 1
        assert result.effect not in ("dead", "dies", "killed")
    assert not {"kills", "damage"} & set(POISONS.row.__struct_fields__)


def test_a_score_never_moves_deflect_and_a_shield_moves_nothing_else():
    for level in (1, 7, 14):
        assert (
            len({chance("save", "saved", kind="deflect", level=level, score=score) for score in range(3, 19)})
            == 1
        )
    assert chance("save", "saved", kind="deflect", shield=2) - chance(
        "save", "saved", kind="deflect"
    ) == Fraction(1, 10)
    assert odds("save", kind="dodge", shield=2) == odds("save", kind="dodge")


@cache
def escape(group, band):
    return odds("evade", party=group, pursuers=band).mean if band else 1


def worth(groups, bands, aim):
    pairs = list(zip(groups, bands, strict=True))
    if aim == "all-escape":
        return math.prod(escape(*pair) for pair in pairs)
    return -sum(g * (1 - escape(g, b)) for g, b in pairs if aim == "caught" or b >= g)


@pytest.mark.parametrize("hold_back", [True, False])
@pytest.mark.parametrize("aim", ["all-escape", "caught", "overpowered"])
@pytest.mark.parametrize(("party", "pursuers"), [(6, 9), (7, 4), (1, 3)])
def test_best_split_matches_brute_force(party, pursuers, aim, hold_back):
    def replies(groups):
        options = itertools.product(range(pursuers + 1), repeat=len(groups))
        sent = (bands for bands in options if sum(bands) == pursuers or (hold_back and sum(bands) < pursuers))
        return sorted({worth(groups, bands, aim) for bands in sent})

    splits = [
        groups
        for size in (1, 2, 3)
        for groups in itertools.combinations_with_replacement(range(1, party + 1), size)
        if sum(groups) == party
    ]
    params = {"party": party, "pursuers": pursuers, "aim": aim, "hold_back": hold_back, "top": 3}
    advice = roll("best-split", pursuit="most-harm", max_groups=3, **params).outcome
    best = sorted((replies(groups)[0] for groups in splits), reverse=True)[:3]
    assert [worth(split.groups, split.bands, aim) for split in advice.splits] == best
    advice = roll("best-split", advise="pursuers", groups=splits[-1], **params).outcome
    assert [worth(split.groups, split.bands, aim) for split in advice.splits] == replies(splits[-1])[:3]


@pytest.mark.parametrize(
    ("name", "params", "words"),
    [
        ("fighter", {"level": 0}, "level must be a whole number from 1"),
        ("fighter", {"level": 37}, "from 1 to 36"),
        ("fighter", {"level": 1, "weapon": "swrod"}, "Did you mean sword"),
        ("staged-chase", {"stages": 4}, "must be odd"),
        ("staged-chase", {"prey_skills": [1, 2]}, "one for each"),
        ("staged-chase", {"prey_skills": "Hide +1, Jump +2, hide +1", "reuse": False}, "Hide more than once"),
        ("chase", {"prey_speed": -5}, "prey_speed must be"),
        ("chase", {"prey_barding": "heavy"}, "needs a mount"),
        ("chase", {"prey_skill": "Ride"}, "Ride \\+6"),
        ("chase", {"prey_skill": "1d6"}, "Ride \\+6"),
        ("surprise", {"party": [], "foes": [0]}, "list of 1 to"),
        ("surprise", {"party": "+2 alrt", "foes": [0]}, "Did you mean alert"),
        ("surprise", {"party": "+2 +3", "foes": [0]}, "comma"),
        ("split-evade", {"groups": [4, 2], "bands": [8]}, "a band, or 0, for each"),
        ("best-split", {"party": 100, "pursuers": 9}, "Set max_groups"),
        ("exert", {"pool": 1, "spend": 2}, "the pool has 1"),
        ("cast", {"slots": [2], "spell_level": 2}, "No slot"),
        ("award-xp", {"xp": 5}, "either prime"),
        ("ability", {"score": 19}, "from 3 to 18"),
        ("duel", {"a_hp": 5}, "needs b_hp"),
        ("duel", {"a_hp": 0, "b_hp": 5}, "at least 1"),
        ("duel", {"a_hp": 5, "b_hp": 5, "a_magic": 1}, "give a_level"),
    ],
)
@pytest.mark.parametrize("reader", [roll, odds])
def test_a_parameter_out_of_range_is_explained(reader, name, params, words):
    with pytest.raises(InputError, match=words):
        reader(name, **params)
