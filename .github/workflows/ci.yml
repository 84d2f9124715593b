name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      services:
        description: Names for live-check.sh, or nothing for all. Each spends a little of its quota.
        required: false

permissions:
  contents: read

jobs:
  lint:
    if: github.event_name != 'workflow_dispatch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -r .ci/requirements.txt
      - run: scripts/lint.sh

  # Tests that need a program which the runner lacks, such as searx or pi, are skipped.
  test:
    if: github.event_name != 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.9" }
          - { os: ubuntu-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq poppler-utils
      - if: runner.os == 'macOS'
        run: brew install poppler
      - run: scripts/test.sh
        env:
          SETUP_BASH: /bin/bash # on macOS, Bash 3.2

  live-check:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq poppler-utils
      - run: |
          read -r -a names <<<"$SERVICES"
          scripts/live-check.sh "${names[@]}"
        env:
          SERVICES: ${{ inputs.services }}
          SEARXNG_URL: ${{ secrets.SEARXNG_URL }}
          FIRECRAWL_API_URL: ${{ secrets.FIRECRAWL_API_URL }}
          FIRECRAWL_API_KEY: ${{ secrets.FIRECRAWL_API_KEY }}
          BRAVE_API_KEY: ${{ secrets.BRAVE_API_KEY }}
          WEB_GITHUB_TOKEN: ${{ github.token }}
