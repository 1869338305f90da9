name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      GRADER_CACHE: ~/grader-cache
      GRADER_THOROUGH: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      # The C++ compiler takes a minute or two to prepare.
      - uses: actions/cache@v6
        with:
          path: ~/grader-cache
          key: ${{ matrix.os }}-${{ hashFiles('pyproject.toml', 'grader/languages/cpp/package.py') }}
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest -n auto
