name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      EXE: ${{ contains(matrix.target, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Build the wheel
        run: pipx run maturin build --release --out dist
      - name: Build the program
        run: cargo build --release --locked
      - name: Ask a first question
        run: target/release/git-codegraph edit-context Budget.fit
      - name: Pack the program with its man page and completions
        run: |
          mkdir -p pack/bin pack/share/man/man1 pack/share/completions
          program=target/release/git-codegraph
          "$program" manual > pack/share/man/man1/git-codegraph.1
          for shell in bash zsh fish; do "$program" completions "$shell" > "pack/share/completions/git-codegraph.$shell"; done
          cp "$program$EXE" pack/bin/
          cp LICENSE README.md pack/
          tar -czf "dist/git-codegraph-$TARGET.tar.gz" -C pack .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    # A platform whose build failed has uploaded nothing, and is left out.
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz *.whl > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *.tar.gz *.whl SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
