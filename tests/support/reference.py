"""Builds docs/python.md from the docstrings. Refresh it with `python -m tests.support.reference`."""

import ast
import inspect
import re
import textwrap
from functools import cache
from importlib import import_module
from pathlib import Path

import sc2harness

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
FIRST_HEADING = "## `sc2harness`\n"
"""What stands above it on the page is written by hand."""

_WHOLE = ("errors", "model", "emulator.protocol")
_SOME = {
    "dataset": ("run", "require_games", "Failure", "Executor", "InProcess", "Processes"),
    "dataset.cluster": ("Cluster",),
    "multitask": ("read_timelines",),
    "reading": ("Source",),
    "unit_types": ("COUNTED", "base_type"),
}
_INTERNAL = {
    "Ability": ("identity",),
    "Constants": ("values",),
    "Failure": ("of",),
    "Measurement": ("key", "firm"),
    "MovementScores": ("lacking", "measures"),
    "Options": ("wants", "wants_any"),
    "PlayerResult": ("movement_tally",),
    "SelectionHistory": ("__init__",),
    "Table": ("distance",),
}
"""Members of public classes that only the package itself uses."""
_DEFAULTS = {"_DEFAULTS": "Options()", "Emulation": "<ours>", "DEFAULT_TOLERANCES": "<the defaults>"}
_TYPE = re.compile(r"(?<!')\b(?:[a-z]+\.)?([A-Z]\w*[a-z]\w*)\b")


@cache
def _body(module):
    return ast.parse(inspect.getsource(import_module(module))).body


@cache
def _imports(module):
    return [node for node in ast.walk(ast.Module(_body(module), [])) if isinstance(node, ast.ImportFrom)]


def _named(body):
    """Each definition of a module or a class, with its docstring."""
    for node, after in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            documented = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            yield ast.unparse(target), node, inspect.cleandoc(after.value.value) if documented else ""


@cache
def _home(module, name):
    """The module that defines what `module` calls `name`; None for what is not ours."""
    if any(name == defined for defined, _, _ in _named(_body(module))):
        return module
    for node in _imports(module):
        if node.module.startswith("sc2harness") and name in (alias.name for alias in node.names):
            return _home(node.module, name)
    return None


def _signature(name, node):
    text = f"{name}({re.sub(r'^(self|cls)(, )?', '', ast.unparse(node.args))})"
    text = re.sub(r"(?<=[^ ])=(?=[^ ])", " = ", text)
    return text if name[0].isupper() else f"{text} -> {ast.unparse(node.returns)}"


def _members(owner, node):
    for name, member, doc in _named(node.body):
        if name in _INTERNAL.get(owner, ()) or (name.startswith("_") and name != "__init__"):
            continue
        if name == "__init__":
            yield _signature(owner, member), doc
        elif not isinstance(member, ast.FunctionDef):
            yield re.sub(r" = field\(.*", "", ast.unparse(member)), doc
        elif any("property" in ast.unparse(decorator) for decorator in member.decorator_list):
            yield f"{name}: {ast.unparse(member.returns)}", doc
        else:
            yield _signature(name, member), doc


def _definition(module, name):
    return next((node, doc) for defined, node, doc in _named(_body(module)) if defined == name)


def _spelled(code, module, public, held):
    """The code with each internal alias written out. The classes that it names are added to `held`."""

    def spell(match):
        name = match[1]
        home = _home("sc2harness.model" if match[0].startswith("model.") else module, name)
        if not home or (home, name) in public:
            return name if home else match[0]
        node, _ = _definition(home, name)
        if isinstance(node, ast.AnnAssign):
            return _spelled(ast.unparse(node.value), home, public, held)
        if isinstance(node, ast.ClassDef):
            held.add((home, name))
        return name

    code = re.sub(r"(?<== )\w+", lambda match: _DEFAULTS.get(match[0], match[0]), code)
    return _TYPE.sub(spell, code)


def _entry(module, name, public, held):
    node, doc = _definition(module, name)
    members = list(_members(name, node)) if isinstance(node, ast.ClassDef) else []
    if isinstance(node, ast.ClassDef):
        code = f"class {name}({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
    elif isinstance(node, ast.FunctionDef):
        code = _signature(name, node)
        assert doc, f"{name} is public, and needs a docstring"
    else:
        code = f"{name} = {ast.unparse(node.value)}"
    head = code and f"`{_spelled(code, module, public, held)}`"
    listed = ", ".join(f"`{_spelled(member, module, public, held)}`" for member, _ in members)
    notes = [_wrap(f"- `{re.match(r'[A-Za-z_]+', one)[0]}`: {text}", "  ") for one, text in members if text]
    parts = [f"### {name}", _wrap(head), doc, _wrap(listed), "\n".join(notes)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _wrap(text, indent=""):
    return textwrap.fill(" ".join(text.split()), 120, subsequent_indent=indent, break_on_hyphens=False)


def _public():
    yield "sc2harness", sc2harness.__all__
    for module, names in _SOME.items():
        yield f"sc2harness.{module}", names
    for module in _WHOLE:
        body = _body(f"sc2harness.{module}")
        imported = [alias.asname for node in body if isinstance(node, ast.ImportFrom) for alias in node.names]
        names = [*(name for name, _, _ in _named(body)), *filter(None, imported)]
        yield f"sc2harness.{module}", [name for name in names if not name.startswith("_")]


def reference():
    sections = {module: [(_home(module, name), name) for name in names] for module, names in _public()}
    public = {found for section in sections.values() for found in section}
    parts, held, results = [], set(), {}
    for module, section in sections.items():
        parts += [f"## `{module}`\n", *(_entry(*found, public, held) for found in section)]
    while waiting := held - results.keys():
        results |= {found: _entry(*found, public, held) for found in waiting}
    return "\n".join([*parts, "## What the results hold\n", *sorted(results.values())])


def page():
    return PAGE.read_text(encoding="utf-8").partition(FIRST_HEADING)[0] + reference()


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
