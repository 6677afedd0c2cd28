name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: make lint
      # A test whose server is not installed is skipped. `.ci/run` installs them all, on Debian.
      - run: make test
