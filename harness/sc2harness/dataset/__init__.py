"""Runs one job over many games. One bad file, hung job or lost worker is one result.

with Processes() as executor:
    for source, result in run(job, find_games(paths), executor):
        ...  # `result` is what `job(source)` returned, or a Failure
"""

from sc2harness.dataset.executors import Executor, Failure, InProcess
from sc2harness.dataset.processes import Processes
from sc2harness.dataset.stream import require_games, run

__all__ = ["Executor", "Failure", "InProcess", "Processes", "require_games", "run"]
