# For a tag such as v0.2.0: tests, builds a wheel and a binary for each system, and attaches them to
# a draft of a release. Nothing is sent to a package index.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-latest, target: x86_64-apple-darwin }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup update --no-self-update stable
      - run: rustup target add "$TARGET"
      # Zig links against glibc 2.17, so that both also run on old clusters.
      - name: Build the wheel and the binary for Linux
        if: runner.os == 'Linux'
        run: |
          python -m pip install "maturin[zig]>=1.17.3,<2" cargo-zigbuild
          maturin build --release --zig --compatibility manylinux2014 --target "$TARGET" --out dist
          cargo zigbuild --release --locked --target "$TARGET.2.17"
      - name: Build the wheel and the binary for macOS or Windows
        if: runner.os != 'Linux'
        run: |
          python -m pip install "maturin>=1.17.3,<2"
          maturin build --release --target "$TARGET" --out dist
          cargo build --release --locked --target "$TARGET"
      - name: Pack the binary
        env:
          NAME: rooklab-${{ github.ref_name }}-${{ matrix.target }}
          BINARY: rooklab${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          mkdir "$NAME"
          cp "target/$TARGET/release/$BINARY" README.md LICENSE-* "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
