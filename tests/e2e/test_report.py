"""`foliot report`. Its page is opened in Chromium, by tests/report/read_page.js."""

import json
import subprocess

import pytest
from ambush import GAME, record
from conftest import PATIENCE, ROOT, Foliot

MARKUP = "<img src=x onerror=alert(1)>'\"&amp;$"


@pytest.fixture(scope="module")
def page(binary, tmp_path_factory):
    """Wins after 42, 72 and 132 ticks; a loss; a minute of nothing; and a game with odd names."""
    foliot = Foliot(binary, tmp_path_factory.mktemp("report"))
    for n, last in enumerate([40, 70, 130]):
        record(foliot, f"runs/win{n}.replay", stabs=[10, 20, 30, last], ticks=last + 5)
    record(foliot, "runs/loss.replay", trips=[5], ticks=15)
    record(foliot, "runs/idle.replay", ticks=3600)
    odd = foliot.write(f"{MARKUP}.yaml", GAME.read_text().replace(
        "name: ambush", f"name: {json.dumps('</title>' + MARKUP)}\n"
        f"invariants: {{{json.dumps(MARKUP)}: now < 3}}"))
    record(foliot, f"runs/{MARKUP}.replay", game=odd)
    foliot.write("runs/bad.replay", "not a recording")
    foliot("report", "runs", "page.html", status=2)
    done = subprocess.run(["node", ROOT / "tests/report/read_page.js", foliot.folder / "page.html"],
                          capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def ambush(page):
    return page["games"]["ambush"]


def test_outcomes(ambush):
    assert ambush["Outcomes"]["rows"] == [
        ["Won", "3", "60%"], ["Lost", "1", "20%"], ["No outcome", "1", "20%"]]


def test_times_to_clear(ambush):
    # The first wave is cleared on tick 21, and the second on ticks 41, 71 and 131.
    assert ambush["Times to clear"]["rows"] == [
        ["The whole game", "3", "0.7s", "0.7s", "1.2s", "2.2s", "2.2s"],
        ["cellar, wave 1", "5", "3", *["0.35s"] * 5],
        ["cellar, wave 2", "3", "3", "0.33s", "0.33s", "0.83s", "1.83s", "1.83s"]]


def test_deaths_by_cause(ambush):
    assert ambush["Deaths by cause"]["rows"] == [
        ["hero", "bomb", "1", "100%"], ["rat", "hero", "6", "100%"]]


def test_heat_is_drawn_where_things_happened_on_the_level(ambush):
    def near(left, top, right, bottom):
        return pytest.approx([left / 200, top / 100, right / 200, bottom / 100], abs=0.02)
    maps = ambush["Heat maps"]["maps"]
    assert maps["Where players were"] == {"solids": near(100, 40, 140, 60),
                                          "heat": near(10, 20, 10, 20)}
    assert maps["Where players died"]["heat"] == near(10, 20, 10, 20)
    assert maps["Where others died"]["heat"] == near(50, 20, 150, 80.5)


def test_time_in_each_state(ambush):
    # The referee waits for the last 4 ticks of each win and the last 8 of the loss, of 3,870.
    rows = ambush["Time in each state"]["rows"]
    assert ["waiting", "0.33s", "0.5%"] in rows and ["watching", "1m4.2s", "99.5%"] in rows


def test_what_was_never_reached(ambush):
    assert [row[1] for row in ambush["Never reached"]["rows"]] == [
        "never entered: rat: fleeing", "never taken: referee: waiting -> watching"]


def test_texts_stay_text_and_nothing_is_fetched(page):
    odd = page["games"]["</title>" + MARKUP]
    assert odd["Recordings"]["rows"][0][0] == f"runs/{MARKUP}.replay"
    assert odd["Never reached"]["rows"][0][0].startswith(f"{MARKUP}.yaml:")
    assert [row[0] for row in page["problems"]] == [f"runs/{MARKUP}.replay", "runs/bad.replay"]
    assert MARKUP in page["problems"][0][1]
    assert not {"img", "script"} & set(page["tags"])
    assert page["complaints"] == [] and page["requests"] == 1


def test_every_link_leads_to_its_section_and_the_page_fits_a_phone(page):
    assert page["links"] == {"count": 16, "broken": 0}
    assert page["phoneWidth"] <= 390


def test_the_page_does_not_depend_on_the_threads(foliot):
    for seed in range(6):
        foliot("run", "drones", "--seed", seed, "--ticks", 100 + 50 * (seed % 3), "--inputs", "-",
               "--record", f"{seed}.replay", input='{"tick": 1, "player": 1, "join": "ann"}')

    def page_with(threads):
        foliot("report", ".", "page.html", "--threads", threads)
        return (foliot.folder / "page.html").read_bytes()
    assert page_with(1) == page_with(4)


def test_it_replaces_nothing_but_a_report(foliot):
    record(foliot, "a.replay")
    before = (foliot.folder / record(foliot, "b.replay")).read_bytes()
    assert "report.html" in foliot("report", "a.replay", "b.replay", status=2).stderr
    assert (foliot.folder / "b.replay").read_bytes() == before
    mine = foliot.write("index.html", "<!doctype html>mine")
    assert "--force" in foliot("report", "a.replay", mine, status=2).stderr
    assert "no page" in foliot("report", mine, "new.html", status=2).stderr
    assert mine.read_text().endswith("mine") and not (foliot.folder / "new.html").exists()
