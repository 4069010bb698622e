name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: rustup update --no-self-update stable
      - run: cargo test --locked --no-fail-fast
      - run: python -m pip install ".[gym]"
      - name: Use the installed package from Python
        working-directory: ${{ runner.temp }}
        run: python -c "import rooklab; assert len(rooklab.solve()) == 13"
      - name: Train an agent in Python with the package's command
        working-directory: ${{ runner.temp }}
        shell: bash
        run: |
          rooklab examples
          rooklab train --size 4 --random 5 --epochs 1 --strategy experiments/value_iteration.py:ValueIteration
