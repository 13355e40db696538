"""`sc2harness report`, on scripted games. The tests that take `page` need Chromium on PATH."""

import re
import shutil
import sys
from dataclasses import replace
from itertools import combinations

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from sc2harness.dataset import Failure
from sc2harness.emulator import Emulation
from sc2harness.model import PlayerStats
from sc2harness.reports.html import index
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


class Phantoms(Emulation):
    """A Sentry is there for 15 seconds, and then Adepts and a Stalker for the rest of the game."""

    def advance(self, loop, inputs):
        state = super().advance(loop, inputs)
        extra = {} if loop < 100 else {"Sentry": 1} if loop < 440 else {"Adept": 2, "Stalker": 1}
        return replace(state, units={**state.units, **extra})


class InDebt(Emulation):
    def advance(self, loop, inputs):
        return replace(super().advance(loop, inputs), minerals=-9.9e8)


def named(game, *names):
    return replace(game, players=tuple(replace(p, name=n) for p, n in zip(game.players, names, strict=True)))


def text(path):
    return path.read_text(encoding="utf-8")


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """In order: a pass, its duplicate, an empty file, and two failures that share a file name."""
    folder = tmp_path_factory.mktemp("games")
    write(named(sample("Terran", "Zerg"), "Ann", "Bob"), folder / "a&amp;b.SC2Replay")
    shutil.copy(folder / "a&amp;b.SC2Replay", folder / "copy.SC2Replay")
    (folder / "empty.SC2Replay").touch()
    write(failing_game(), folder / "round 1/game.SC2Replay")
    write(named(replace(failing_game(), loops=2001), "Cy", ""), folder / "round 2/game.SC2Replay")
    return folder


