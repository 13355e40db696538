"""The public games that `validate` does not pass or skip: how each one's reason begins, and the cause."""

KNOWN_FAILURES = {
    "odd/beta-37164": ("replay.game.events", "no schema was published for this build"),
    "odd/resumed-no-tracker": ("patch 2.0.3 is too old", "it is older than the oldest schema"),
    "odd/wings-of-liberty": ("patch 1.5.2 is too old", "it is older than the oldest schema"),
}
