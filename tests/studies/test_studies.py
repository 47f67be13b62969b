import json
import re
import tomllib
from fractions import Fraction

import pytest
from campaigns import who

from hearthrule import Campaign, InputError, odds, study
from hearthrule.campaign.house_rules import use_at_table
from hearthrule.fight.combat_stats import arms
from hearthrule.rulebook import find_rule
from hearthrule.studies import studies
from hearthrule.studies.workings import column


def quick(name, **assumptions):
    small = {"duels": False, "levels": 4} if name == "iron-heroes" else {}
    return study(name, **{"fights": 0} | small | assumptions)


def figures(table):
    return [[reading.value for reading in line.readings] for line in table.lines]


def percents(values):
    return [round(float(value) * 100, 2) for value in values]


def adopt(campaign, mend):
    campaign.change("house-rules", lambda play: use_at_table(play, find_rule(mend.rule), mend.settings))


@pytest.fixture(scope="module")
def heroes():
    return study("iron-heroes", fights=300)


@pytest.mark.parametrize(
    ("name", "assumptions", "advice"),
    [
        ("chases", {}, "Count +3 for each 5 ft, and let no skill serve twice."),
        ("chases", {"catch": 70, "specialist": 6}, "Count +2 for each 5 ft, and let a skill serve twice."),
        ("natural-ones", {}, "Keep the penalty at 10. Fixed is enough."),
        # A master of +28, +23, +18 and +13 fumbles 4.92% of rounds at a penalty of 12, and 5.41% at 13.
        ("natural-ones", {"house": {"attack": {"penalty": 13}}}, "Lower the penalty to 12. Fixed is enough."),
        ("natural-ones", {"house": {"attack": {"penalty": 12}}}, "Keep the penalty at 12. Fixed is enough."),
        (
            "natural-ones",
            {"penalty": 7},
            "A penalty of 7 would do, in place of the present 10. Fixed is enough.",
        ),
        (
            "natural-ones",
            {"house": {"attack": {"penalty": "2d10"}}},
            "A penalty of 10 would do, in place of the present 2d10. Fixed is enough.",
        ),
        (
            "natural-ones",
            {"ac": 30},
            "Do not count on this rule at armour class 30: no penalty saves a master. A fixed one is kinder than bonus/2.",
        ),
        ("running-away", {}, "Split as 3 + 3, if the pursuers divide in proportion."),
        (
            "running-away",
            {"pursuit": "most-harm"},
            "Stay together, if the pursuers divide to do the most harm.",
        ),
        ("surprise", {}, "Roll for each monster in a group, up to 4, and keep the best."),
        ("surprise", {"foes": "+15"}, "One roll for a group of monsters will do."),
        ("iron-heroes", {}, "Cut the multiple at level 4 from ×2 to ×1."),
        ("iron-heroes", {"levels": 3}, "Keep the multiple at level 3 at ×1."),
    ],
)
def test_the_verdict_follows_the_assumptions(name, assumptions, advice):
    assert quick(name, **assumptions).verdict.advice == advice


def test_the_hinge_is_found_by_trying():
    assert quick("natural-ones").verdict.hinge == "ac"
    assert quick("natural-ones", ac=30).verdict.hinge == "variable"
    verdict = quick("running-away").verdict
    assert verdict.hinge == "pursuit"
    assert verdict.caveat.endswith(quick("running-away", pursuit="most-harm").verdict.advice)
    assert "stood under every other" in quick("running-away", party=1).verdict.caveat


def test_grouping_is_the_largest_lever_in_surprise():
    levers = quick("surprise")[2]
    assert list(map(percents, figures(levers.evidence)[:2])) == [[5.57, 57.43], [15.32, 15.32]]
    assert "monsters roll apart" in levers.answer
    assert "roll apart" not in quick("surprise", group=1)[2].answer


