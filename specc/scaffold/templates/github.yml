name: specc

on:
  pull_request:
  push:
    branches: [%branch]

permissions: {}

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the plan compares with the main branch
          persist-credentials: false%submodules
%action
        with:
          command: check
          paths: .
          directory: %directory

  compile:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    concurrency: %group
    steps:
      - uses: actions/checkout@v4
        with:
          # The workflow's own token cannot push to a protected branch. Without this secret, that token is used.
          ssh-key: ${{ secrets.SPECC_DEPLOY_KEY }}%submodules
%action
        with:
          command: compile
          directory: %directory
