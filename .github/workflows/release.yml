# Tests and packages Longrun on the three systems. A version tag also drafts a release with the installers.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The image, and not the runner, sets the oldest glibc that the packages need. The tests create namespaces.
          - os: ubuntu-latest
            target: x86_64-unknown-linux-gnu
            image: rust:1.95-bookworm
          - os: macos-latest
            target: aarch64-apple-darwin
          # Cross-compiled, because GitHub retires its last Intel Mac runner in August 2027.
          - os: macos-latest
            target: x86_64-apple-darwin
          - os: windows-latest
            target: x86_64-pc-windows-msvc
    runs-on: ${{ matrix.os }}
    # An empty image means no container.
    container:
      image: ${{ matrix.image }}
      options: --init --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }} && rustup default 1.95
      - name: Package
        run: scripts/package
        env:
          CARGO_BUILD_TARGET: ${{ matrix.target }}
      # The tests take Gitea and PowerShell from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
        with:
          init-shell: none
      - name: Test everything
        if: runner.os == 'Linux'
        run: scripts/test
      # The other tests need Linux's network namespaces, D-Bus or Xvfb.
      - name: Test the crates and the demo
        if: runner.os != 'Linux' && matrix.target != 'x86_64-apple-darwin'
        run: |
          cargo test --locked --workspace --lib --no-fail-fast
          target/${{ matrix.target }}/release/longrun demo --yes
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          if-no-files-found: error
          path: |
            target/*/release/bundle/*/*.deb
            target/*/release/bundle/*/*.rpm
            target/*/release/bundle/*/*.dmg
            target/*/release/bundle/*/*-setup.exe

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: artifacts
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir installers
          find artifacts -type f -exec mv {} installers \;
          (cd installers && sha256sum -- *) >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag installers/* SHA256SUMS
