# Copy this to .github/workflows/ in a repository that has benchmarks.yaml and benchmarks.pins.json.
name: Figures

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash # On Windows too.

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest] # Keep those that your method runs on.
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      # mdbench-mirna is not on PyPI, and `mdbench` there is an unrelated package. Set the
      # repository variable MDBENCH_SOURCE to a wheel's path, or to git+https://HOST/REPO@COMMIT.
      - name: Install mdbench
        env:
          MDBENCH_SOURCE: ${{ vars.MDBENCH_SOURCE }}
        run: python -m pip install "${MDBENCH_SOURCE:?Set the repository variable MDBENCH_SOURCE}"

      - name: Check the figures
        run: mdbench check benchmarks.yaml --out results --junit junit.xml

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('results/check.md') != '' }}
        run: cat results/check.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: mdbench-results-${{ matrix.os }}
          # Without results/.mdbench-files.json, mdbench would not redraw the downloaded reports.
          include-hidden-files: true
          path: |
            results
            junit.xml
