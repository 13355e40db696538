"""Finds the manual's fenced blocks, and checks the commands that no test can run.

docs/contributing.md says how a block is written so that it is run.
"""

import configparser
import re
import runpy
import shlex
import tomllib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import typer.main

from sc2harness.cli import app
from tests.support.corpus import BLIND, manifest_names

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "replays" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands

_SETS = sorted({name.split("/")[0] for name in manifest_names()} | {BLIND.rstrip("/")})
PUBLIC_PATH = re.compile(rf"replays/((?:{'|'.join(_SETS)})\b[^\s\"');]*)")
_FENCE = re.compile(r"^( *)```(.*)\n((?s:.*?))^\1```$", re.MULTILINE)
_NOT_RUN = re.compile(r"(pip|tox|dask|git|ruff)( |$)|python (-m )?(benchmarks|tests|venv)\b|.* --scheduler ")
"""These install, call tox or need a cluster. Benchmarks and what rewrites a file have tests of their own."""


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    marks: dict[str, str]
    """The words after the language, such as `exit=1`."""
    text: str

    @property
    def commands(self):
        """Each command of a shell block, with the output that is shown for it."""
        if self.language not in ("sh", "console"):
            return []
        text = self.text.replace("\\\n", "")
        if text.startswith("set -e\n"):
            return [(text, "")]
        if self.language == "sh":
            lines = [re.sub(r"\s+# .*", "", line) for line in text.splitlines()]
            return [(command, "") for line in lines for command in line.split(" && ") if command]
        before, *parts = re.split(r"^\$ (.*)\n", text, flags=re.MULTILINE)
        assert not before, "a console block begins with `$ `"
        return list(zip(parts[::2], parts[1::2], strict=True))

    @property
    def needs(self):
        """The marker of the test that runs it: `corpus`, `heavy`, or `nothing`."""
        run = [command for command, _ in self.commands if can_run(command)]
        text = "\n".join(run) if self.commands else self.text
        if "corpus" in self.marks or PUBLIC_PATH.search(text) or "sc2harness fetch" in text:
            return "corpus"
        if "heavy" in self.marks or re.search(r"\b(python|pytest) |--emulator-cmd", "\n".join(run)):
            return "heavy"
        return "nothing"


def blocks_of(page):
    found = []
    for match in _FENCE.finditer(page):
        language, *words = match[2].split() or [""]
        text = re.sub(rf"(?m)^{match[1]}", "", match[3])
        marks = dict(word.partition("=")[::2] for word in words)
        found.append(Block(page.count("\n", 0, match.start()) + 1, language, marks, text))
    assert 2 * len(found) == len(re.findall(r"(?m)^\W*?(```|~~~)", page)), "a fence is not understood"
    return found


def prose_of(page):
    return _FENCE.sub("", page)


def can_run(command):
    return not _NOT_RUN.match(command)


def check_names(command):
    """Fails unless the subcommand, options, script, tox environment or extras that it names exist."""
    program, *words = shlex.split(re.split(r" [|>] |\$\(", command)[0])
    options = {word.split("=")[0] for word in words if re.match(r"--?[a-z]", word)}
    if program == "sc2harness" and words and words[0][0] != "-" and words[0] != "COMMAND":
        assert words[0] in COMMANDS, f"there is no command {words[0]}"
        known = {"--help", *(option for parameter in COMMANDS[words[0]].params for option in parameter.opts)}
        assert options <= known, f"{words[0]} has no {options - known}"
    elif program == "python" and words[:2] != ["-m", "venv"]:
        _check_script(words, options - {"-m"})
    elif program == "tox" and "-e" in words:
        tox = configparser.ConfigParser(interpolation=None)
        tox.read(ROOT / "tox.ini")
        for name in words[words.index("-e") + 1].split(","):
            known = f"testenv:{name}" in tox or name in tox["tox"]["env_list"].split(", ")
            assert known, f"tox has no environment {name}"
    elif program == "pip":
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        extras = {extra for found in re.findall(r"\[(.*)\]", command) for extra in found.split(",")}
        assert extras <= project["optional-dependencies"].keys(), f"there is no extra among {extras}"


def _check_script(words, options):
    as_module = words[0] == "-m"
    spec = find_spec(words[1]) if as_module else None
    script = Path(spec.origin) if spec else ROOT / words[as_module]
    assert script.is_file(), f"there is no script {words[as_module]}"
    source = script.read_text(encoding="utf-8")
    if script.parent.name == "benchmarks":
        runpy.run_path(str(script))
    jobs = [word for word in words[as_module + 1 :][:1] if word.isalpha() and word != "replays"]
    for word in [*options, *jobs]:
        assert re.search(rf'"(--)?{word.lstrip("-")}"', source), f"{script.name} does not take {word}"
