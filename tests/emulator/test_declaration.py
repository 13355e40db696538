import pytest

from sc2harness.emulator.protocol import MAX_STEP, Declaration


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"races": ()}, "^`races` is empty$"),
        ({"races": ("Human",)}, r"^`races` is \('Human',\); list any of (Terran|Protoss|Zerg), "),
        ({"models": ("food",)}, r"^`models` is \('food',\); list any of minerals, gas, "),
    ],
)
def test_a_wrong_declaration_is_told_what_it_may_say(wrong, message):
    with pytest.raises(ValueError, match=message):
        Declaration(**wrong)


def test_the_longest_step_is_allowed():
    assert Declaration(step=MAX_STEP).step == 112
