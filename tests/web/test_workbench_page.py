"""The workbench in a real browser: what it says is true, and nothing typed is lost."""

from pathlib import Path

from playwright.sync_api import expect


def pick(screen, label, words):
    screen.page.get_by_label(label, exact=True).select_option(label=words)


def mode(screen, name):
    screen.page.get_by_role("radio", name=name).check()


def downloaded(screen, name):
    screen.open("Download")
    with screen.page.expect_download() as download:
        screen.page.get_by_role("link", name=name).click()
    screen.open("Download")
    return Path(download.value.path()).read_text("utf-8")


def test_make_it_finds_the_value_and_saves_only_house_rules(screen):
    page = screen.page
    screen.go("workbench?rule=attack&mode=sweep")
    mode(screen, "Make it")
    screen.sees("by penalty", ".panel")
    pick(screen, "Change", "Bonus")
    screen.sees("by bonus", ".panel")
    screen.fill({"Goal": "75%"})
    screen.sees("The goal of 75% is met by setting bonus to 7 (75.00%)")
    expect(page.get_by_role("button", name="Use at my table")).to_have_count(0)

    screen.go("workbench?rule=chase&mode=solve&tune=per_5ft")
    screen.sees("changing per 5ft makes no difference")
    pick(screen, "Change", "Predator skill")
    screen.sees("by predator skill", ".panel")
    screen.press("See the odds with that value", "link")
    screen.sees("For trying out only: predator skill")
    expect(page.get_by_role("button", name="Use at my table")).to_have_count(0)

    screen.go("workbench?rule=chase&mode=solve&tune=per_5ft")
    screen.fill({"Prey speed": "20"})
    screen.sees("Per 5ft: 3, not 2", ".afterwards")
    screen.press("Use at my table")
    screen.sees("At this table, chase now has per 5ft 3.", "#done")

    screen.go("workbench?rule=chase&p.prey_speed=20")
    for name in ("CSV", "JSON", "Markdown", "HTML"):
        assert "prey speed 20; predator skill +0; prey skill +0; per 5ft 3 (saved)" in downloaded(
            screen, name
        ).replace("\\", "")

    screen.go("workbench?rule=staged-chase")
    screen.fill({"Per 5ft": "2"})
    screen.sees("Per 5ft: 2, not 3", ".afterwards")
    screen.press("Use at my table")
    screen.go("do/meet?monsters=moor+wolf")
    screen.press("Meet")
    screen.go("do/chase")
    screen.press("Chase")
    assert "+ 12 speed" in page.locator("main").text_content()


def test_a_tables_figure_is_solved_and_played(screen):
    screen.go("workbench?rule=fighter&mode=solve&p.level=4")
    pick(screen, "Change", "Fighter multiples (4-6)")
    pick(screen, "Measure", "Mean attacks")
    screen.sees("mean attacks, by fighter multiples (4-6)")
    screen.fill({"Goal": "3"})
    screen.sees("is met by setting fighter multiples (4-6) to 3")
    screen.press("See the odds with that value", "link")
    screen.sees("3 attacks at")
    screen.sees("fighter multiples (4-6) 3, not 2", ".panel")
    screen.press("Use at my table")
    screen.go("card?rules=fighter")
    screen.sees("4-6 (3)", ".paper")
    screen.press("Undo")
    screen.sees("4-6 (2)", ".paper")


def test_a_press_straight_after_a_change_uses_the_change(screen):
    screen.go("workbench?rule=chase&p.per_5ft=3&p.ties=prey")
    screen.page.get_by_label("Ties: prey").uncheck()
    with screen.page.expect_navigation(url="**done=*"):
        screen.page.evaluate("""() => {
          const field = document.getElementById("f-p.per_5ft");
          field.value = "4";
          field.dispatchEvent(new Event("input", { bubbles: true }));
          document.querySelector("#result form button").click();
        }""")
    screen.sees("At this table, chase now has per 5ft 4.", "#done")


def test_back_shows_one_rule(screen):
    screen.go("workbench?rule=chase")
    with screen.page.expect_navigation():
        pick(screen, "Rule", "Flee")
    screen.sees("Odds of flee")
    screen.page.go_back()
    screen.sees("Odds of chase")
    expect(screen.page.get_by_label("Rule", exact=True)).to_have_value("chase")


def test_what_was_typed_is_there_when_its_field_comes_back(screen):
    page = screen.page
    screen.go("workbench?rule=")
    screen.fill({"Bonus": "7"})
    screen.fill({"Dice": "2d10+"})
    screen.sees("The odds will show here")
    screen.fill({"Dice": "2d10+bonus >= target"})
    screen.sees("79.00%", ".chart")
    expect(page.get_by_label("Bonus", exact=True)).to_have_value("7")

    mode(screen, "Sweep")
    screen.sees("by bonus and target")
    page.get_by_label("Values").first.fill("40..42")
    screen.sees("42", ".chart")
    mode(screen, "Odds")
    screen.sees("Odds of")
    mode(screen, "Sweep")
    screen.sees("42", ".chart")
    expect(page.get_by_label("Values").first).to_have_value("40..42")


