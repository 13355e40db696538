"""The manual's commands that write a file of the checkout again. Each must repair a spoilt copy."""

from pathlib import Path

import pytest

from tests.support.manual_session import Session, bring, needs_shell


@pytest.mark.heavy
@needs_shell
@pytest.mark.parametrize(
    ("module", "file"),
    [("reference", "docs/python.md"), ("samples", "replays/scripted/protoss-zerg.SC2Replay")],
)
def test_it_writes_what_is_committed(module, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bring("docs", "replays/scripted", "tests/support")
    committed = Path(file).read_bytes()
    Path(file).write_bytes(committed + b"spoilt")
    status, _, errors = Session().shell(f"python -m tests.support.{module}")
    assert status == 0, errors
    assert Path(file).read_bytes() == committed
