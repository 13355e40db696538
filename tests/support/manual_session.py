"""Runs a page's blocks in the working folder, as a reader would in a clone."""

import doctest
import io
import os
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from fnmatch import fnmatchcase
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from sc2harness.cli import app
from sc2harness.dataset.fetch import manifest
from tests.support.corpus import BLIND, manifest_names, public
from tests.support.manual import COMMANDS, PUBLIC_PATH, ROOT, can_run, check_names

needs_shell = pytest.mark.skipif(os.name == "nt", reason="the manual is for a POSIX shell")

_SAMPLE = 2
_MOST_GAMES = 25
_KINDS = {
    "sh": {"exit"},
    "console": {"exit"},
    "python": {"file"},
    "pycon": set(),
    "toml": {"file"},
    "diff": {"file"},
    "text": {"diagram", "from"},
}


def assert_shows(shown, actual):
    """`...` stands for any text, and spaces at the end of a line do not count."""
    shown, actual = (re.sub(r"(?m) +$", "", text) for text in (shown, actual))
    pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|\.\.\.", shown)))
    assert re.fullmatch(pattern, actual, re.DOTALL), f"the manual shows\n{shown}\nbut it is\n{actual}"


class Session:
    def __init__(self):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self._environment = os.environ | {"PATH": path, "PYTEST_XDIST_AUTO_NUM_WORKERS": "1"}
        self._names = {}

    def run(self, block):
        assert block.language in _KINDS, f"no test runs a block of the kind {block.language!r}"
        assert block.marks.keys() <= _KINDS[block.language] | {"corpus", "heavy"}, "unknown mark"
        bring_folders(f"{block.marks.get('file')} {block.text}")
        if "file" in block.marks:
            _save(block)
        elif block.language == "text":
            _check_text(block)
        elif block.language in ("python", "pycon"):
            bring_replays(block.text, whole=True)
            self._python(block)
        else:
            assert block.commands, "a block without commands needs file=NAME"
            self._commands(block)

    def _python(self, block):
        if block.language == "pycon":
            example = doctest.DocTestParser().get_doctest(block.text, self._names, "the block", None, 0)
            report = io.StringIO()
            result = doctest.DocTestRunner().run(example, out=report.write, clear_globs=False)
            self._names = example.globs
            assert result.attempted and not result.failed, report.getvalue()
        else:
            with redirect_stdout(io.StringIO()) as output:
                exec(block.text, self._names)
            shown = re.findall(r"(?m)(?:print\(.*\)  |^)# (.*\n)", block.text)
            assert_shows("".join(shown), output.getvalue())

    def _commands(self, block):
        for number, (command, shown) in enumerate(block.commands, 1):
            if not can_run(command):
                check_names(command)
                continue
            bring_replays(command, whole=block.language == "console")
            status, output, errors = self._command(command)
            if shown:
                assert_shows(shown, output)
            if "exit" in block.marks and number == len(block.commands):
                expected = block.marks["exit"].split(",")
            else:
                expected = ["0", "1"] if shown else ["0"]
            assert str(status) in expected, f"`{command}` exits with {status}\n{output}{errors}"

    def _command(self, command):
        if assignment := re.fullmatch(r"([A-Z]+)=(\S+)", command):
            self._environment[assignment[1]] = assignment[2]
            return 0, "", ""
        if not (ours := re.fullmatch(r"sc2harness (.*?)( [|>] .*)?", command)):
            return self.shell(command)
        # The shell expands the words and takes the output, but the command runs here, which is quicker.
        result = _invoke(self.shell(rf"printf '%s\0' {ours[1]}")[1].split("\0")[:-1])
        if not ours[2]:
            return result.exit_code, result.stdout, result.stderr
        status, output, errors = self.shell(f"cat{ours[2]}", result.stdout)
        return status or result.exit_code, output, result.stderr + errors

    def shell(self, script, given=""):
        done = subprocess.run(
            ["sh", "-c", script], input=given, env=self._environment, capture_output=True, encoding="utf-8"
        )
        return done.returncode, done.stdout, done.stderr


def _invoke(words):
    options = {o for p in COMMANDS[words[0]].params for o in p.opts} if words[0] in COMMANDS else set()
    if "--jobs" in options and not {"--jobs", "-j"} & set(words):
        words = [*words, "--jobs", "0"]
    if words[0] == "fetch":
        words = [*words, "--from", str(public(manifest_names()[0]).parents[1])]
    with patch("sc2harness.dataset.fetch.manifest", lambda patterns: manifest(patterns)[:_SAMPLE]):
        return CliRunner().invoke(app, words, catch_exceptions=False)


def bring(*folders):
    """Copies these folders of the clone into the working folder."""
    for folder in folders:
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))


def bring_folders(text):
    """Copies the folders of the clone that the text names, unless they are there."""
    for folder in ("replays/scripted", "examples", "benchmarks"):
        if folder.partition("/")[0] in text and not Path(folder).exists():
            bring(folder)


def bring_replays(text, whole, sample=_SAMPLE):
    """Copies the public replays that the text names: all of them, or a sample of fairly short ones."""
    for pattern in PUBLIC_PATH.findall(text):
        # Tournament games stand in for the blind set.
        wanted = pattern.replace(BLIND.rstrip("/"), "pro").rstrip("/")
        names = [n for n in manifest_names() if fnmatchcase(n, wanted) or n.startswith(f"{wanted}/")]
        assert names, f"the manifest has no {pattern}"
        assert not whole or len(names) <= _MOST_GAMES, f"{pattern} is too many games to show the output of"
        folder = Path("replays", pattern.split("/")[0])
        folder.mkdir(exist_ok=True)
        paths = sorted(map(public, names), key=os.path.getsize)
        for path in paths if whole else paths[len(paths) // 4 :][:sample]:
            shutil.copyfile(path, folder / path.name)


def _save(block):
    path, text = Path(block.marks["file"]), block.text
    if block.language == "diff":
        old, new = ("".join(re.findall(rf"(?m)^[{sign} ](.*\n)", text)) for sign in "-+")
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{path} does not have those lines once"
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


def _check_text(block):
    if "from" in block.marks:
        assert_shows(f"...\n{block.text}...\n", (ROOT / block.marks["from"]).read_text(encoding="utf-8"))
    else:
        assert "diagram" in block.marks, "show output in a console block, or mark this `diagram` or from=FILE"
        assert not re.search(r"(?m)^(\$|sc2harness) ", block.text), "a command belongs in a console block"
