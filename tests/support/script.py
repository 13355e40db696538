"""Scripts a game, for tests whose answer must be known.

    script = Script()
    protoss = script.player("Protoss")
    protoss.select(10, protoss.town_hall)
    probe = protoss.train(12, "Probe")
    replay = script.replay(loops=1344)
    path = write(replay, tmp_path / "game.SC2Replay")  # or "game.SC2Replay.json"

`train`, `hatch` and `build` write both the command and what came of it. Every other method writes one
side only, so that a test can make the two disagree. Make a player's selections in the order of time.
"""

from collections import Counter

from sc2harness import model
from sc2harness.model import ACTIVE_SELECTION, GroupAction, Mask
from tests.support.ledger import RECIPES, Ledger

# fmt: off
UNIT_LINKS = {
    "CommandCenter": 39, "SupplyDepot": 40, "Refinery": 41, "Barracks": 42, "Factory": 48, "SiegeTank": 55,
    "SCV": 67, "Marine": 70, "OrbitalCommand": 154, "Nexus": 81, "Pylon": 82, "Assimilator": 83,
    "Gateway": 84, "Stargate": 89, "CyberneticsCore": 94, "Zealot": 95, "Stalker": 96, "Sentry": 99,
    "Probe": 106, "WarpGate": 155, "Adept": 451, "Hatchery": 108, "Extractor": 110, "SpawningPool": 111,
    "Egg": 125, "Drone": 126, "Zergling": 127, "Overlord": 128, "Roach": 132, "Queen": 148, "Larva": 188,
    "MineralField": 506, "MineralField750": 508, "VespeneGeyser": 511,
}
"""As the AI Arena games of base build 75689 have them. Any other type is written as link 0."""
# fmt: on

_STARTS = {"Terran": ("CommandCenter", "SCV"), "Protoss": ("Nexus", "Probe"), "Zerg": ("Hatchery", "Drone")}
_FIELDS = [(7, -2), (6, -5), (0, -6), (1, -7), (3, -6), (8, -1), (7, 0), (7, -4)]
_GEYSERS = [(3, 7), (7, 3)]
_USER_FLAG, _SMART_FLAG = 0x100, 0x8
_LARVA_LOOPS, _MAX_LARVAE = 240, 3


class Script:
    def __init__(self, base_build=75689, version="4.10.0", map_name="Scripted"):
        self.base_build, self.version, self.map_name = base_build, version, map_name
        self.players, self.game_events, self.tracker_events = [], [], []
        self.types, self.places, self.deaths = {}, {}, {}

    def player(self, race, user_ids=None, **facts):
        """A player with the usual start. `user_ids=()` is the computer; `facts` go to `model.Player`."""
        player_id = len(self.players) + 1
        user_ids = (player_id - 1,) if user_ids is None else tuple(user_ids)
        facts = {"name": f"Scripted {race}", "is_computer": not user_ids} | facts
        self.players.append(Seat(self, model.Player(player_id, user_ids, race, **facts)))
        return self.players[-1]

    def new_unit(self, unit_type, place):
        tag = model.pack_tag(len(self.types) + 1, 1)
        self.types[tag], self.places[tag] = unit_type, place
        return tag

    def birth(self, loop, unit_type, player_id, place, creator=None, ability=None):
        tag = self.new_unit(unit_type, place)
        self.tracker_events.append(model.UnitBorn(loop, tag, unit_type, player_id, *place, creator, ability))
        return tag

    def replay(self, loops=None):
        """The game up to `loops`; by default, to a second after its last event."""
        if loops is None:
            loops = max(event.loop for event in self.game_events + self.tracker_events) + 22
        for seat in self.players:
            seat.larvae(loops)
        stats = [
            seat.ledger.stats(loop) for loop in [1, *range(160, loops + 1, 160)] for seat in self.players
        ]

        def in_order(events):
            return sorted((event for event in events if event.loop <= loops), key=lambda event: event.loop)

        players = tuple(seat.player for seat in self.players)
        mode = "archon" if any(len(player.user_ids) > 1 for player in players) else "melee"
        game, tracker = in_order(self.game_events), in_order(self.tracker_events + stats)
        sent = Counter()
        for event in game:
            if isinstance(event, model.Command | model.CommandRepeat):
                sent[event.user_id] += 1
                event.sequence = sent[event.user_id]
        return model.Replay(
            "scripted", self.base_build, self.version, loops, self.map_name, mode, players, game, tracker, {}
        )


