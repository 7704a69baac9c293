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
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"

      # mdbench-mirna is not on PyPI, and `mdbench` there is an unrelated package. Set the
      # repository variable MDBENCH_SOURCE to a wheel's path, or to git+https://HOST/REPO@COMMIT.
      - name: Install mdbench
        env:
          MDBENCH_SOURCE: ${{ vars.MDBENCH_SOURCE }}
        run: python -m pip install "${MDBENCH_SOURCE:?Set the repository variable MDBENCH_SOURCE}"

      - name: Install your package
        if: ${{ hashFiles('pyproject.toml', 'setup.py') != '' }}
        run: python -m pip install .

      - name: Install your requirements
        if: ${{ hashFiles('requirements.txt') != '' }}
        run: python -m pip install --requirement requirements.txt

      - name: Check the figures of every suite that has pins or expectations
        run: mdbench check benchmarks.yaml --out results --junit junit.xml

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('results/check.md') != '' }}
        run: cat results/check.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mdbench-results-${{ matrix.os }}
          # Without results/.mdbench-files.json, mdbench would not redraw the downloaded reports.
          include-hidden-files: true
          path: |
            results
            junit.xml