@pytest.fixture(scope="module")
def site(games, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    result = run(games, "--out", out, "--pages", 1)
    assert (result.exit_code, result.stdout) == (1, f"{out / 'index.html'}: failed; pages for 1 of 4 games\n")
    return out


@pytest.fixture(scope="module")
def early(games, tmp_path_factory):
    """Of the game that passes, up to 2:00, with a tolerance that it cannot meet."""
    out = tmp_path_factory.mktemp("early")
    limits = ("--until", "2:00", "--mineral-error", "0@6:00")
    assert run(games, "--out", out, "--name", "ann", "--players", "Terran", *limits).exit_code == 1
    return out


def test_only_our_own_old_pages_go(games, site, tmp_path):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    theirs = dict.fromkeys(["games-2024.html", "game-9-player-1.html", "notes.html"], b"mine")
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    run(games, "--out", tmp_path, "--pages", 0, "--name", "Ann")
    after = contents(tmp_path)
    assert b"Cy" not in after.pop("index.html")
    assert after == theirs


@pytest.mark.parametrize("name", ["index.html", "game-4-player-1.html"])
def test_a_foreign_file_in_the_way_is_refused(games, tmp_path, name):
    (tmp_path / name).write_text("mine", encoding="utf-8")
    result = run(games, "--out", tmp_path, "--pages", 1)
    assert (result.exit_code, f"{name} is in the way" in result.stderr) == (2, True)
    assert contents(tmp_path) == {name: b"mine"}


def test_the_old_report_stays_until_the_new_is_whole(games, site, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    assert run(games / "round 1", "--out", tmp_path, "--name", "nobody").exit_code == 2
    monkeypatch.setattr("sc2harness.reports.html.index_pages", interrupt)
    assert run(games, "--out", tmp_path, "--name", "Cy").exit_code == 130
    assert contents(tmp_path) == contents(site)


def test_a_page_that_cannot_be_drawn_is_said_so(games, tmp_path, monkeypatch):
    monkeypatch.setattr("sc2harness.cli.report._draw", lambda *_: Failure("error", "no ink"))
    assert "no ink" in run(games, "--out", tmp_path, "--name", "Cy").stderr
    assert "it could not be drawn" in text(tmp_path / "index.html")


def test_a_page_tells_the_divergence_and_keeps_text_as_text(site):
    page = text(site / "game-4-player-1.html")
    assert "(loop 462) the game has <b>1 Zealot</b> and the emulator has <b>0</b>" in page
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
        assert "units of unknown type" not in page
        assert page.count("Estimated from the orders") == 1


def test_a_long_table_goes_on_in_further_pages(games, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_TABLE_BYTES", 1500)
    run(games, "--out", tmp_path, "--pages", 0)
    parts = [text(path) for path in tmp_path.iterdir()]
    assert len(parts) > 1
    assert sum(part.count('<td class="wrap game"') for part in parts) == 7
    assert "round 1" in text(tmp_path / "index.html")


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """At a phone's width. No page may ask for anything but pages, or raise an error."""
    page = browser.new_page(offline=True, viewport={"width": 360, "height": 800})
    faults = []
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert not faults


def names(page):
    return page.locator("#games tbody tr:visible td:first-child bdi").all_inner_texts()


def overlap(one, other):
    sides = (("left", "right"), ("top", "bottom"))
    return all(one[start] < other[end] and other[start] < one[end] for start, end in sides)


def drawn(page, tmp_path, game, *options, player=1):
    run(write(game, tmp_path / "game.SC2Replay"), "--out", tmp_path / "out", *options)
    page.goto((tmp_path / f"out/game-1-player-{player}.html").as_uri())


@pytest.mark.heavy
class TestInABrowser:
    def test_a_player_is_found_by_name_with_the_keyboard(self, page, site):
        page.goto((site / "index.html").as_uri())
        assert names(page) == [HOSTILE, "Cy", "Ann", "Bob", "Ann", "Bob"]
        page.focus("#search")
        page.keyboard.type("document.TITLE")
        assert (names(page), page.inner_text("#found")) == ([HOSTILE], "1 of 7 rows")
        for key in ["Tab"] * 9 + ["Enter"]:
            page.keyboard.press(key)
        assert page.inner_text("#name") == HOSTILE
        assert page.title() == f"{HOSTILE}, game.SC2Replay"

    def test_sort_and_search_are_there_after_going_back(self, page, site):
        page.goto((site / "index.html").as_uri())
        page.fill("#search", "round")
        for _ in range(2):
            page.get_by_role("button", name=re.compile("^game")).press("Enter")
        assert names(page) == ["Cy", HOSTILE]
        page.locator("#games a").click()
        page.wait_for_selector("#name")
        page.go_back()
        assert names(page) == ["Cy", HOSTILE]
        assert page.inner_text("th[aria-sort=descending] button") == "game"

    def test_a_row_is_one_players(self, page, tmp_path):
        game = named(sample("Protoss", "Zerg"), "Ann", "Bob")
        drone = next(e for e in game.tracker_events if e.loop and getattr(e, "unit_type", "") == "Drone")
        drone.unit_type = "Roach"
        drawn(page, tmp_path, game, "--type-error", "0.5")
        page.get_by_text("All games").click()
        page.wait_for_selector("#games")
        bob, ann = (row.locator("td").all_inner_texts() for row in page.locator("#games tbody tr").all())
        assert (bob[0].split()[:2], ann[0].split()[:2]) == (["failed", "Bob"], ["passed", "Ann"])
        assert ("type_error is" in bob[0], float(bob[4]) > 0.5, bob[7] != "-") == (True, True, True)
        assert ("type_error is" in ann[0], ann[4], ann[7]) == (False, "0.00", "-")

    def test_counts_agree_and_games_are_told_apart(self, page, site):
        page.goto((site / "index.html").as_uri())
        counts = "4 games: 1 passed, 2 failed, 1 unreadable. Listed but not counted: 1 duplicate."
        assert page.inner_text("#counts") == counts
        assert page.locator("#groups tbody tr").first.locator("td").all_inner_texts()[:2] == ["4", "2"]
        labels = [label.replace("\\", "/") for label in page.locator("td.game > bdi").all_inner_texts()]
        assert labels[:2] == ["round 1/game.SC2Replay", "round 2/game.SC2Replay"]
        assert "run again with --pages 2" in page.locator("#games tr", has_text="round 2").inner_text()

    def test_wrong_rules_head_the_index(self, page, games, tmp_path):
        game = games / "a&amp;b.SC2Replay"
        run(game, "--out", tmp_path, "--pages", 0)
        page.goto((tmp_path / "index.html").as_uri())
        assert page.locator("#rules .reason").count() == 0
        result = run(game, "--out", tmp_path, "--emulator", "tests.support.broken:slow_workers")
        assert "rules that the emulator has wrong" in result.stderr
        page.reload()
        assert page.locator("h2").first.inner_text() == "The emulator's rules 2 wrong"
        assert page.locator("#rules .reason").last.inner_text().startswith("Drone takes 299 loops")
        page.get_by_text("See that player").last.click()
        assert page.inner_text("#name") == "Bob"

    def test_a_crash_is_told_to_its_end(self, page, tmp_path):
        script = tmp_path / "crash.py"
        script.write_text(
            "import sys\nsys.exit(('x' * 300 + '\\n') * 9 + 'KeyError: <Zealot>')", encoding="utf-8"
        )
        drawn(page, tmp_path, failing_game(), "--emulator-cmd", f'"{sys.executable}" "{script}"')
        assert page.inner_text("#failures").splitlines()[-1].strip() == "KeyError: <Zealot>"
        page.goto((tmp_path / "out/index.html").as_uri())
        assert page.inner_text("#games .reason").endswith("KeyError: <Zealot>")
        assert page.evaluate("document.documentElement.scrollWidth") == 360

    def test_no_window_is_claimed_past_until(self, page, early):
        assert sorted(contents(early)) == ["game-1-player-1.html", "index.html"]
        for name in contents(early):
            page.goto((early / name).as_uri())
            told = page.text_content("body")
            assert re.search(r"mineral_error to (1:59|2:00) is", told)
            assert not re.search("to [36]:00", told)

    def test_the_type_that_diverges_has_a_chart_though_others_are_further_off(self, page, tmp_path):
        drawn(page, tmp_path, sample("Protoss", "Zerg"), "--emulator", f"{__name__}:Phantoms")
        titles = [chart.get_attribute("aria-label") for chart in page.locator("#comparisons svg").all()]
        assert titles[:3] == [
            "Sentry, first to stay off",
            "Adept, furthest off",
            "Stalker, next furthest off",
        ]

    def test_no_label_of_a_chart_is_cut_off_or_covered(self, page, tmp_path):
        drawn(page, tmp_path, sample("Protoss", "Zerg"), "--emulator", f"{__name__}:InDebt")
        boxes = "all => all.map(e => e.getBoundingClientRect().toJSON())"
        assert "-800M" in page.text_content("#comparisons")
        for chart in page.locator("svg:visible").all():
            [whole], labels = chart.evaluate_all(boxes), chart.locator("text").evaluate_all(boxes)
            for label in labels:
                assert whole["left"] <= label["left"] < label["right"] <= whole["right"]
                assert whole["top"] <= label["top"] < label["bottom"] <= whole["bottom"]
            assert not [pair for pair in combinations(labels, 2) if overlap(*pair)]

    def test_archon_users_have_their_own_names(self, page, tmp_path):
        script = Script()
        seat = script.player("Terran", user_ids=(2, 0), name="Ann & Bob")
        seat.select(4, seat.town_hall)
        seat.set_group(6, 7)
        drawn(page, tmp_path, script.replay(500))
        charts = {
            c.get_attribute("aria-label"): c.text_content() for c in page.locator("#play svg:visible").all()
        }
        assert {title: "bases 7" in told for title, told in charts.items()} == {
            "Control groups of Ann": True,
            "Control groups of Bob": False,
        }

    def test_how_a_player_played(self, page, early):
        page.goto((early / "game-1-player-1.html").as_uri())
        assert page.locator("#groups tbody th").all_inner_texts() == ["1 army", "4 bases", "5 production"]
        recalls = {
            r.locator("th").inner_text(): r.locator("td").last.inner_text()
            for r in page.locator("#roles tbody tr").all()
        }
        assert [role for role, share in recalls.items() if share != "0%"] == ["army", "production", "bases"]
        steps = [step.split() for step in page.locator(".steps li").all_inner_texts()]
        assert [(supply, name) for supply, _, name in steps[:3]] == [
            ("12", "SCV"),
            ("13", "SCV"),
            ("14", "SupplyDepot"),
        ]

    @pytest.mark.parametrize("width", [320, 800, 1200])
    def test_measures_are_explained_and_nothing_is_off_the_screen(self, page, site, width):
        page.set_viewport_size({"width": width, "height": 800})
        for name, measures in (
            ("index.html", "thead th:nth-child(n+4)"),
            ("game-4-player-1.html", ":is(#measures, #scores) tbody th"),
        ):
            page.goto((site / name).as_uri())
            assert page.locator(measures).count() == page.locator(f"{measures} small:visible").count() > 10
            ends = page.eval_on_selector_all(
                "td, th, .reason", "all => all.map(e => e.getBoundingClientRect().right)"
            )
            assert max(ends) <= width == page.evaluate("document.documentElement.scrollWidth")
