"""The site's links, its slow odds, and how it stays on a device."""

import re
import shutil

from playwright.sync_api import expect
from screens import Screen
from sites import downloaded, note, tab_at

from tools.site.hosting import SUBFOLDER
from tools.site.publishing import publish

SLOW = "workbench?rule=duel&mode=sweep&x=a_hp&x_values=300..900&y=&p.b_hp=300"
KEPT = "All of Hearthrule is on this device"
CHECK_FOR_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
  return Boolean(registration.waiting);
}"""
TAKEN_OVER = """async (address) => {
  const registration = await navigator.serviceWorker.getRegistration(address);
  for (let looks = 0; registration.waiting && looks < 600; looks++) await new Promise((go) => setTimeout(go, 100));
}"""


def test_links_open_for_a_stranger_and_the_host_learns_nothing(profile, host, browser):
    author = tab_at(profile, host, "workbench?rule=")
    author.fill({"Dice": "d20+secret >= 15"})
    author.sees("Odds of d20+secret")
    chart = author.page.url
    author.go("make/edit")
    author.page.get_by_label("The rule").fill("rule Secret\nresult d4 = 1")
    author.page.get_by_role("button", name="Link").click()
    expect(author.page.get_by_label("To copy")).to_have_value(re.compile("#rule="))
    rule = author.page.get_by_label("To copy").input_value()

    for link, words in ((chart, "Odds of d20+secret"), (rule.replace("#rule", "%23rule"), "Odds of Secret")):
        with browser.new_context() as context:
            stranger = Screen(context, author.address)
            stranger.page.goto(link)
            stranger.sees(words)
    with profile.expect_page() as opened:
        author.page.get_by_role("link", name="Rulebook").click(button="middle")
    expect(opened.value).to_have_title("Rulebook · Hearthrule")
    for path, headers in host.asked:
        assert path.startswith(SUBFOLDER) and (host.folder / path.removeprefix(SUBFOLDER)).exists()
        assert not re.search("secret|rule=|workbench", path + headers, re.IGNORECASE)


def test_back_and_forward_return_to_the_place(table):
    table.press("Rulebook", "link")
    table.press("Surprise", "link")
    table.page.go_back()
    assert table.page.evaluate("scrollY") > 0 and table.page.title() == "Rulebook · Hearthrule"
    table.page.go_back()
    table.sees("Travel 1 turn")
    table.page.go_forward()
    table.page.go_forward()
    table.sees("Surprise", "h1")
    table.go("studies//surprise")
    assert table.page.url == f"{table.address}studies/surprise"
    table.go("no/such/page")
    table.press("Back to the table", "link")


def test_slow_odds_can_be_stopped_or_left_and_hold_nothing_up(table):
    tab = table.page.tab
    table.go("workbench?rule=chase")
    with table.page.expect_navigation():
        tab.goto(table.address + SLOW)
        tab.get_by_role("button", name="Stop").click()
    table.sees("That was stopped. Change a setting")
    table.page.get_by_label("Values").first.fill("300..901")
    expect(tab.locator("#work")).to_be_visible()
    table.page.get_by_label("Values").first.fill("1..2")
    table.fill({"B HP": "2"})
    table.sees("by A HP", ".panel")
    table.page.get_by_label("Values").first.fill("300..902")
    expect(tab.locator("#work")).to_be_visible()
    table.press("Table", "link")
    table.press("Travel 1 turn")
    expect(tab.locator("#work")).to_be_hidden()
    table.go("workbench?dice=2d6")
    table.sees("16.67%")


def test_an_action_is_stored_while_slow_odds_go_on(table, profile, host):
    bench = tab_at(profile, host, "workbench?rule=chase")
    bench.page.tab.goto(bench.address + SLOW)
    expect(bench.page.tab.locator("#work")).to_be_visible()
    table.press("Travel 1 turn")
    with bench.page.expect_navigation():
        bench.page.tab.get_by_role("button", name="Stop").click()
    bench.sees("That was stopped. Change a setting")


def test_it_installs_and_reopens_with_the_server_stopped(table, profile, host):
    note(table, "Before the storm.")
    table.go("campaign")
    table.sees(KEPT)
    assert not profile.new_cdp_session(table.page.tab).send("Page.getInstallabilityErrors")[
        "installabilityErrors"
    ]
    host.stop()
    table.go("workbench?dice=100d10kh50")  # This tab has yet to import flint.
    table.sees("Mean 397.93")
    table.page.close()

    again = tab_at(profile, host)
    again.sees("Before the storm.", ".last")
    again.press("Travel 1 turn")
    again.go("workbench?dice=100d10kh50")
    again.sees("Mean 397.93")
    again.open("Download")
    for name, start in (("PDF", b"%PDF"), ("Excel", b"PK")):
        assert downloaded(again, name).read_bytes().startswith(start)
    again.go("make/edit")
    again.sees("success 40%", "#glance")


def test_an_update_arrives_whole_and_waits_for_the_tab_to_close(table, profile, host, tmp_path):
    def is_new(screen):
        return screen.page.evaluate("Boolean(window.isNew)")

    table.go("campaign")
    table.sees(KEPT)
    files = shutil.copytree(next(host.folder.glob("*/main.js")).parent, tmp_path / "files")
    with (files / "static" / "page.js").open("a") as script:
        script.write("window.isNew = true;")
    publish(files, update := tmp_path / "update")
    script = next(update.glob("*/static/page.js"))
    whole = script.read_bytes()
    script.write_bytes(whole[:-5])
    host.folder = update
    assert not table.page.tab.evaluate(CHECK_FOR_UPDATE)
    table.page.reload()
    assert not is_new(table)

    script.write_bytes(whole)
    host.asked.clear()
    # A check of the browser's own may still be failing.
    assert any(table.page.tab.evaluate(CHECK_FOR_UPDATE) for _ in range(5))
    assert not any(path.endswith((".wasm", ".zst")) for path, _ in host.asked)
    table.page.reload()
    note(table, "Under the old version.")
    assert not is_new(table)

    outside = profile.new_page()
    outside.goto(host.address.removesuffix(SUBFOLDER))
    table.page.close()
    outside.evaluate(TAKEN_OVER, host.address)
    host.stop()
    again = tab_at(profile, host)
    again.sees("Under the old version.", ".last")
    assert is_new(again) and len(outside.evaluate("caches.keys()")) == 1
