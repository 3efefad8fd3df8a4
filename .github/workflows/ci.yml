name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  # The browser tests find the runner's Chrome. The database servers, the linters and the
  # JavaScript tools are left to the job above.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: brew install libomp  # The tests compare lesson 14 with XGBoost, which needs it.
        if: runner.os == 'macOS'
      - run: pip install uv
      - run: uv run pytest -m platform tests/project/test_platform.py tests/judge/wasm tests/judge/running/test_sandbox.py
      - run: uv run pytest
        if: ${{ !cancelled() }}
