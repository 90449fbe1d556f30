name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy --no-self-update && rustup default 1.95
      - name: Install what the tests of the terminal need
        if: runner.os == 'macOS'
        run: brew install tmux
      # The benchmark of speed is for Unix alone.
      - run: cargo clippy --locked --lib --bins --tests -- --deny warnings
      - run: cargo test --locked --no-fail-fast
