"""Ends a process together with those that it started, such as the JVM behind a launcher script."""

import os
import signal
from contextlib import suppress

import psutil


def kill_tree(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()
                _kill_group(member.pid)


def kill_orphans(process: psutil.Process) -> None:
    """Ends what a process has left behind. It must have been started with `start_new_session`."""
    if hasattr(os, "killpg"):
        _kill_group(process.pid)
        return
    # Windows has no such groups, but there an orphan keeps the id of its parent, or of an earlier holder.
    for other in psutil.process_iter():
        with suppress(psutil.Error):
            if other.ppid() == process.pid and other.create_time() >= process.create_time():
                kill_tree(other)


def _kill_group(leader: int) -> None:
    """A group has the id of its leader, so nothing happens for a process that leads none."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
