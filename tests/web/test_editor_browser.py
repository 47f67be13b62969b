"""The editor in a real browser, at a phone's width."""

import re

import pytest
from playwright.sync_api import expect
from screens import HOMES, Screen, opened

DOOR = 'rule Door\ngiven might = 2\nif d6 <= might: result "open"\nresult "stuck"\n'


@pytest.fixture(scope="module", params=HOMES)
def address(request, tmp_path_factory):
    with opened(request.param, "--campaign", tmp_path_factory.mktemp("editor") / "campaign") as found:
        yield found


@pytest.fixture
def phone(browser, address):
    context = browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    screen = Screen(context, address)
    screen.text = screen.page.get_by_label("The rule")
    screen.go("make/edit")
    screen.sees("success 40%", "#glance")
    yield screen
    context.close()


def tap(phone, name, within="main"):
    phone.page.locator(within).get_by_role("button", name=name, exact=True).tap()


def line(phone, number):
    return phone.page.locator("#lines > div").nth(number - 1)


def test_a_rule_is_written_with_taps_and_indents_itself(phone):
    keyboard = phone.page.keyboard
    phone.text.fill("")
    for step in [
        *("rule", ["Door\n"], "given", ["might"], "=", ["2\nluck"], "=", "d6", ["\n"]),
        *("if", ["lu"], "luck", "<=", "might", ":", ["\n"], "result", '"', ["open"], '"', ["\n"]),
        *("result", ["\u201cstuck\u201d"]),
    ]:
        if isinstance(step, list):
            keyboard.type(step[0])
        else:
            with phone.page.expect_response("**/words"):
                tap(phone, step, "#words")
    phone.sees("open 33.33%", "#glance")
    assert [text.rstrip() for text in phone.text.input_value().splitlines()[3:]] == [
        *("if luck <= might:", '  result "open"', "result \u201cstuck\u201d")
    ]
    expect(phone.text).to_be_focused()
    # To indent a step would make a fault, whose fixes take the place of these buttons as soon as they arrive.
    keyboard.type("\n# why")
    tap(phone, "Indent more")
    expect(line(phone, 7)).to_have_js_property("textContent", "  # why")
    tap(phone, "Take back typing")
    expect(line(phone, 7)).to_have_js_property("textContent", "# why")
    expect(phone.text).to_have_css("font-size", "16px")
    assert phone.text.get_attribute("autocapitalize") == "none"


def test_a_fault_is_mended_with_a_tap_and_the_chart_stays(phone):
    good = phone.text.input_value()
    phone.text.fill(good.replace(">= 15", "is at least 13"))
    phone.sees("Line 5. That test is written >=.", "#fault")
    expect(line(phone, 5)).to_have_class("wrong")
    phone.sees("40.00%", ".chart")
    phone.page.locator(".fixes button").tap()
    expect(phone.text).to_have_value(good.replace("15", "13"))
    phone.sees("50.00%", ".chart")
    phone.sees("\u25b2\u00a010 points", "#moved")
    expect(line(phone, 5)).not_to_have_class("wrong")


def test_settings_and_reach_follow(phone):
    expect(line(phone, 6)).to_have_attribute("data-reach", "40%")
    phone.fill({"Bonus": "14"})
    expect(line(phone, 7)).to_have_attribute("data-reach", "never")
    phone.sees("Line 7 is never reached, with these settings.", "#reach")
    phone.fill({"Bonus": "lots"})
    phone.sees("whole number", "#settings .error")
    phone.fill({"Bonus": "4"})
    phone.sees("success 50%", "#glance")
    tap(phone, "Put these in the text")
    expect(phone.text).to_have_value(re.compile("given bonus = 4\n"))
    phone.text.fill("rule Big\nresult d1000000")
    phone.sees("d1000000", "#sample")
    first = phone.page.locator("#sample .answer").text_content()
    tap(phone, "Roll again")
    expect(phone.page.locator("#sample .answer")).not_to_have_text(first)


def test_a_fix_taken_by_keyboard_leaves_the_focus_in_the_text(phone):
    phone.text.fill("rule It\nreturn 3")
    phone.sees("Line 2.", "#fault")
    expect(phone.page.locator("#editor")).to_have_attribute("data-state", "old")
    phone.page.locator(".fixes button").press("Enter")
    expect(phone.text).to_have_value("rule It\nresult 3")
    expect(phone.text).to_be_focused()


def test_the_line_being_typed_stays_above_the_tray(phone):
    phone.page.set_viewport_size({"width": 390, "height": 420})
    phone.text.fill("rule Long\nx = 0\n" + "add 1 to x\n" * 30)
    phone.page.keyboard.type("return x")
    phone.sees("Line 33.", "#fault")
    typed, tray = line(phone, 33).bounding_box(), phone.page.locator(".tray").bounding_box()
    assert 0 < typed["y"] + typed["height"] <= tray["y"] <= 421 - tray["height"]


def test_slow_odds_give_way_to_the_next_edit(phone):
    with phone.page.expect_request("**/odds"):
        phone.text.fill("rule Slow\nx = 1\nrepeat 30 times: x = (x * d100 + d100) % 1000003\nresult x")
    expect(phone.page.locator("#editor")).to_have_attribute("data-state", "busy")
    phone.text.fill(DOOR)
    phone.sees("open 33.33%", "#glance")
    expect(phone.page.locator("#fault")).to_be_empty()