def test_ordinary_comparisons_have_answers(screen):
    other = "With these dice, or this rule"
    screen.go("workbench?rule=attack&mode=compare")
    screen.fill({other: "2d10+bonus >= ac"})
    screen.sees("attack vs 2d10+bonus >= ac")
    pick(screen, "Across", "AC")
    screen.sees('chance of "hit", by AC')

    screen.go("workbench?dice=d20%2Bbonus&mode=compare")
    screen.fill({other: "3d6+bonus+luck"})
    screen.sees("d20+bonus vs 3d6+bonus+luck")

    screen.go("workbench?rule=chase&mode=compare&vary=&p.predator_skill=6")
    screen.fill({other: "staged-chase"})
    screen.sees("For chase: predator skill +6; prey skill +0. For staged-chase: predator skills +6")

    for rule in ("cast", "award-xp"):
        screen.go(f"workbench?rule={rule}&mode=compare")
        screen.sees(f"{rule}: chance, by", ".panel")
    screen.go("workbench?rule=chase&mode=sweep&y=")
    pick(screen, "Change", "Predator mount")
    pick(screen, "Measure", "Chance that winner is prey")
    screen.sees("chance that winner is prey, by predator mount")


def test_a_second_rule_ends_the_varying_that_we_chose(screen):
    screen.go("workbench?rule=oil")
    mode(screen, "Compare")
    screen.sees("rounds: 5", ".panel")
    screen.fill({"With these dice, or this rule": "basic-oil"})
    screen.sees("Means: oil: 6.00; basic-oil, rounds: 2, burn: 1d8: 9.00.")
    expect(screen.page.get_by_label("Or vary")).to_have_value("")


def test_a_number_is_measured_in_words(screen):
    screen.go("workbench?dice=2d6%2Bbonus&mode=solve")
    pick(screen, "Measure", "Chance that result is at least…")
    screen.sees("chance that result is at least 10")
    screen.fill({"At least": "12", "Goal": "1/36"})
    screen.sees("is met by setting bonus to 0")


def test_a_sweep_too_large_to_chart_offers_no_picture(screen):
    large = "workbench?dice=d4%2Ba%2Bb&mode=sweep&x_values=1..150&y_values=1..150"
    screen.go(large)
    screen.open("Download")
    expect(screen.page.locator(".downloads a")).to_have_text(["Markdown", "CSV", "Excel", "HTML", "JSON"])
    screen.go(f"{large}&format=png")
    screen.sees("past the limit of 20,000 figures")


def test_outcomes_are_charted_in_their_order_and_clear_of_the_axis_title(screen):
    screen.go("workbench?rule=dungeon+omens")
    chart = screen.page.locator(".chart")
    words = " ".join(chart.locator(".role-axis-label text").all_text_contents()).replace(" ", "")
    assert (
        words.index("Acolddraught")
        < words.index("Freshcandle")
        < words.index("1d6copper")
        < words.index("Silence")
    )
    title = chart.locator(".role-axis-title text", has_text="Result").bounding_box()
    first = chart.locator(".role-axis-label text", has_text="cold").bounding_box()
    assert title["y"] + title["height"] <= first["y"] + 1


def test_a_comparison_goes_on_when_its_first_rule_is_changed(screen):
    screen.go("workbench?dice=d6&mode=compare&other=2d6;+d12")
    pick(screen, "Rule", "Oil")
    screen.sees("oil vs 2d6 vs d12", ".panel")


def test_settings_wait_while_another_rule_or_section_is_open(screen):
    screen.go("workbench?dice=d20%2Bbonus")
    screen.fill({"Bonus": "9"})
    screen.sees("Mean 19.5")
    pick(screen, "Rule", "Oil")
    screen.sees("Odds of oil")
    pick(screen, "Rule", "Dice that I type")
    screen.sees("Mean 19.5")
    for section in ("Rulebook", "Workbench"):
        with screen.page.expect_navigation():
            screen.page.get_by_role("link", name=section, exact=True).click()
    screen.sees("Mean 19.5")


def test_a_duel_swept_by_level_leaves_out_the_numbers_that_a_level_gives(screen):
    screen.go("workbench?rule=duel&mode=sweep&x=a_level&x_values=1,2&y=")
    screen.sees("by A level", ".panel h2")
    assert len(set(screen.page.locator(".panel tbody td:last-child").all_text_contents())) == 2
