"""Writing to the system's temporary folder, which may be full."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO


@contextmanager
def _naming_the_folder() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"the temporary folder {tempfile.tempdir or ''} cannot be written ({error.strerror})"
        raise OSError(f"{cause}; make room there, or set TMPDIR to another folder") from None


def temporary_file() -> IO[bytes]:
    with _naming_the_folder():
        return tempfile.TemporaryFile()


def append(file: IO[bytes], data: bytes) -> None:
    """A failure closes the file, and says that the fault is the folder's and not that of the user's game."""
    with _naming_the_folder():
        try:
            file.write(data)
            file.flush()
        except OSError:
            # Closing tries once more to write what is in the buffer.
            with suppress(OSError):
                file.close()
            raise