@pytest.mark.parametrize("state", ["relaxed", "alert", "distracted"])
def test_a_groups_rolls_are_those_of_so_many_monsters(state):
    grouped = odds("surprise", party="0,2", foes=f"orcs +1 {state} x5", group_rolls=3).of("surprised")
    assert dict(grouped) == dict(odds("surprise", party="0,2", foes=[f"+1 {state}"] * 3).of("surprised"))


def test_chases():
    speed, stages, order, reuse = quick("chases", catch=83, underdog=23, house={"chase": {"per_5ft": 1}})
    assert speed.answer.startswith("+4 ")
    assert "present +1" in speed.answer
    assert "is 1 stage," in stages.answer
    assert max(column(order.evidence, 0).values()) == Fraction(150391, 256000)
    assert percents(column(reuse.evidence, place)[3] for place in (0, 1)) == [82.95, 35.45]


def test_pursuers_search_in_several_bands():
    hunt = quick("running-away")[2]
    assert figures(hunt.evidence)[5] == [Fraction(1, 2), Fraction(3, 4)]
    assert "2 bands of 6" in hunt.answer


def test_the_argument_for_a_fixed_penalty_goes_when_it_is_untrue():
    assert quick("natural-ones", ac=30)[2].answer == (
        "A fixed one is kinder than bonus/2. A penalty of bonus/2 misses 2.25 points more often than a fixed 10, at +38."
    )


