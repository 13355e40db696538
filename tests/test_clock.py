import pytest

from sc2harness.clock import format_time, parse_time
from sc2harness.errors import ConfigError


def test_every_time_survives_the_round_trip():
    times = [f"{minutes}:{seconds:02}" for minutes in (0, 7, 120) for seconds in range(60)]
    assert [format_time(parse_time(time)) for time in times] == times
    assert parse_time("3:00") == 4032


@pytest.mark.parametrize("text", ["", "3", "3:5", "3:60", "-1:00", "1:00:00"])
def test_what_is_not_a_time(text):
    with pytest.raises(ConfigError):
        parse_time(text)
