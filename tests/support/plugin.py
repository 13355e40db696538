"""Runs pytest with our plugin on a throw-away project."""

ONLY_OURS = ("--disable-plugin-autoload", "-p", "sc2harness")
_UNUSED = """cacheprovider doctest faulthandler junitxml legacypath logging monkeypatch pastebin recwarn
    stepwise threadexception unittest unraisableexception"""


def run_pytest(pytester, *arguments):
    """Without the parts of pytest that our plugin never meets, which only slow each run down."""
    without = [f"-pno:{name}" for name in _UNUSED.split()]
    return pytester.runpytest_inprocess(*ONLY_OURS, *without, *arguments)


# CPython keeps its stack in 16 KB pieces, and asks the system for a new one at every call across an end.
# Deep inside two pytests that takes a quarter of the time. A frame this large gets one piece for the rest.
run_pytest.__code__ = run_pytest.__code__.replace(co_stacksize=2**16)
