"""How much input is accepted. Each limit is far above any real file; docs/reading.md gives the margins."""

MEGABYTE = 1 << 20

MAX_STREAM_BYTES = 64 * MEGABYTE
"""One decompressed member of a `.SC2Replay`."""

MAX_ARCHIVE_MEMBERS = 4096
"""Entries in either table of a `.SC2Replay`."""

MAX_SEATS = 32
"""Players, and users who play."""

MAX_GAME_BYTES = 256 * MEGABYTE
"""One game's file, binary or JSON."""

MAX_LOOPS = 24 * 60 * 60 * 224 // 10
"""A day of play. It bounds all later work that is done per tick."""

MAX_ZIP_DEPTH = 4
"""Archives and compressed files inside one another, the outermost included."""

MAX_EXPANSION = 200
"""How many times its file's size a large stream may be, or all that is unpacked to list its games."""

LARGE_STREAM_BYTES = 8 * MEGABYTE

MAX_ARRAY_GAMES = 100_000
"""Games in one JSON array or JSON Lines file."""
