# Builds the tarballs on Debian, and tests each on a real machine of its kind.
name: platforms
on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
permissions:
  contents: read

jobs:
  tarballs:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: CI=true scripts/install-deps.sh tarballs
      - run: for system in linux windows macos; do scripts/make-tarball.sh "$system" tarballs; done
      - uses: actions/upload-artifact@v4
        with:
          name: tarballs
          path: tarballs/*.tar.gz

  native:
    needs: tarballs
    strategy:
      fail-fast: false
      matrix:
        include:
          - { machine: ubuntu-24.04, tarball: linux-x86_64 }
          - { machine: windows-2025, tarball: windows-x86_64 }
          - { machine: macos-15, tarball: macos-arm64 }
    runs-on: ${{ matrix.machine }}
    defaults:
      run:
        shell: bash
    steps:
      # Git for Windows would give the scripts CRLF line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tarballs
      - run: tar xzf proftally-${{ matrix.tarball }}.tar.gz
      # MC/DC needs a later release than Apple's clang may be.
      - if: runner.os == 'macOS'
        run: brew install llvm && echo "CC=$(brew --prefix llvm)/bin/clang" >>"$GITHUB_ENV"
      - run: PATH=$PWD/proftally/bin:$PATH tests/native/check.sh
