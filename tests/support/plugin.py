"""Runs pytest with our plugin on a throw-away project."""

ONLY_OURS = ("--disable-plugin-autoload", "-p", "sc2harness")
_UNUSED = """cacheprovider doctest faulthandler junitxml legacypath logging monkeypatch pastebin recwarn
    stepwise threadexception unittest unraisableexception"""


def run_pytest(pytester, *arguments):
    """Without the parts of pytest that our plugin never meets, which only slow each run down."""
    without = [f"-pno:{name}" for name in _UNUSED.split()]
    return pytester.runpytest_inprocess(*ONLY_OURS, *without, *arguments)
