"""Where a unit fits among others."""

import cmath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sc2harness.emulator.placement import nearest_free

places = st.builds(complex, *[st.integers(-12, 12).map(lambda eighths: eighths / 8)] * 2)
radii = st.sampled_from([0.375, 0.5, 0.625])


@pytest.mark.parametrize(
    ("others", "free"),
    [
        ([], 0),
        ([1], 0),
        ([0.75], -0.25),
        ([0.5j], -0.5j),
        ([0.44], -0.56),
        ([0.43], None),
        ([0.44, -1.52], None),
        ([0], None),
        ([0.6 + 0.5j, -0.6 + 0.5j], -0.3j),
        ([0.6, -0.6], None),
    ],
)
def test_a_unit_is_moved_off_others_by_up_to_nine_eighths_of_its_radius(others, free):
    assert nearest_free(0j, 0.5, [(complex(at), 0.5) for at in others]) == pytest.approx(free)


@given(radii, st.lists(st.tuples(places, radii), max_size=4))
def test_the_place_is_free_and_no_free_place_is_nearer(radius, others):
    def is_free(place, slack=0.0):
        return all(abs(place - at) >= radius + size - slack for at, size in others)

    found = nearest_free(0j, radius, others)
    assert found is None or is_free(found, 1e-5)
    nearer = (radius * 9 / 8 if found is None else abs(found)) - 1e-3
    if nearer > 0:
        assert not any(
            is_free(cmath.rect(nearer * part, turn / 5)) for part in (0.5, 1) for turn in range(32)
        )
