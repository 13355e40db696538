name: tox

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last one is the default, and runs tox itself.
          python-version: |
            3.13
            3.12
            3.11
          cache: pip
      - uses: actions/cache@v4
        with:
          path: |
            replays/*/
            !replays/scripted/
          key: replays-${{ hashFiles('replays/*.csv') }}
      - run: python -m pip install tox .
      - run: sc2harness fetch
      - run: tox
        env:
          SC2HARNESS_REQUIRE_CORPUS: "1"