def test_iron_heroes_is_mended_to_the_nearest_multiple(heroes):
    assert "2.7 times as fast" in heroes.verdict.reason
    assert heroes.verdict.advice == "Cut the multiple at level 15 from ×5 to ×2."

    def rounds(level, **params):
        return odds("rounds-to-kill", level=level, strength=13, magic=level // 4, **params).of("rounds").mean

    house = tomllib.loads(heroes.verdict.mend.house_file)
    for level in (6, 15):
        tables = [{"fighter-multiples": {"rows": [{"range": "1+", "multiple": n}]}} for n in range(1, 6)]
        every = [rounds(level, style="scaling", house={"tables": table}) for table in tables]
        goal = rounds(level)
        assert rounds(level, house=house) == min(every, key=lambda mean: abs(mean - goal))
    book, magic, _, _, scaling = figures(heroes[2].evidence)[-1]
    assert book + Fraction(1, 10) < magic < scaling - Fraction(1, 2)
    assert "Keep" in quick("iron-heroes", house=house).verdict.advice


def test_iron_heroes_rounds_and_its_limit():
    exact = quick("iron-heroes", strength=16, levels=10)[0]
    assert float(column(exact.evidence, 2)[10]) == pytest.approx(5.012531712619)
    with pytest.raises(InputError, match="over 100 rounds"):
        quick("iron-heroes", strength=3, weapon="1d4", foe_ac=25)


def test_a_saved_circumstance_changes_nothing_and_a_house_rule_is_named():
    house = {
        "chase": {"predator_skill": 6, "prey_speed": 20, "prey_armour": "heavy"},
        "staged-chase": {"predator_speed": 60},
        "fighter": {"style": "scaling"},
    }
    assert quick("chases", house=house) == quick("chases")
    tied = quick("chases", house={"chase": {"ties": "prey"}})
    assert figures(tied[0].evidence)[0][0] == Fraction(19, 40)
    assert all("chase ties prey" in one.assumed for one in [tied.verdict, *tied])


@pytest.mark.parametrize(
    ("name", "house", "words"),
    [
        ("natural-ones", {"attack": {"shift_20": 0}}, "attack shift 20 set to 0"),
        ("running-away", {"flee": {"bonus": 1}, "evade": {"least": 60}}, "House rules: flee bonus 1."),
        ("running-away", {"tables": {"flee": {"dice": "2d6+1"}}}, "your own flee table"),
        ("surprise", {"surprise": {"margin": 3}}, "surprise margin 3"),
        ("iron-heroes", {"fighter": {"magic_cap": 0}}, "fighter magic cap 0"),
    ],
)
def test_a_caption_names_what_was_saved(name, house, words):
    assert words in quick(name, house=house)[0].assumed


@pytest.mark.parametrize("name", studies())
def test_survival_is_an_estimate_for_the_saved_party(name, demo):
    with demo.look() as play:
        found = quick(name, fights=20, characters=play.living, house=play.house)[-1]
    assert "Your party, rested: Hild, Oswin, Wren and Tamsin" in found.assumed
    # Iron Heroes sets the style of each of its fights.
    assert ("fighter style scaling" in found.assumed) == (name != "iron-heroes")
    assert {reading.kind for line in found.evidence.lines for reading in line.readings} == {"estimated"}


def test_survival_sees_each_rule(heroes):
    def deaths(found):
        assert "A typical party" in found[-1].assumed
        return column(found[-1].evidence, 0)

    # At 20 ft against 30, speed alone never escapes, and a chase does 30% of the time.
    chases = deaths(study("chases", fights=600))
    assert chases["chase at +2"] / chases["speed alone decides"] == pytest.approx(0.76, abs=0.09)
    # Four evade four or more 90% of the time.
    running = deaths(study("running-away", fights=600))
    assert running["the evasion table"] == pytest.approx(running["stand and fight"] / 10, abs=0.05)
    surprise = deaths(study("surprise"))
    assert surprise["foes get 1 roll"] < surprise["foes get 4 rolls"] - 0.03
    fighters = deaths(heroes)
    assert fighters["scaling"] < fighters["scaling, mended"] < fighters["book"]


def test_play_follows_the_mended_surprise(demo):
    def goblin_dice():
        entry = demo.play("meet", monsters="6 cellar goblins", seed=1)
        demo.undo()
        return [line for line in entry.account if re.match(r"Cellar goblin: \d*d20", line)]

    assert "4d20" not in goblin_dice()[0]
    adopt(demo, quick("surprise").verdict.mend)
    assert "4d20kh1" in goblin_dice()[0]


def test_play_follows_the_mended_chase(demo):
    adopt(demo, quick("chases").verdict.mend)
    demo.play("meet", monsters="moor wolf", seed=1)
    with pytest.raises(InputError, match="reuse is off"):
        demo.play("chase", who="Wren", skills="Climb, Climb, +0", stages=3)
    lone = "\n".join(demo.play("chase", skills="10", stages=3, seed=1).account)
    assert lone.count("10 skill") == 1, lone
    account = "\n".join(demo.play("chase", who="Wren", stages=3, seed=1).account)
    assert re.search(r"\+ ?18\b", account), account  # 30 ft over the base, at +3 for each 5 ft.
    assert account.count("Dexterity") == 1


def test_play_follows_the_mended_multiples(demo, heroes):
    def attacks():
        hild = who(demo, "Hild")
        with demo.look() as play:
            return arms(play.house, hild).attacks, heroes.verdict.mend.changes(play.house)

    assert attacks()[0] == 2
    adopt(demo, heroes.verdict.mend)
    assert attacks() == (1, {})


def test_the_command_prints_a_house_file_or_saves_it(run, tmp_path):
    printed = run("study natural-ones --penalty 13 --fights 0").stdout
    assert printed.startswith("Verdict: A penalty of 12 would do, in place of the present 10.")
    (tmp_path / "ours.toml").write_text(printed[printed.index("[attack]") :])
    assert "penalty = 12" in run("house check ours.toml").stdout
    assert "[attack]" not in run("study natural-ones --penalty 13 --fights 0 --house ours.toml").stdout
    assert not (tmp_path / "usual.hearthrule").exists()

    run("campaign demo")
    run("study natural-ones --penalty 13 --fights 0 --use")
    with Campaign(tmp_path / "usual.hearthrule") as campaign, campaign.look() as play:
        assert play.house.defaults["attack"]["penalty"] == "12"
        assert play.house.defaults["fighter"] == {"style": "scaling"}
    *_, survival, verdict = json.loads(run("study natural-ones --fights 10 --json").stdout)
    assert "Hild" in survival["assumed"]
    assert (verdict["hinge"], verdict["advice"]) == ("ac", "Keep the penalty at 12. Fixed is enough.")


@pytest.mark.parametrize("ending", ["md", "html", "json", "txt", "csv", "svg"])
def test_a_download_has_the_verdict_and_the_saved_settings(run, tmp_path, ending):
    (tmp_path / "ours.toml").write_text('[chase]\nties = "prey"')
    run(f"study chases --fights 0 --house ours.toml --out study.{ending}")
    text = re.sub(r"\s+|</?tspan[^>]*>", "", (tmp_path / f"study.{ending}").read_text("utf-8"))
    assert "letnoskillservetwice" in text
    assert text.count("chasetiesprey") >= 5


def test_a_caption_leaves_out_what_the_study_overrides():
    for name, house in [
        ("natural-ones", {"attack": {"penalty": 12, "natural_one": "miss"}}),
        ("chases", {"staged-chase": {"reuse": False, "stages": 5}}),
        ("iron-heroes", {"fighter": {"style": "simple"}}),
    ]:
        found = quick(name, house=house, **{"duels": True} if name == "iron-heroes" else {})
        assert not [one.assumed for one in [found.verdict, *found] if "House rules" in one.assumed]


def test_survivals_caption_leaves_out_what_the_fight_overrides():
    caption = quick("chases", house={"staged-chase": {"stages": 5}, "chase": {"ties": "prey"}}, fights=2)[
        -1
    ].assumed
    assert caption.endswith("House rules: chase ties prey.")


def test_barring_reuse_at_the_table_leaves_the_studys_own_figures():
    assert quick("chases", house={"staged-chase": {"reuse": False}})[:] == quick("chases")[:]


def test_the_flights_modifiers_add_to_the_groups_bonus():
    # 2d6+1 reaches 7 in 26 of 36 ways.
    assert quick("running-away", house={"flee": {"bonus": 1}})[0].answer.startswith(
        "With none, the party escapes 72.22%"
    )


def test_the_verdict_has_one_model_of_pursuit():
    found = quick("running-away", pursuit="most-harm")
    assert re.findall(r"\d+%", found.verdict.reason) == ["35%", "65%"]
    assert "If you let several search at once, 2 bands of 6 catch it 75%" in found[2].answer


@pytest.mark.parametrize("levels", [4, 6])
def test_the_mended_rows_are_those_with_figures(levels):
    found = quick("iron-heroes", levels=levels, strength=16, weapon="sword")
    assert list(found.verdict.mend.settings) == ["style", "fighter-multiples.1-3", "fighter-multiples.4-6"]
    assert list(column(found[-1].evidence, 2)) == [1, 2, 3, 4, 5, 6]


def test_a_study_needs_no_dungeon():
    house = {"tables": {"terrains": {"rows": [{"name": "urban", "feet": 10}]}}}
    assert quick("surprise", house=house, terrain="urban", fights=5)[1].answer.startswith("About 171 ft")


def test_the_offer_names_only_what_would_change(heroes):
    assert heroes.verdict.offer == (
        "style to scaling; fighter multiples to 1 at levels 4 to 9; fighter multiples to 2 at levels 10 to 15"
    )


def test_nothing_is_offered_for_a_rule_that_play_no_longer_runs(run, tmp_path):
    run("campaign demo")
    with Campaign(tmp_path / "usual.hearthrule") as campaign:
        campaign.save_rules('rule Never\ninstead of surprise\nresult "nobody"')
    printed = " ".join(run("study surprise --fights 10").stdout.split())
    assert "a rule of your own stands in" in printed
    assert "Your own rules in words are left out." in printed
    assert "[surprise]" not in printed
    assert "nothing was saved" in run("study surprise --fights 0 --use", status=2).output
