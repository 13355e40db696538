"""Everything that the harness raises. A disagreement with a replay is a finding, not an error."""


class HarnessError(Exception):
    """The base of all our errors."""


class UnreadableError(HarnessError):
    """Input that cannot be turned into a game."""

    def __init__(self, file: str, cause: str, stream: str | None = None, offset: int | None = None) -> None:
        super().__init__(file, cause, stream, offset)
        self.file = file
        self.cause = cause
        self.stream = stream
        self.offset = offset

    def __str__(self) -> str:
        stream = f", {self.stream}" if self.stream else ""
        offset = f" at byte {self.offset}" if self.offset is not None else ""
        return f"{self.file}{stream}{offset}: {self.cause}"


class NotAReplayError(UnreadableError):
    """The file is missing, empty, or of some other kind."""


class DamagedError(UnreadableError):
    """The file is a replay, but it is cut short or corrupt."""


class UnsupportedBuildError(UnreadableError):
    """The game is too old, or no published schema decodes it."""


class TooLargeError(UnreadableError):
    """The input is past one of the stated limits."""


class TableError(HarnessError):
    """An ability table cannot be read, or none fits the game."""


class ConfigError(HarnessError):
    """An option, a configuration file or a stored result is wrong."""


class EmulatorError(HarnessError):
    """The emulator under test crashed, hung or gave a bad reply."""


class RaceNotPlayedError(EmulatorError):
    """The emulator declares that it does not play this race."""


class ExportError(HarnessError):
    """A game cannot be exported, because it `failed` a check or else cannot be emulated."""

    def __init__(self, reason: str, failed: bool) -> None:
        super().__init__(reason, failed)
        self.reason = reason
        self.failed = failed

    def __str__(self) -> str:
        return self.reason


class FetchError(HarnessError):
    """A public replay is not at its address, or is not the file that the manifest names."""
