"""s2protocol's schemas, loaded by path because its own loader needs `imp`, which Python 3.12 dropped."""

import importlib.util
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

import s2protocol

OLDEST_BUILD = 24944

Shape: TypeAlias = tuple[Any, ...]
"""A type with its parts written in place, so that equal types of different builds compare equal.

`("int", low, bits)`, `("bool",)`, `("null",)`, `("fourcc",)`, `("blob", length)`, `("bitarray", length)`,
`("optional", shape)`, `("array", length, shape)`, `("struct", ((name, tag, shape), ...))` and
`("choice", selector, ((name, tag, shape), ...))`, where `length` and `selector` are `int` shapes.
"""

EventShapes: TypeAlias = tuple[tuple[int, str, Shape], ...]

_UNPUBLISHED_IN_2_0_8 = "SCameraSaveEvent"
"""Patch 2.0.8 kept the base build of 2.0.4, whose schema lacks this event. The next schema has it."""

_FOLDER = Path(s2protocol.__file__).parent / "versions"
_LOADED: dict[bytes, ModuleType] = {}
"""By the content of their file. Three in four are copies of another."""


class StreamError(Exception):
    """A stream does not follow the schema that was tried."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause, offset)
        self.cause = cause
        self.offset = offset


@cache
def published_builds() -> tuple[int, ...]:
    builds = (int(path.stem.removeprefix("protocol")) for path in _FOLDER.glob("protocol*.py"))
    return tuple(sorted(build for build in builds if build >= OLDEST_BUILD))


@cache
def protocol(build: int) -> ModuleType:
    path = _FOLDER / f"protocol{build}.py"
    if (content := path.read_bytes()) not in _LOADED:
        spec = importlib.util.spec_from_file_location(path.stem, path)
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        _LOADED[content] = module
    return _LOADED[content]


@cache
def _shape(module: ModuleType, type_id: int) -> Shape:
    kind, args = module.typeinfos[type_id]
    match kind := kind.removeprefix("_"):
        case "int":
            return (kind, *args[0])
        case "blob" | "bitarray":
            return (kind, ("int", *args[0]))
        case "optional":
            return (kind, _shape(module, args[0]))
        case "array":
            return (kind, ("int", *args[0]), _shape(module, args[1]))
        case "struct":
            return (kind, tuple((name, tag, _shape(module, part)) for name, part, tag in args[0]))
        case "choice":
            parts = tuple((name, tag, _shape(module, part)) for tag, (name, part) in args[1].items())
            return (kind, ("int", *args[0]), parts)
    return (kind,)


@cache
def schema(build: int, name: str) -> Shape:
    """One stream's schema by s2protocol's name for it: a shape, or `EventShapes` for an event stream."""
    found = getattr(module := protocol(build), name, None)
    if isinstance(found, int):
        return _shape(module, found)
    return tuple(
        (event_id, event.rpartition(".")[2], _shape(module, type_id))
        for event_id, (type_id, event) in (found or {}).items()
    )


@lru_cache(maxsize=128)
def _likeliest_first(base_build: int) -> list[int]:
    builds = published_builds()
    in_force = max((build for build in builds if build <= base_build), default=None)
    return sorted(builds, key=lambda build: (build != in_force, abs(build - base_build)))


def candidates(base_build: int, name: str) -> Iterator[tuple[int, Shape]]:
    """Each distinct schema of a stream, with its build, for a replay of `base_build`.

    First comes the last one published up to that build, which was most likely still in force. The others
    follow by distance.
    """
    seen = []
    for build in _likeliest_first(base_build):
        found = schema(build, name)
        if name == "game_event_types" and build == OLDEST_BUILD:
            following = schema(published_builds()[1], name)
            found += tuple(event for event in following if event[1] == _UNPUBLISHED_IN_2_0_8)
        if found and found not in seen:
            seen.append(found)
            yield build, found


def unknown_events(names: set[str], base_build: int, stream: str) -> set[str]:
    """Those of the names, such as `Cmd` for `SCmdEvent`, that no published schema of the stream has."""
    schemas = candidates(base_build, stream)
    while names and (found := next(schemas, None)):
        names = names - {event.removeprefix("S").removesuffix("Event") for _, event, _ in found[1]}
    return names
