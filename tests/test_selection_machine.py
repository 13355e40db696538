"""A player makes any moves at all, and the tracker must agree with a model that knows only sets."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import sc2harness
from sc2harness.game import Game, read_selections
from sc2harness.validation.selections import verify_selections
from tests.support.selection_client import MASK_KINDS, MAX_SELECTION, Client
from tests.support.writers import json_bytes, replay_bytes

groups = st.sampled_from([0, 1, 2, 9])
kinds = st.sampled_from(MASK_KINDS)
# A mask's layout changes after 8 and 32 positions.
counts = st.sampled_from([1, 2, 8, 9, 32, 33, 65, MAX_SELECTION]) | st.integers(0, MAX_SELECTION)


def assert_tracker_agrees(client):
    scripted = client.replay()
    replay, extracted = (sc2harness.load(write(scripted)) for write in (replay_bytes, json_bytes))
    assert (extracted.game_events, extracted.tracker_events) == (replay.game_events, replay.tracker_events)
    history = read_selections(replay)
    for loop, (lists, dead) in client.states.items():
        state = history.at(1, loop)
        tracked = [[(unit.unit_tag, unit.alive) for unit in units] for units in (*state.groups, state.active)]
        assert tracked == [[(tag, tag not in dead) for tag in sorted(units)] for units in lists]
    assert verify_selections(Game(replay))[1].findings == ()


class Player(RuleBasedStateMachine):
    client = None

    @initialize(size=st.sampled_from([12, 70, 70, 520]), seed=st.integers(0, 99))
    def start(self, size, seed):
        self.client = Client(size, seed)
        for group in (1, 2):
            self.move("Mask", self.client.select, self.client.some(min(size * 2 // 3, MAX_SELECTION)))
            self.move("Mask", self.client.set, group)

    def move(self, kind, make, *arguments):
        self.client.mask_kind = kind
        make(*arguments)
        self.client.end_move()

    @rule(kind=kinds, count=counts)
    def select(self, kind, count):
        self.move(kind, self.client.select, self.client.some(count))

    @rule(count=counts)
    def add(self, count):
        self.move("Mask", self.client.add, self.client.some(count))

    @rule(kind=kinds, count=counts)
    def deselect(self, kind, count):
        self.move(kind, self.client.deselect, self.client.some(count, self.client.selection))

    @rule(kind=kinds, group=groups, action=st.sampled_from(["set", "append", "clear"]))
    def assign(self, kind, group, action):
        self.move(kind, getattr(self.client, action), group)

    @rule(kind=kinds, group=groups)
    def recall(self, kind, group):
        self.move(kind, self.client.recall, group)

    @rule(kind=kinds, group=groups, appending=st.booleans())
    def steal(self, kind, group, appending):
        self.move(kind, self.client.steal, group, appending)

    @rule(kind=kinds, count=st.integers(1, 9))
    def deaths(self, kind, count):
        self.move(kind, self.client.kill, self.client.some(count))

    @rule(kind=kinds, count=st.integers(1, 3))
    def eggs_hatch(self, kind, count):
        self.move(kind, self.client.hatch, count)

    def teardown(self):
        if self.client:
            assert_tracker_agrees(self.client)


TestPlayer = Player.TestCase
TestPlayer.settings = settings(max_examples=20, stateful_step_count=25)


@pytest.mark.parametrize("kind", MASK_KINDS)
def test_the_largest_selection(kind):
    client = Client(MAX_SELECTION)
    client.mask_kind = kind
    everything = set(client.units)
    for move in (
        lambda: client.select(everything),
        lambda: client.set(3),
        lambda: client.kill(client.some(100) | {max(everything)}),
        lambda: client.recall(3),
    ):
        move()
        client.end_move()
    assert max(event.mask.positions[-1] for event in client.script.game_events if event.mask) > 490
    assert_tracker_agrees(client)
