"""docs/python.md has everything that is public, and nothing else."""

import re
from importlib import import_module

import sc2harness
from tests.support.reference import PAGE, page

TEXT = PAGE.read_text(encoding="utf-8")
SECTIONS = {
    heading.strip("`"): re.findall(r"(?m)^### (.*)", text)
    for heading, text in re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", TEXT)
}


def test_it_is_current():
    assert page() == TEXT, "refresh it with `python -m tests.support.reference`"


def test_each_name_is_in_the_module_that_heads_it():
    assert SECTIONS["sc2harness"] == sc2harness.__all__
    for module in filter(lambda heading: heading.startswith("sc2harness"), SECTIONS):
        assert [name for name in SECTIONS[module] if not hasattr(import_module(module), name)] == []


def test_it_shows_what_results_hold_and_no_internals():
    names = [name for section in SECTIONS.values() for name in section]
    assert len(names) == len(set(names))
    assert {"GameResult", "PlayerResult", "Spread", "Order", "Truth", "Diagnosis"} <= set(names)
    assert not {"Game", "Simulation", "Step", "MovementTally"} & set(names)
    assert re.findall(r"[` (]_[A-Za-z]\w*", TEXT.replace("`_max`", "")) == []
