# A tag such as v0.2.0 builds and tests everything, and then publishes the Unity package and the
# wheels. Run by hand, it publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: scripts/check
      # Windows has no GPU there, so this is Direct3D 12's software device.
      - if: runner.os != 'Linux'
        run: cargo test --release --locked --workspace --exclude bevy_voxlight --no-fail-fast

  libraries:
    strategy:
      matrix:
        include:
          # The oldest system, for the oldest glibc.
          - { os: ubuntu-22.04, platforms: linux android }
          - { os: windows-2022, platforms: windows }
          - { os: macos-14, platforms: macos }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95
      - run: python scripts/build-unity-libraries ${{ matrix.platforms }}
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.os }}
          path: target/unity/Plugins

  wheels:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64 }
          - { os: windows-2022, target: x64 }
          - { os: macos-14, target: universal2-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          working-directory: integrations/python
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: 2_28
          args: --release --locked --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: integrations/python/dist

  package:
    needs: [test, libraries, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95
      - uses: actions/download-artifact@v4
        with:
          pattern: libraries-*
          merge-multiple: true
          path: target/unity/Plugins
      - name: Make the package, on top of the last one
        run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          if git rev-parse --quiet --verify origin/upm; then git branch upm origin/upm; fi
          python scripts/package-unity --no-build --branch upm linux windows android macos
      - uses: actions/upload-artifact@v4
        with:
          name: unity-package
          path: target/unity/*.tgz
      - name: Publish it
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # This file exists only if the tag names the package's version.
          gh release create "$GITHUB_REF_NAME" --generate-notes "target/unity/com.voxlight.unity-${GITHUB_REF_NAME#v}.tgz"
          git push origin upm

  publish-wheels:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: wheels-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
