"""The campaign in a browser's storage loses nothing."""

import json
import random
import sqlite3
from contextlib import closing

from playwright.sync_api import expect
from screens import Screen
from sites import downloaded, note, tab_at

from hearthrule import Campaign

# Sends notes as fast as the page takes them, and logs each once the page shows it as done.
KEEP_NOTING = """async (name) => {
  const shown = () => document.getElementById("view").contentDocument;
  for (let count = 0; ; count++) {
    const text = `${name} ${count} ${"x".repeat(count % 3 ? 0 : 900)}`.trim();
    const form = shown().getElementById("undo");
    form.elements.back.remove();
    form.append(Object.assign(shown().createElement("input"), { name: "text", value: text }));
    form.action = "/do/note";
    form.requestSubmit();
    while (shown().querySelector(".last .answer").textContent !== text) await new Promise((go) => setTimeout(go));
    console.info(text);
  }
}"""


def journal_of(screen):
    screen.go("campaign")
    file = downloaded(screen, "the campaign’s own file")
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Campaign(file) as campaign:
        return [entry.summary for entry in campaign.store.all_entries()]


def test_fifty_closings_at_random_moments_lose_no_acknowledged_action(table, profile, host):
    table.go("campaign")
    table.sees("All of Hearthrule is on this device")
    table.page.close()
    chance, acknowledged = random.Random(16), []
    for closing_number in range(50):
        if closing_number % 10 == 0:
            starting = profile.new_page()
            starting.goto(host.address)
            starting.wait_for_timeout(chance.uniform(0, 2000))
            starting.close()
        tab = tab_at(profile, host).page.tab
        tab.on("console", lambda line: line.type == "info" and acknowledged.append(line.text))
        with tab.expect_console_message(lambda line: line.type == "info"):
            tab.evaluate(f"void ({KEEP_NOTING})('Tab {closing_number}')")
        tab.wait_for_timeout(chance.uniform(0, 500))
        tab.close()
    journal = journal_of(tab_at(profile, host))
    assert len(acknowledged) >= 50 and len(set(journal)) == len(journal)
    assert [summary for summary in journal if summary in acknowledged] == acknowledged


def test_two_tabs_that_write_at_once_lose_nothing(table, profile, host):
    tabs = {"First": table, "Second": tab_at(profile, host)}
    done = []
    for turn in range(8):
        for name, screen in tabs.items():
            screen.go("do/note")
            screen.fill({"Text": f"{name} {turn}"})
        with table.page.expect_navigation(), tabs["Second"].page.expect_navigation():
            moment = table.page.evaluate("Date.now() + 300")
            for screen in tabs.values():
                screen.page.evaluate(
                    "(at) => { setTimeout(() => document.querySelector('.go button').click(), at - Date.now()) }",
                    moment,
                )
        winner, loser = sorted(tabs.values(), key=lambda screen: -screen.page.locator(".last").count())
        done.append(winner.page.locator(".last .answer").text_content())
        loser.sees("has changed since this was shown")
    assert journal_of(table)[1:] == done


def test_a_full_store_refuses_the_action_and_keeps_what_was_typed(profile, host):
    def allow(**quota):
        session.send(
            "Storage.overrideQuotaForOrigin", {"origin": host.address.partition("/some")[0], **quota}
        )

    table = tab_at(profile, host)
    table.press("Start the demo")
    table.page.close()
    # Chromium asks how much room there is only now and then, so the limit is set before the store is opened.
    session = profile.new_cdp_session(profile.new_page())
    allow(quotaSize=1)
    table = tab_at(profile, host, "do/note")
    table.fill({"Text": "One too many."})
    table.page.get_by_role("button", name="Note").click()
    expect(table.page.tab.get_by_role("alert")).to_contain_text("Not done: this browser has no room")
    expect(table.page.get_by_label("Text")).to_have_value("One too many.")
    assert len(journal_of(table)) == 1
    allow()
    note(table, "There is room.")
    table.page.reload()
    assert journal_of(table)[1:] == ["There is room."]


def test_a_refused_store_is_said_and_odds_still_work(browser, host):
    def refusing(route):
        refusal = "indexedDB.open = () => { throw new DOMException('', 'SecurityError') };\n"
        route.fulfill(response=(response := route.fetch()), body=refusal + response.text())

    with browser.new_context(service_workers="block") as context:
        context.route("**/storage.js", refusing)
        screen = Screen(context, f"{host.address}#/")
        screen.go()
        alert = screen.page.tab.get_by_role("alert")
        expect(alert).to_contain_text("no campaign can be opened or saved here")
        screen.page.get_by_role("button", name="Start the demo").click()
        expect(alert).to_contain_text("Not done: this browser refused to store it.")
        screen.go("party")
        screen.sees("nobody in the party")
        screen.go("workbench?dice=2d6")
        screen.sees("16.67%")


def test_it_asks_to_be_kept_and_prompts_for_a_download(profile, host, tmp_path):
    profile.add_init_script("navigator.storage.persist = async () => (window.wasAsked = true)")
    table = tab_at(profile, host, "campaign")
    table.sees("The browser may also clear it by itself", "#kept")
    table.go()
    table.press("Start the demo")
    assert table.page.tab.evaluate("window.wasAsked")
    expect(table.page.locator("#overdue")).to_have_count(0)
    table.go("campaign")
    table.sees(
        "has agreed not to clear it by itself. No download is known to hold its last 1 change", "#kept"
    )

    old = json.loads(downloaded(table, "Download the campaign").read_bytes())
    old["journal"][0]["at"] = "2020-03-15T12:00:00+00:00"
    (file := tmp_path / "old.json").write_text(json.dumps(old))
    for _ in range(2):
        table.go("campaign")
        table.page.get_by_label("A campaign that was downloaded").set_input_files(file)
        table.page.get_by_label("Load it in place").check()
        table.press("Import the campaign")
        expect(table.page.locator("#overdue")).to_have_count(0)
    table.go("campaign")
    table.press("Go back to campaign 2")
    table.sees("No download is known to hold its last 1 change, since 15 March.", "#overdue")
    downloaded(table, "Download it now")
    table.page.reload()
    expect(table.page.locator("#overdue")).to_have_count(0)
