"""The forecast's figures, against sums worked apart from it."""

import json
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import pytest
from campaigns import snapshot
from generated_fights import campaign_of

from hearthrule import InputError, Limits, compare, solve
from hearthrule.budget import Budget
from hearthrule.fight.arena import Arena
from hearthrule.forecast.difference import Difference
from hearthrule.forecast.outlook import MEASURES
from hearthrule.forecast.plans import PLANS, played_out
from hearthrule.forecast.referees import Sampler
from hearthrule.forecast.sampling import sampled
from hearthrule.readers.monsters.stats import Monster, Strike
from hearthrule.views.forecast_text import differences_verdict

PLAIN = {"attack": {"natural_one": "miss"}, "surprise": {"margin": 100}}
BRUTE = Monster("Brute", 11, "5", 30, "1", (Strike("fist", "1d3"),), morale=12)


@pytest.fixture
def lone(tmp_path):
    with campaign_of(tmp_path / "lone", "Ann,fighter 1,4,13,1d4", PLAIN, (BRUTE,)) as campaign:
        yield campaign


@cache
def by_hand(ann, brute):
    """Ann's chance, and the mean rounds. She hits half the time for d4, and the brute 2 times in 5 for d3."""
    hers = [(0, Fraction(1, 2)), *((harm, Fraction(1, 8)) for harm in range(1, 5))]
    its = [(0, Fraction(3, 5)), *((harm, Fraction(2, 15)) for harm in range(1, 4))]
    win, rounds, idle = Fraction(0), Fraction(1), hers[0][1] * its[0][1]
    for dealt, one in hers:
        for taken, other in its:
            if dealt >= brute:
                win += one * other * (Fraction(1, 2) if taken >= ann else 1)
            elif taken < ann and (dealt or taken):
                later = by_hand(ann - taken, brute - dealt)
                win, rounds = win + one * other * later[0], rounds + one * other * later[1]
    return win / (1 - idle), rounds / (1 - idle)


def test_one_against_one_is_exact(lone):
    found, (win, rounds) = lone.forecast("brute"), by_hand(4, 5)
    fight = found.plan("fight")
    assert (fight.kind, fight.win, fight.wipe, fight.rounds) == ("exact", win, 1 - win, rounds)
    assert fight.characters == [("Ann", 1 - win, 1 - win)]
    # She is faster, so 2d6 + 1 must reach 7, and cannot be the 2 that gives a free round.
    assert found.plan("run-now")[2:4] == (Fraction(5, 18) * win, Fraction(13, 18))
    assert found.verdict.startswith("Dangerous: Ann dies ")


def test_it_starts_from_the_encounter_as_it_stands_and_changes_nothing(lone):
    lone.play("meet", monsters="brute", seed=1)
    lone.play("damage", who="brute", amount=3)
    before = snapshot(lone), lone.store.revision()
    assert lone.forecast().plan("fight").win == by_hand(4, 2)[0]
    assert (snapshot(lone), lone.store.revision()) == before


@cache
def two_on_one(brute):
    """The chance that nobody falls, when one blow fells either. Each of them hits half the time for 1."""
    if brute <= 0:
        return Fraction(1)
    hits = {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}
    spared = Fraction(3, 5)
    onward = sum(
        chance * ((1 + spared) / 2 if dealt >= brute else spared * two_on_one(brute - dealt))
        for dealt, chance in hits.items()
        if dealt
    )
    return onward / (1 - hits[0] * spared)


def test_a_small_fight_is_estimated_within_its_interval(tmp_path):
    roster = "Ann,fighter 1,1,13,1\nBob,fighter 1,1,13,1"
    with campaign_of(tmp_path / "pair", roster, PLAIN, (BRUTE,)) as campaign:
        fight = campaign.forecast("brute", trials=6_000, seed=2).plan("fight")
    low, high = fight.intervals["any_down"]
    assert (fight.kind, fight.trials) == ("estimated", 6_000)
    assert low < 1 - two_on_one(5) < high


def test_plans_that_share_their_fights_match_plans_played_apart(demo):
    monsters, trials = "3 bridge ogres + 2 lantern spiders", 2_500
    situation, found = demo.situation(monsters), demo.forecast(monsters, trials=trials)
    sampler = Sampler(situation.house, 5)
    for plan in PLANS:
        apart = Counter(played_out(Arena.entered(situation, sampler), plan).result for _ in range(trials))
        shared = found.plan(plan)
        assert shared.win + shared.escape + shared.wipe == pytest.approx(1)
        for result in ("win", "escape", "wipe"):
            assert getattr(shared, result) == pytest.approx(apart[result] / trials, abs=0.045)


