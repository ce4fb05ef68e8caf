name: Package

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, bin: bin, program: dist/citewell/citewell }
          - { os: windows-latest, bin: Scripts, program: dist/citewell/citewell.exe }
          - { os: macos-15, bin: bin, program: dist/Citewell.app/Contents/MacOS/citewell }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install what Qt loads, so that it is packaged too
        if: runner.os == 'Linux'
        run: >
          sudo apt-get update && sudo apt-get install -y libegl1 libgl1 libxcb-cursor0
          libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - run: python packaging/bootstrap.py package
      - run: .venv/${{ matrix.bin }}/python packaging/smoke_test.py ${{ matrix.program }}
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: citewell-${{ runner.os }}
          path: dist/citewell-*
          if-no-files-found: error
