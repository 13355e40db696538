"""`sc2harness report`, on scripted games. The last test needs Chromium on PATH."""

import re
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from sc2harness.model import PlayerStats
from sc2harness.multitask import Span, Timeline
from sc2harness.reports.html import charts, pages
from tests.support.samples import sample
from tests.support.script import Script
from tests.support.writers import write

HOSTILE = "<script>document.title='run'</script>=1+1"


def run(*arguments):
    return CliRunner().invoke(app, ["report", "--jobs", "0", *map(str, arguments)])


def failing_game():
    """A Zealot that nobody ordered arrives at 0:20, and the bank is 1,000 minerals too high."""
    script = Script(map_name="<img src=x>")
    protoss = script.player("Protoss", name=HOSTILE)
    protoss.select(4, protoss.town_hall)
    protoss.set_group(6, 4)
    protoss.recall(8, 4)
    protoss.train(10, "Probe")
    protoss.select(290, protoss.workers[0])
    protoss.build(300, "Pylon", (30, 90))
    protoss.recall(400, 4)
    for loop in range(440, 1700, 280):
        protoss.train(loop, "Probe")
    protoss.birth(450, "Zealot", protoss.town_hall)
    script.player("Zerg", user_ids=())
    game = script.replay(2000)
    for event in game.tracker_events:
        if isinstance(event, PlayerStats):
            event.minerals += 1000
    return game


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    write(sample("Terran", "Zerg"), folder / "a&amp;b.SC2Replay")
    write(failing_game(), folder / "failing.SC2Replay")
    (folder / "empty.SC2Replay").touch()
    return folder


@pytest.fixture(scope="module")
def site(games, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    (out / "game-9-player-1.html").touch()
    (out / "notes.html").touch()
    result = run(games, "--out", out, "--pages", 1)
    assert (result.exit_code, result.stdout) == (1, f"{out / 'index.html'}: failed; pages for 1 of 3 games\n")
    return out


def test_the_failed_game_is_drawn_first_and_only_our_old_pages_go(site):
    assert sorted(path.name for path in site.iterdir()) == [
        "game-3-player-1.html",
        "index.html",
        "notes.html",
    ]


def test_a_page_tells_the_divergence_and_keeps_text_as_text(site):
    page = (site / "game-3-player-1.html").read_text(encoding="utf-8")
    assert "(loop 462) the game has <b>1 Zealot</b> and the emulator has <b>0</b>" in page
    assert "Zealot, the type furthest off" in page
    assert "TrainProbe" in page
    assert "&lt;script&gt;" in page
    assert not re.search("<script|<img", page)


@pytest.mark.parametrize("tracker", [True, False])
def test_a_passed_run_exits_0_and_an_unchecked_one_2(tmp_path, tracker):
    game = sample("Protoss", "Zerg")
    path = write(game if tracker else replace(game, tracker_events=None), tmp_path / "a.SC2Replay")
    result = run(path, "--out", tmp_path / "out", "--pages", int(not tracker))
    assert result.exit_code == (0 if tracker else 2)
    if not tracker:
        page = (tmp_path / "out/game-1-player-2.html").read_text(encoding="utf-8")
        assert "no tracker events" in page
        assert "units of unknown type" in page


def test_a_long_table_goes_on_in_further_pages(games, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "_TABLE_BYTES", 900)
    run(games, "--out", tmp_path, "--pages", 0)
    parts = [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()]
    assert len(parts) > 1
    assert sum(part.count('<td class="game"') for part in parts) == 3
    assert "failing.SC2Replay" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_charts_of_a_very_long_game_stay_small_and_keep_the_one_bad_tick():
    loops = range(0, 300_000, 22)
    points = [charts.Point(loop, loop % 7, 4000 if loop == 2200 else loop % 5) for loop in loops]
    svg = charts.comparison("$x<", "units", points, [], loops[-1], None)
    assert ">4000<" in svg
    assert "$x&lt;" in svg
    spans = tuple(Span(loop, loop + 22, ("army", "workers")[loop // 22 % 2]) for loop in loops)
    timeline = Timeline(1, 0, loops.stop, ((),) * 10, spans, (tuple(loops),) * 10)
    assert len(svg) + len(charts.control_groups(timeline, "", 10.5, None)) < 500_000


@pytest.mark.heavy
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser(site):
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))

        def order():
            return page.locator("td.game > span").all_inner_texts()

        page.goto((site / "index.html").as_uri())
        assert page.inner_text("#verdict") == "failed"
        assert order() == ["failing.SC2Replay", "empty.SC2Replay", "a&amp;b.SC2Replay"]
        page.get_by_role("button", name="type error").click()
        assert order() == ["a&amp;b.SC2Replay", "failing.SC2Replay", "empty.SC2Replay"]
        page.get_by_role("button", name="type error").click()
        assert order() == ["failing.SC2Replay", "a&amp;b.SC2Replay", "empty.SC2Replay"]
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.locator("td.game a").click()
        assert page.inner_text("#name") == HOSTILE
        assert page.title() == "failing.SC2Replay, player 1"
        assert page.locator("svg:visible").count() == 6
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert requests == [(site / name).as_uri() for name in ("index.html", "game-3-player-1.html")]
        assert not errors
