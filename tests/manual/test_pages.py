"""Every block of the manual is run as it is written, and every link and name leads somewhere."""

import os
import re

import pytest

from tests.support.manual import PAGES, ROOT, blocks_of, check_names, prose_of
from tests.support.manual_session import Session

TEXTS = {page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8") for page in PAGES}


def runs():
    """A page has a test for each thing that its blocks need, so that the quick ones run everywhere."""
    for name, text in TEXTS.items():
        for needs in sorted({block.needs for block in blocks_of(text) if "file" not in block.marks}):
            yield pytest.param(name, needs, marks=() if needs == "nothing" else getattr(pytest.mark, needs))


@pytest.mark.skipif(os.name == "nt", reason="the manual is for a POSIX shell")
@pytest.mark.parametrize(("name", "needs"), list(runs()))
def test_its_blocks_run(name, needs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = Session()
    for block in blocks_of(TEXTS[name]):
        if block.needs == needs or "file" in block.marks:
            try:
                session.run(block)
            except Exception as error:
                error.add_note(f"in the block at {name}:{block.line}")
                raise


@pytest.mark.parametrize("name", TEXTS)
def test_each_saved_file_is_used_by_a_later_command(name):
    blocks = blocks_of(TEXTS[name])
    for number, block in enumerate(blocks):
        later = "\n".join(command for after in blocks[number:] for command, _ in after.commands)
        used = block.marks.get("file", "").replace("pyproject.toml", "sc2harness validate")
        assert used in later


@pytest.mark.parametrize("name", TEXTS)
def test_the_commands_in_its_sentences_exist(name):
    for command in re.findall(r"`((?:sc2harness|python|tox|pip) (?!file=)[^`]+)`", prose_of(TEXTS[name])):
        check_names(command)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page.read_text(encoding="utf-8")))
    slugs = [re.sub(r"[^-\w ]", "", heading).lower().replace(" ", "-") for heading in headings]
    return {slug + (f"-{n}" if n else "") for slug in slugs for n in range(slugs.count(slug))}


@pytest.mark.parametrize("name", TEXTS)
def test_its_links_lead_somewhere(name):
    broken = []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(TEXTS[name])):
        target = (ROOT / name).parent / file if file else ROOT / name
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []
