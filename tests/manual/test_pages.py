"""Every block of the manual is run as it is written, and every link and name leads somewhere."""

import re
from functools import cache

import pytest

from tests.support.manual import PAGES, ROOT, blocks_of, check_names, prose_of
from tests.support.manual_session import Session, needs_shell

TEXTS = {page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8") for page in PAGES}


def runs():
    """A page has a test for each thing that its blocks need, so that the quick ones run everywhere."""
    for name, text in TEXTS.items():
        for needs in sorted({block.needs for block in blocks_of(text) if "file" not in block.marks}):
            yield pytest.param(name, needs, marks=() if needs == "nothing" else getattr(pytest.mark, needs))


@needs_shell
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


def test_each_saved_file_is_used_by_a_later_command():
    for name, text in TEXTS.items():
        blocks = blocks_of(text)
        for number, block in enumerate(blocks):
            later = "\n".join(command for after in blocks[number:] for command, _ in after.commands)
            used = block.marks.get("file", "").replace("pyproject.toml", "sc2harness validate")
            assert used in later, name


def test_the_commands_in_sentences_exist():
    prose = "\n".join(map(prose_of, TEXTS.values()))
    commands = re.findall(r"`((?:sc2harness|python|tox|pip) (?!file=)[^`]+)`", prose)
    assert commands
    for command in dict.fromkeys(commands):
        check_names(command)


@cache
def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page.read_text(encoding="utf-8")))
    slugs = [re.sub(r"[^-\w ]", "", heading).lower().replace(" ", "-") for heading in headings]
    return {slug + (f"-{n}" if n else "") for slug in slugs for n in range(slugs.count(slug))}


def test_links_lead_somewhere():
    broken = []
    for name, text in TEXTS.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(text)):
            target = (ROOT / name).parent / file if file else ROOT / name
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{name}: {file}#{anchor}")
    assert broken == []
