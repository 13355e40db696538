"""Production from game events alone: the survey has the buildings, and our emulator decides the rest."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from sc2harness.clock import SAMPLE_LOOPS
from sc2harness.emulator.protocol import Input
from sc2harness.emulator.world import Job, Request
from sc2harness.emulator.zerg import Morph
from sc2harness.inference import Emulation, Reason
from sc2harness.model import TargetPoint, TargetUnit
from sc2harness.production.rows import Cause, Press, Work, write_rows
from sc2harness.survey import Survey
from sc2harness.survey.lives import Holdings
from sc2harness.unit_types import ADD_ONS, is_building

_CERTAIN_KINDS = ("larva",)
"""Those whose rows are right at least 99% of the time; see docs/production.md."""
_NEVER_QUEUED = (Reason.DISPROVED, Reason.NEVER_PAID)


class _Recording(Emulation):
    def play(self, inputs: list[Input], until: int) -> list[tuple[int, float]]:
        """Returns samples of the supply used."""
        samples, told = [(0, self._world.supply_used)], 0
        for loop in [*range(SAMPLE_LOOPS, until, SAMPLE_LOOPS), until]:
            due = bisect_right(inputs, loop, told, key=attrgetter("loop"))
            self.advance(loop, inputs[told:due])
            samples.append((loop + 1, self._world.supply_used))
            told = due
        return samples

    def _queued(self, job: Job, press: Press) -> Work | None:
        """None for an item that only our estimates took out of its queue, as of supply or of a lift-off."""
        if job.kind == "building_morph":
            return None
        work = Work(job.product, job.kind, job.started, job.ended, press=press, boosted=job.boosted)
        work.producer_tag = job.building_tag
        if job.ended is None:
            work.outcome = "unfinished"
        elif job.cancelled:
            work.outcome = "cancelled"
        elif not job.finished:
            if job.ended != self._world.ended.get(job.building_tag):
                return None
            work.outcome = "lost"
        return work

    def _unqueued(self, request: Request, reason: Reason, press: Press) -> Work | None:
        order, ability = request.order, request.order.ability
        if not ability or not ability.product or ability.kind in ("build", "add_on", "building_morph"):
            return None
        # The client sends only what a building can take, so where none could, it is the survey that is wrong.
        if not reason.took_effect and (
            reason is not Reason.IMPOSSIBLE or ability.kind not in ("train", "research")
        ):
            return None
        loops = (
            self._world.rules["warp_in_loops"] if ability.kind == "warp_in" else self._world.loops_of(order)
        )
        work = Work(ability.product, ability.kind, order.loop, order.loop + round(loops), press=press)
        if isinstance(request, Morph) and request.cancelled_at:
            work.end, work.outcome = request.cancelled_at, "cancelled"
        if isinstance(order.target, TargetPoint | TargetUnit):
            work.place = order.target.x, order.target.y
        return work

    def work(self, presses: dict[int, Press]) -> list[Work]:
        """`presses` is by the `id` of the order."""
        undone = {id(verdict.order) for verdict in self.verdicts if verdict.reason in _NEVER_QUEUED}
        jobs = [job for job in self._world.jobs if id(job.order) not in undone]
        works = [work for job in jobs if (work := self._queued(job, presses[id(job.order)]))]
        queued = {work.press for work in works}
        once = {
            w.product
            for w in works
            if w.outcome in ("finished", "unfinished") and (w.kind == "research" or "Mothership" in w.product)
        }
        for request, verdict in self._referee.verdicts.items():
            press = presses.get(id(request.order))
            if not press or press in queued or request.order.product in once:
                continue
            if work := self._unqueued(request, verdict.reason, press):
                works.append(work)
                if work.kind == "research":
                    once.add(work.product)
        return works


def _surveyed(own: Holdings, presses: dict[int, Press]) -> Iterator[Work]:
    for life in own.lives:
        if life.start and is_building(life.name):
            work = Work(life.name, "add_on" if life.name in ADD_ONS else "build", life.start, life.finished)
            work.unit_tags, work.producer_tag = (life.unit_tag,) if life.seen else (), life.maker_tag
            work.place, work.press = (life.x, life.y), presses.get(id(life.order))
            if life.died and life.died < life.finished:
                work.end, work.outcome = life.died, "lost" if life.killed else "cancelled"
            yield work
    for morph in own.morphs:
        work = Work(morph.product, "morph", morph.start, morph.end, press=presses.get(id(morph.order)))
        work.outcome = "cancelled" if morph.cancelled else "finished"
        if morph.life:
            work.kind, work.producer_tag = "building_morph", morph.life.unit_tag
            work.unit_tags = (morph.life.unit_tag,)
        yield work


def estimate(survey: Survey) -> list[Cause]:
    presses = {id(o): Press(index, o, o.loop) for index, o in enumerate(survey.orders) if o.product}
    causes, last = [], survey.replay.loops
    for player_id, own in survey.holdings.items():
        setup, inputs = survey.briefing(player_id)
        emulation = _Recording(setup)
        samples = emulation.play(inputs, last)
        works = [w for w in (*_surveyed(own, presses), *emulation.work(presses)) if (w.start or 0) <= last]
        for work in works:
            work.certain = work.kind in _CERTAIN_KINDS
            if work.end is not None and work.end > last:
                work.end, work.outcome = None, "unfinished"
        taken = [work.supply_taken(own.constants, own.player.race == "Zerg") for work in works]
        causes += write_rows(
            player_id, works, taken, samples, (), "estimated", own.constants.rules["max_supply"]
        )
    return causes