@pytest.mark.parametrize("monster", ["lantern spider", "cairn sleeper"])
def test_exact_odds_follow_poison_drain_and_tied_rounds_as_trials_do(monster, tmp_path):
    house = {"initiative": {"ties": "both"}, "flee": {"bonus": -2}}
    with campaign_of(tmp_path / "lone", "Ann,fighter 1,7,14,2d4", house) as campaign:
        found, situation = campaign.forecast(monster, limits=Limits(600)), campaign.situation(monster)
    trials, endings = sampled(situation, 4_000, 1, Budget(Limits(60)))
    for plan in found.plans:
        wins = sum(count for (ending, _), count in endings[plan.plan].items() if ending.result == "win")
        rounds = sum(rounds * count for (_, rounds), count in endings[plan.plan].items())
        assert plan.kind == "exact"
        assert (plan.win, plan.rounds) == (
            pytest.approx(wins / trials, abs=0.025),
            pytest.approx(rounds / trials, abs=0.1),
        )


def test_the_verdict_names_a_far_better_plan_and_a_power_that_is_left_out(tmp_path):
    medusa = Monster(
        "Medusa", 11, "40", 10, "9", (Strike("gaze", times=0), Strike("snakes", "1d6")), morale=12
    )
    roster = "Ann,fighter 1,4,13,1d4\nBob,thief 1,30,13,1d4"
    with campaign_of(tmp_path / "pair", roster, PLAIN, (medusa,)) as campaign:
        verdict = campaign.forecast("medusa", trials=500).verdict
    assert re.fullmatch(
        r"Deadly: .* Running when half have fallen makes that .*, and running at once .*\. That is without Medusa's gaze\.",
        verdict,
    )


def test_the_command(run):
    run("campaign demo")
    text = run("forecast 2 bridge ogres --trials 300").output
    assert "someone dies 1 time in" in text.splitlines()[0]
    assert "Left out: the spells of Oswin and Tamsin" in " ".join(text.split())
    plans = json.loads(run("forecast 2 bridge ogres --trials 300 --seed 4 --json").output)["plans"]
    assert [one["plan"] for one in plans] == list(PLANS)
    assert all(
        {"kind", "rounds", "characters", "trials", "intervals", *MEASURES} <= one.keys() for one in plans
    )
    assert "No fight is on" in run("forecast", status=2).output
    assert "Did you mean" in run("forecast 3 goblins", status=2).output


def test_it_is_a_target(demo, run):
    found = solve(
        demo.forecast_rule(),
        "any_dead",
        over={"number": "1..4"},
        goal="20%",
        monsters="bridge ogre",
        trials=300,
    )
    assert found[0]["number"] == 3
    assert found[0]["value"] == demo.forecast("3 bridge ogres", trials=300).plan("fight").any_dead
    shown = run(
        f"sweep forecast --monsters 'bridge ogre' --over number=3,4 --measure wipe --trials 50 --campaign {demo.path}"
    )
    assert "estimates" in shown.output
    assert "down" in run(f"roll forecast --monsters 'bridge ogre' --campaign {demo.path}").output


def test_a_house_rule_is_tried_on_the_chance_of_a_wipe(lone):
    found = compare(lone.forecast_rule(), vary={"ties": "reroll,both"}, of="win", monsters="brute")
    reroll, both = (one[True] for one in found.odds)
    assert reroll == by_hand(4, 5)[0] != both


def test_a_fight_that_cannot_end_is_refused(tmp_path):
    statue = Monster("Statue", 99, "5", 0, "1", (Strike("stare", times=0),))
    house = {"attack": {"natural_one": "shift"}}
    with campaign_of(tmp_path / "stuck", "Ann,fighter 1,4,13,1d4", house, (statue,)) as campaign:
        for monsters in ("statue", "2 statues"):
            with pytest.raises(InputError, match="Neither side"):
                campaign.forecast(monsters)


def test_a_move_within_the_margin_is_put_down_to_the_few_fights():
    def difference(trials):
        before, after = (
            SimpleNamespace(plan="fight", any_dead=dead, escape=0, trials=trials) for dead in (0.22, 0.14)
        )
        return [Difference("3 orcs", before, after)]

    assert "Too few fights" in differences_verdict(difference(100))
    assert "safer" in differences_verdict(difference(2_000))
