# Tests every scenario on the host and on the emulated brick.
#
# Set the repository variable SOARLET_GIT to the Git URL of soarlet, and SOARLET_REV to the commit
# or tag with which traces/baseline.csv was blessed.
name: soarlet

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      - name: Install soarlet
        env:
          SOARLET_GIT: ${{ vars.SOARLET_GIT }}
          SOARLET_REV: ${{ vars.SOARLET_REV }}
        run: |
          cargo install --locked soarlet \
            --git "${SOARLET_GIT:?set this repository variable to the Git URL of soarlet}" \
            --rev "${SOARLET_REV:?set this repository variable to a commit or a tag of soarlet}"

      - run: soarlet test --markdown "$GITHUB_STEP_SUMMARY" --junit reports/junit.xml --html reports/report.html

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: reports
          if-no-files-found: ignore
