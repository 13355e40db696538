"""Every name that a release's manual or examples showed is still where it was."""

import pkgutil
import subprocess
import sys

import pytest

RELEASED = {
    "sc2harness": "Options Tolerance find_games load measure_multitasking named_orders read_selections "
    "read_truth validate",
    "sc2harness.commands": "Order",
    "sc2harness.dataset": "Executor Failure InProcess Processes run",
    "sc2harness.dataset.cluster": "Cluster",
    "sc2harness.emulator": "Emulation",
    "sc2harness.emulator.protocol": "BuildingChanged BuildingFinished BuildingStarted Emulator "
    "EmulatorFactory Finished Input Order SelectionChanged Setup StartingUnit State UnitGained UnitLost "
    "UnitsSeen",
    "sc2harness.errors": "ConfigError DamagedError EmulatorError FetchError HarnessError NotAReplayError "
    "TableError TooLargeError UnreadableError UnsupportedBuildError",
    "sc2harness.model": "ACTIVE_SELECTION CameraMove Command CommandRepeat GameEvent GroupAction GroupUpdate "
    "Mask MaskKind Mode Player PlayerStats QUEUED_FLAG Race Replay Retarget STANDARD_MODES SelectionDelta "
    "Tags Target TargetData TargetPoint TargetUnit TrackerEvent UnitBorn UnitDied UnitFinished "
    "UnitOwnerChanged UnitStarted UnitTypeChanged UpgradeFinished UserLeft pack_tag position_step",
    "sc2harness.multitask": "measure_multitasking read_timelines",
    "sc2harness.reading": "Source find_games load",
    "sc2harness.selection_history": "read_selections",
    "sc2harness.unit_types": "COUNTED base_type",
}


@pytest.mark.parametrize("module", RELEASED)
def test_each_name_can_be_imported(module):
    if module.endswith("cluster"):
        pytest.importorskip("distributed")
    found = pkgutil.resolve_name(module)
    assert [name for name in RELEASED[module].split() if not hasattr(found, name)] == []


def test_importing_the_package_alone_reaches_its_public_modules():
    code = "import sc2harness as s; s.errors.HarnessError, s.dataset.run, s.model, s.emulator.protocol.State"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""
