"""The guide for simulators is run as it is written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.corpus import SCRIPTED

GUIDE = (Path(__file__).parents[1] / "docs" / "your-emulator.md").read_text(encoding="utf-8")


@pytest.mark.heavy
@pytest.mark.skipif(os.name == "nt", reason="the guide is for a POSIX shell")
def test_the_guide_leads_to_a_failing_job_and_its_fix(tmp_path):
    shutil.copytree(SCRIPTED, tmp_path / "replays" / "scripted")
    simulator = re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1]
    fix = re.search(r"`(LOOPS_PER_SECOND = \d+)`", GUIDE)[1]
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    }
    statuses = []
    for block in re.findall(r"```console\n(.*?)```", GUIDE, re.DOTALL):
        (tmp_path / "sim.py").write_text(simulator, encoding="utf-8")
        script = "\n".join(re.findall(r"^\$ (.*)", block, re.MULTILINE))
        result = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.stdout == re.sub(r"(?m)^\$ .*\n", "", block), result.stderr
        statuses.append(result.returncode)
        simulator = re.sub(r"LOOPS_PER_SECOND = .*", fix, simulator)
    assert statuses == [1, 0, 0, 0, 0]