def test_no_text_is_lost(phone):
    page, broken = phone.page, DOOR + "half a li"
    phone.text.fill(broken)
    page.reload()
    expect(phone.text).to_have_value(broken)
    phone.press("Rulebook", "link")
    page.go_back()
    expect(phone.text).to_have_value(broken)

    phone.go("make")
    phone.press("Plain attack", "link")
    phone.sees("Odds of Plain attack")
    page.go_back()
    phone.press("Door", "link")
    expect(phone.text).to_have_value(broken)

    if phone.is_site:  # It has no connection to lose.
        phone.text.fill(DOOR.replace("2", "3"))
    else:
        page.context.set_offline(True)
        phone.text.fill(DOOR.replace("2", "3"))
        expect(page.locator("#offline")).to_be_visible()
        tap(phone, "Save")
        expect(page.locator("#refusal")).to_contain_text("no connection")
        page.context.set_offline(False)
    expect(page.locator("#glance")).to_contain_text("open 50%")
    phone.faults.clear()

    phone.go("make")
    tap(phone, "Discard")
    tap(phone, "Bring back")
    page.reload()
    phone.press("Door", "link")
    expect(phone.text).to_have_value(DOOR.replace("2", "3"))


def test_saving_renaming_removing_and_undo(phone):
    phone.text.fill("rule Hatch\nresult x")
    tap(phone, "Save")
    phone.sees("Not saved. Line 2", "#refusal")
    phone.text.fill(DOOR.replace("Door", "Hatch"))
    phone.press("Save")
    phone.sees("Saved the rule Hatch.")
    phone.press("Undo")
    phone.sees("open 33.33%", "#glance")
    phone.press("Save")
    phone.press("In the rulebook", "link")
    phone.press("Edit", "link")
    phone.text.fill(DOOR.replace("Door", "Trapdoor"))
    phone.go("make/edit?edit=Hatch")
    phone.press("Go on with them", "link")
    phone.press("Save, in place of Hatch")
    phone.press("Remove")
    phone.sees("Removed Trapdoor.")
    phone.press("Undo")
    assert phone.page.locator(".shelf").first.locator("b").all_inner_texts() == ["Trapdoor"]
    phone.go("make")
    expect(phone.page.locator("#drafts")).to_be_hidden()


def test_a_rule_travels(phone, tmp_path):
    page, asked = phone.page, []
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    page.reload()
    phone.text.fill(DOOR)
    tap(phone, "BBCode")
    expect(page.get_by_label("To copy")).to_have_value(re.compile(r"open +33\.33%"))
    tap(phone, "Link")
    expect(page.get_by_label("To copy")).to_have_value(re.compile("/make/edit#rule="))
    link = page.get_by_label("To copy").input_value()
    tap(phone, "Copy")
    phone.sees("Copied.")
    with page.expect_download() as download:
        tap(phone, "Download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert (file.name, file.read_text()) == ("door.rule", DOOR)

    phone.text.fill("rule Mine\nresult 1")
    phone.go("make")
    phone.open("Open a file or a link")
    page.get_by_label("A link to a rule").press("ControlOrMeta+v")
    phone.press("Open the link")
    phone.sees("open 33.33%", "#glance")
    expect(page.locator("#from-link")).to_be_visible()
    assert page.url == link and not any(link.partition("=")[2] in url for url in asked)
    page.goto(link[:-9])
    phone.sees("only part of one", "#unopened")
    phone.go("make")
    assert page.locator("#drafts b").all_inner_texts() == ["Mine"]

    phone.open("Open a file or a link")
    page.get_by_label("A .rule file").set_input_files(file)
    phone.press("Open the file")
    phone.sees("open 33.33%", "#glance")
    page.reload()
    expect(phone.text).to_have_value(DOOR)
    phone.go("rulebook")
    expect(page.get_by_role("link", name=re.compile("^Door"))).to_have_count(0)


def test_dice_from_the_workbench_become_text(phone):
    phone.go("workbench?dice=2d6%2Bcharm&p.charm=1")
    phone.press("Save this as a rule", "link")
    for place, (totals, result) in enumerate([("7 or less", "No"), ("otherwise", "Yes")]):
        phone.page.get_by_label("Totals").nth(place).fill(totals)
        phone.page.get_by_label("Result").nth(place).fill(result)
    phone.press("Write the rule")
    phone.sees("Yes 58.33%", "#glance")
    expect(phone.text).to_have_value(re.compile("given charm = 1"))


def test_values_that_are_tried_outlast_a_reload_and_go_in_a_link(phone):
    phone.fill({"Bonus": "4"})
    phone.sees("success 50%", "#glance")
    phone.page.reload()
    phone.sees("success 50%", "#glance")
    expect(phone.page.get_by_label("Bonus", exact=True)).to_have_value("4")
    tap(phone, "Link")
    shared = phone.page.get_by_label("To copy")
    expect(shared).to_be_visible()
    link = shared.input_value()
    phone.fill({"Bonus": "6"})
    phone.sees("success 60%", "#glance")
    phone.go("make/edit" + link[link.index("#rule=") :])
    phone.sees("success 50%", "#glance")
    phone.fill({"Bonus": "2"})
    phone.sees("success 40%", "#glance")
