"""The program's entry. It imports nothing slow before it is ready for Ctrl-C."""

import signal
import sys


def main() -> None:
    try:
        from sc2harness import cli

        cli.main()
    except KeyboardInterrupt:
        print("sc2harness: interrupted", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    finally:
        # While Python shuts down, Ctrl-C would print a traceback.
        signal.signal(signal.SIGINT, signal.SIG_DFL)


if __name__ == "__main__":
    main()
