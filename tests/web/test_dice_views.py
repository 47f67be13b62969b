"""The views of plain dice that a designer looks for."""

from pages import alerts, at_once, soup

from hearthrule import odds
from hearthrule.views.reports import odds_reports


def test_several_dice_are_compared_by_each_total_and_by_at_least(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        shown = soup(client.get("/workbench?dice=2d6&mode=compare&other=d12;+3d4+;(n)d4&p.n=2"))
    each, at_least, at_most = (
        [[cell.text for cell in row.select("td")] for row in one.select("tr")]
        for one in shown.select("table")
    )
    assert each[12][:5] == ["12", "2.78%", "8.33%", "1.56%", "0%"]
    assert at_least[8][:5] == ["8", "41.67%", "41.67%", "50.00%", "6.25%"]
    assert at_most[3][:5] == ["3", "8.33%", "25.00%", "1.56%", "18.75%"]


def test_the_figures_list_each_total_that_the_chart_groups(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        rows = soup(client.get("/workbench?dice=d100")).select("tbody tr")
    assert [cell.text for cell in rows[14].select("td")] == ["15", "1.00%", "86.00%", "15.00%"]


def test_a_chart_keeps_the_place_of_a_total_that_cannot_come():
    [report] = odds_reports(odds("d{1,2,5} * 10"), "")
    bars = [(bar["x"], bar["at_least"]) for bar in report.chart()["data"]["values"]]
    assert bars == [("10", 1), ("20", 2 / 3), ("30", 1 / 3), ("40", 1 / 3), ("50", 1 / 3)]


def test_an_offered_spelling_is_a_link(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        link = soup(client.get("/workbench?dice=[highest+3+of+4d6]")).select_one("#spellings-dice a")
        assert "Mean 12.24" in client.get(f"/workbench{link['href']}").text


def test_a_spelling_for_one_of_several_compared_leaves_the_rest(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        shown = soup(client.get("/workbench?dice=3d6&mode=compare&other=2d10;+1@3d6;+d20"))
        mended = soup(client.get(f"/workbench{shown.select_one('#spellings-other a')['href']}"))
    assert mended.select_one("[name=other]")["value"] == "2d10; 3d6kh1; d20"


def test_a_threshold_starts_at_the_median(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        shown = soup(client.get("/workbench?dice=count((n)d6+>=+4)&p.n=6&mode=sweep&measure=result>="))
    assert shown.select_one("[name=measure_at]")["value"] == "3"


def test_a_threshold_is_kept_while_another_question_is_asked(demo, monkeypatch):
    with at_once(demo, monkeypatch) as client:
        shown = soup(client.get("/workbench?dice=(n)d6&mode=compare&measure_at=3"))
    assert shown.select_one("#kept [name=measure_at]")["value"] == "3"


def test_a_spreadsheet_says_that_it_is_of_at_least(run, tmp_path):
    run(f"compare 2d6 d12 --at-least --out {tmp_path / 'a.csv'}")
    assert "chance of this or more" in (tmp_path / "a.csv").read_text("utf-8-sig")


def test_values_that_we_choose_stay_within_a_rules_rows(demo, monkeypatch):
    text = 'rule Night\ngiven bonus = 1\non 2d6 + bonus:\n  2-5: result "jail"\n  6+: result "fine"'
    demo.save_rules(text)
    with at_once(demo, monkeypatch) as client:
        for mode in ("sweep", "solve"):
            shown = client.get(f"/workbench?rule=Night&mode={mode}")
            assert not alerts(shown)
            assert min(int(row.td.text) for row in soup(shown).select("tbody tr")) == 0
        reading = soup(
            client.post(
                "/make/reading", data={"text": text, "edit": "Night", "p.bonus": "3", "usual.p.bonus": "1"}
            )
        )
    assert "p.bonus=3" in reading.find("a", string="Tune it")["href"]
