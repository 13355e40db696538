"""The only place where a prediction is scored against the truth."""

from sc2harness.validation.game import Options, matchup, validate
from sc2harness.validation.results import GameResult, PlayerResult
from sc2harness.validation.tolerances import DEFAULT_TOLERANCES, Tolerance

__all__ = ["DEFAULT_TOLERANCES", "GameResult", "Options", "PlayerResult", "Tolerance", "matchup", "validate"]