class Seat:
    """One player. Game events come from `user_id`, at first the player's first user."""

    def __init__(self, script, player):
        self.script, self.player, self.player_id = script, player, player.player_id
        self.user_id = player.user_ids[0] if player.user_ids else None
        self.groups = {group: [] for group in range(ACTIVE_SELECTION + 1)}
        x, y = self.home = (30 * player.player_id % 240 + 10, 40 + 60 * (player.player_id % 2))
        self.mineral_fields = [
            script.birth(0, ("MineralField", "MineralField750")[number % 2], 0, (x + dx, y + dy))
            for number, (dx, dy) in enumerate(_FIELDS)
        ]
        self.geysers = [script.birth(0, "VespeneGeyser", 0, (x + dx, y + dy)) for dx, dy in _GEYSERS]
        town_hall, worker = _STARTS[player.race]
        zerg = player.race == "Zerg"
        self.town_hall = self.birth(0, town_hall)
        self._larvae = [self.birth(0, "Larva") for _ in range(_MAX_LARVAE * zerg)]
        self._next_larva = None
        self.workers = [self.birth(0, worker) for _ in range(12)]
        self.overlord = self.birth(0, "Overlord") if zerg else None
        self.ledger = Ledger(self.player_id, 1025 if zerg else 1000, 14 if zerg else 15)
        self.busy_until = {}

    @property
    def selection(self):
        return self.groups[ACTIVE_SELECTION]

    # What the user presses.

    def _press(self, kind, loop, *fields):
        self.script.game_events.append(kind(loop, self.user_id, *fields))

    def change_selection(self, loop, remove=(), add=(), group=ACTIVE_SELECTION):
        before = self.groups[group]
        positions = tuple(sorted(before.index(tag) for tag in remove))
        mask = Mask("Mask", positions) if positions else None
        if len(positions) == len(before) > 0:
            mask = Mask("ZeroIndices", ())
        links = tuple(UNIT_LINKS.get(self.script.types.get(tag), 0) for tag in add)
        self._press(model.SelectionDelta, loop, group, mask, tuple(add), links)
        self.groups[group] = sorted(set(before) - set(remove) | set(add))

    def select(self, loop, *tags):
        self.change_selection(loop, self.selection, tags)

    def set_group(self, loop, group):
        self._press(model.GroupUpdate, loop, group, GroupAction.SET, None)
        self.groups[group] = self.selection

    def append_group(self, loop, group):
        mask, living = self._without_dead(loop, group)
        self._press(model.GroupUpdate, loop, group, GroupAction.APPEND, mask)
        self.groups[group] = sorted({*living, *self.selection})

    def recall(self, loop, group):
        mask, self.groups[ACTIVE_SELECTION] = self._without_dead(loop, group)
        self._press(model.GroupUpdate, loop, group, GroupAction.RECALL, mask)

    def _without_dead(self, loop, group):
        tags = self.groups[group]
        dead = tuple(at for at, tag in enumerate(tags) if self.script.deaths.get(tag, loop + 1) <= loop)
        return Mask("Mask", dead) if dead else None, [tag for at, tag in enumerate(tags) if at not in dead]

    def order(self, loop, link, index=0, target=None, queued=False):
        flags = _USER_FLAG | model.QUEUED_FLAG * queued | _SMART_FLAG * (link is None)
        self._press(model.Command, loop, flags, link, index, target, None)

    def right_click(self, loop, target, queued=False):
        """`target` is a unit's tag or `(x, y)`."""
        if isinstance(target, int):
            birth = next(event for event in self.script.tracker_events if event.unit_tag == target)
            link = UNIT_LINKS.get(self.script.types[target], 0)
            target = model.TargetUnit(target, link, birth.player_id, float(birth.x), float(birth.y))
        else:
            target = model.TargetPoint(*map(float, target))
        self.order(loop, None, None, target, queued)

    def repeat(self, loop):
        self._press(model.CommandRepeat, loop, 1)

    def camera(self, loop, x, y):
        self._press(model.CameraMove, loop, float(x), float(y))

    def leave(self, loop):
        self._press(model.UserLeft, loop)

    # What the tracker records.

    def birth(self, loop, unit_type, creator=None, ability=None):
        place = self.script.places.get(creator, self.home)
        return self.script.birth(loop, unit_type, self.player_id, place, creator, ability)

    def start(self, loop, unit_type, finish=None, place=None):
        place = place or self.home
        tag = self.script.new_unit(unit_type, place)
        self.script.tracker_events.append(model.UnitStarted(loop, tag, unit_type, self.player_id, *place))
        if finish is not None:
            self.script.tracker_events.append(model.UnitFinished(finish, tag))
        return tag

    def change_type(self, loop, tag, unit_type):
        self.script.types[tag] = unit_type
        self.script.tracker_events.append(model.UnitTypeChanged(loop, tag, unit_type))

    def death(self, loop, tag, killer=None):
        """The bank and supply samples take no note of it."""
        self.script.deaths[tag] = loop
        self.script.tracker_events.append(model.UnitDied(loop, tag, killer, *self.script.places[tag]))

    def larvae(self, loop):
        """The town hall's larvae at `loop`, with those that have grown since the last call."""
        while self._next_larva is not None and self._next_larva <= loop:
            self._larvae.append(self.birth(self._next_larva, "Larva", self.town_hall))
            self._next_larva = self._next_larva + _LARVA_LOOPS if len(self._larvae) < _MAX_LARVAE else None
        return list(self._larvae)

    # Both sides at once.

    def _pay(self, loop, unit_type, done, repeat, target=None):
        recipe = RECIPES[unit_type]
        if repeat:
            self.repeat(loop)
        else:
            self.order(loop, recipe.link, recipe.index, target)
        self.ledger.buy(loop, done, recipe)
        if unit_type == _STARTS[self.player.race][1]:
            self.ledger.miners_change(done, 1)

    def train(self, loop, unit_type, repeat=False):
        """Trains a unit in the selected building. Returns its tag."""
        (building,), recipe = self.selection, RECIPES[unit_type]
        # A unit that waits in the queue starts one loop before the one ahead of it is born.
        done = self.busy_until[building] = max(loop, self.busy_until.get(building, 0) - 1) + recipe.loops
        self._pay(loop, unit_type, done, repeat)
        return self.birth(done, unit_type, building, recipe.ability)

    def hatch(self, loop, unit_type, repeat=False):
        """Turns the first selected larva into an egg. Returns the tags that hatch; deselect it by then."""
        larva = next(tag for tag in self.larvae(loop) if tag in self.selection)
        recipe = RECIPES[unit_type]
        done = loop + recipe.loops
        self._larvae.remove(larva)
        self._next_larva = self._next_larva or loop + _LARVA_LOOPS
        self._pay(loop, unit_type, done, repeat)
        self.change_type(loop, larva, "Egg")
        self.change_selection(loop + 2, [larva], [larva])
        count = 2 if unit_type == "Zergling" else 1
        tags = [self.birth(done, unit_type, larva, recipe.ability) for _ in range(count)]
        self.script.tracker_events.append(model.UnitTypeChanged(done, larva, "Larva"))
        self.death(done, larva)
        return tags

    def build(self, loop, unit_type, place, walk=24):
        """Has the selected worker walk to `place` and build there. Returns the building's tag."""
        (worker,) = self.selection
        done = loop + walk + RECIPES[unit_type].loops
        self._pay(loop, unit_type, done, False, model.TargetPoint(*map(float, place)))
        self.ledger.miners_change(loop, -1)
        building = self.start(loop + walk, unit_type, done, place)
        if self.player.race == "Zerg":
            self.change_selection(loop + walk + 2, [worker], [building])
            self.death(done, worker)
        else:
            self.right_click(loop + 4, self.mineral_fields[0], queued=True)
            self.ledger.miners_change(done if self.player.race == "Terran" else loop + walk, 1)
        return building
