"""One view of a game, in which each part is computed once, and only when it is asked for."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sc2harness.emulator.inputs import pressed
from sc2harness.emulator.protocol import Input
from sc2harness.errors import HarnessError
from sc2harness.fit.choice import Choice, choose_table, choose_without_births
from sc2harness.model import STANDARD_MODES, Command, Replay
from sc2harness.orders import Order, name_orders, read_orders
from sc2harness.selections.history import SelectionHistory
from sc2harness.selections.tracker import Step, track_selections
from sc2harness.survey import Survey
from sc2harness.survey.links import Uses
from sc2harness.survey.sightings import read_sightings
from sc2harness.tables import Balance, Constants, balance_for, constants_for, load_tables
from sc2harness.truth import Truth, read_truth


class Game:
    """`tables` is a folder of one's own tables. The parts are shared, so nobody may change them."""

    def __init__(self, replay: Replay, tables: Path | None = None) -> None:
        if not isinstance(replay, Replay):
            raise TypeError(f"expected a Replay, as sc2harness.load(path) gives, not {type(replay).__name__}")
        self.replay = replay
        self.tables = tables

    @cached_property
    def commands(self) -> list[Command]:
        """Those of every user, without their repeats."""
        return [event for event in self.replay.game_events if type(event) is Command]

    @cached_property
    def steps(self) -> list[Step]:
        return track_selections(self.replay.game_events)

    @cached_property
    def truth(self) -> Truth | None:
        if self.replay.tracker_events is None:
            return None
        truth = read_truth(self.replay.tracker_events)
        # A player of whom the tracker says nothing is a fault of the file, and not of the one who asks.
        truth.player_ids.update([0], (player.player_id for player in self.replay.players))
        return truth

    @cached_property
    def selections(self) -> SelectionHistory:
        return SelectionHistory(self.replay, self.steps, self.truth.unit if self.truth else None)

    @cached_property
    def unnamed_orders(self) -> list[Order]:
        """These need no table, so every game has them."""
        return read_orders(self.replay, self.steps)

    @cached_property
    def choice(self) -> Choice:
        """The table that fits. This and the parts below raise TableError where none does."""
        tables = load_tables(self.tables)
        if self.truth is None:
            return choose_without_births(self.replay, self._uses, tables)
        return choose_table(self.replay, self.steps, self.unnamed_orders, self.truth, tables)

    @cached_property
    def orders(self) -> list[Order]:
        return name_orders(self.unnamed_orders, self.choice.abilities)

    @cached_property
    def pressed(self) -> dict[int, list[Input]]:
        return pressed(self.replay, self.steps, self.orders)

    @cached_property
    def constants(self) -> Constants:
        replay, tables = self.replay, load_tables(self.tables)
        return constants_for(replay.base_build, self.choice.table, tables, replay.played_at, replay.expansion)

    @cached_property
    def _uses(self) -> Uses:
        return Uses(self.unnamed_orders, read_sightings(self.replay, self.steps, self.unnamed_orders))

    @cached_property
    def without_tracker(self) -> "Game":
        """The game as it would be if its file had no tracker events."""
        bare = Game(replace(self.replay, tracker_events=None, unit_positions=[]), self.tables)
        bare.steps, bare.unnamed_orders = self.steps, self.unnamed_orders
        return bare

    @cached_property
    def survey(self) -> Survey:
        """Buildings and deaths, from game events alone. Raises HarnessError for a game with other rules."""
        if self.truth is not None:
            return self.without_tracker.survey
        replay = self.replay
        if replay.mode not in STANDARD_MODES:
            raise HarnessError(f"{replay.file}: nothing can be estimated under the rules of {replay.mode}")
        table = replace(self.choice.table, unit_links=self._uses.unit_links(self.choice.table))
        return Survey(replay, self.steps, self.orders, self._uses.seen, table, self.constants)


def read_selections(replay: Replay) -> SelectionHistory:
    """Plays the game's selection events once, for any number of queries."""
    return Game(replay).selections


def named_orders(replay: Replay, tables: Path | None = None) -> list[Order]:
    """Every player's orders, named by the table that fits the game. Raises TableError where none does.

    `tables` is a folder of one's own tables.
    """
    return Game(replay, tables).orders


def read_balance(replay: Replay, tables: Path | None = None) -> Balance:
    """The game's constants, each with its origin. Raises TableError where no table fits."""
    table = Game(replay, tables).choice.table
    return balance_for(replay.base_build, table, load_tables(tables), replay.played_at, replay.expansion)
