name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The compiler that built the committed firmware, so that every byte of it is compared.
    container: rust:1.95-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4

      # The container runs as root, and the checkout belongs to the runner's user.
      - run: git config --global --add safe.directory '*'

      # It fetches actionlint.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - run: ci/setup

      - run: ci/check

      - run: ci/install-check --debug

      - name: Show the summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f target/reports/summary.md ]; then
            cat target/reports/summary.md >> "$GITHUB_STEP_SUMMARY"
          else
            echo "The checks ended before the scenarios ran." >> "$GITHUB_STEP_SUMMARY"
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: target/reports
          if-no-files-found: ignore
