"""Options that several commands take as a set, and that reach a command as one value."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from sc2harness.dataset.filters import Filters
    from sc2harness.validation.tolerances import Measure, Tolerance

Command = Callable[..., None]
_Texts = list[str] | None


def option_groups(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Puts the options of each function in place of the command's parameter of that name.

    The command then gets what the function makes of them.
    """
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def grouped(**arguments: Any) -> None:
            for name, group in groups.items():
                arguments[name] = group(**{option: arguments.pop(option) for option in members[name]})
            command(**arguments)

        parameters = [
            member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for own in inspect.signature(command).parameters.values()
            for member in (members[own.name].values() if own.name in members else [own])
        ]
        grouped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return grouped

    return decorate


def _filter(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"Only {text}; may be repeated.")


def filter_options(
    race: Annotated[_Texts, _filter("NAME", "games with this race")] = None,
    matchup: Annotated[_Texts, _filter("PvZ", "this matchup")] = None,
    build: Annotated[_Texts, _filter("N[-N]", "these base builds")] = None,
    name: Annotated[
        _Texts, _filter("NAME", "games of this player, by name or toon", "--name", "--toon")
    ] = None,
    maps: Annotated[_Texts, _filter("TEXT", "maps with this in their name, or this hash", "--map")] = None,
    date: Annotated[_Texts, _filter("DATE[..DATE]", "games of this year, month or day")] = None,
    mmr: Annotated[_Texts, _filter("N-N", "games with a player of this rating")] = None,
) -> "Filters":
    from sc2harness.dataset import filters

    races = []
    if race:
        from sc2harness.validation.config import parse_race

        races = [parse_race(text) for text in race]
    return filters.Filters(
        tuple(races),
        tuple(map(filters.parse_matchup, matchup or ())),
        tuple(map(filters.parse_builds, build or ())),
        tuple(map(filters.parse_words, name or ())),
        tuple(map(filters.parse_words, maps or ())),
        tuple(map(filters.parse_dates, date or ())),
        tuple(map(filters.parse_ratings, mmr or ())),
    )


def _limit(text: str) -> Any:
    return typer.Option(metavar="LIMIT", help=text)


def limit_options(
    unit_error: Annotated[_Texts, _limit("Highest mean unit error.")] = None,
    unit_error_max: Annotated[_Texts, _limit("Highest unit error at any tick.")] = None,
    type_error: Annotated[_Texts, _limit("Highest mean type error.")] = None,
    type_error_max: Annotated[_Texts, _limit("Highest type error at any tick.")] = None,
    births_matched: Annotated[_Texts, _limit("Lowest share of births matched.")] = None,
    upgrades_matched: Annotated[_Texts, _limit("Lowest share of upgrades matched.")] = None,
    mineral_error: Annotated[_Texts, _limit("Highest mean mineral error.")] = None,
    gas_error: Annotated[_Texts, _limit("Highest mean gas error.")] = None,
    supply_error: Annotated[_Texts, _limit("Highest mean error of supply used.")] = None,
    supply_cap_error: Annotated[_Texts, _limit("Highest mean error of the supply cap.")] = None,
    minerals_given: Annotated[_Texts, _limit("Highest share of minerals that were never mined.")] = None,
    gas_given: Annotated[_Texts, _limit("Highest share of gas that was never mined.")] = None,
    position_error: Annotated[_Texts, _limit("Highest median error of positions, in cells.")] = None,
    fights_matched: Annotated[_Texts, _limit("Lowest score for who fought, from 0 to 1.")] = None,
) -> "list[Tolerance]":
    from sc2harness.validation.config import parse_limit

    limits: dict[Measure, _Texts] = {
        "unit_error": unit_error,
        "unit_error_max": unit_error_max,
        "type_error": type_error,
        "type_error_max": type_error_max,
        "births_matched": births_matched,
        "upgrades_matched": upgrades_matched,
        "mineral_error": mineral_error,
        "gas_error": gas_error,
        "supply_error": supply_error,
        "supply_cap_error": supply_cap_error,
        "minerals_given": minerals_given,
        "gas_given": gas_given,
        "position_error": position_error,
        "fights_matched": fights_matched,
    }
    return [parse_limit(measure, text) for measure, texts in limits.items() for text in texts or ()]
