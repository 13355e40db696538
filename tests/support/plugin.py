"""Runs pytest with our plugin on a throw-away project."""

_UNUSED = """cacheprovider doctest faulthandler junitxml legacypath logging monkeypatch pastebin recwarn
    stepwise threadexception unittest unraisableexception"""


def run_pytest(pytester, *arguments):
    """Without the parts of pytest that our plugin never meets, which only slow each run down."""
    without = [f"-pno:{name}" for name in _UNUSED.split()]
    return pytester.runpytest_inprocess("-p", "sc2harness", *without, *arguments)
