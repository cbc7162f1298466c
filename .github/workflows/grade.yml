# Grades a student's push, and shows the feedback in the run's summary.
#
# A student can edit everything in their repository, this file included, so this is feedback. For
# marks, clone the repositories and run ./lab grade yourself.
#
# Two optional repository or organisation variables:
#   WORKBOOK_REPOSITORY  owner/name of a public handout, whose checkers are used in place of these
#   WORKBOOK_LABS        the labs to grade, such as 00,01,02
name: Grade

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          path: submission
          persist-credentials: false

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.WORKBOOK_REPOSITORY || github.repository }}
          path: workbook
          persist-credentials: false

      - name: Install the tools
        run: |
          sudo apt-get update
          sudo apt-get install -y bats bubblewrap libarchive-dev libjansson-dev libyaml-dev nettle-dev

      - name: Keep nvcc between runs
        uses: actions/cache@v4
        with:
          path: workbook/.tools
          key: tools-${{ runner.arch }}-${{ hashFiles('workbook/common/setup/*') }}

      - name: Grade
        env:
          LABS: ${{ vars.WORKBOOK_LABS }}
          LAB_INSTALL: pip
        run: |
          bash workbook/lab grade submission --student "$GITHUB_ACTOR" --out marks ${LABS:+--labs "$LABS"}
          # Indented, the feedback is a block of code whatever it holds.
          sed 's/^/    /' marks/feedback/*.txt >>"$GITHUB_STEP_SUMMARY"
          echo "::notice title=Score::$(grep -m 1 '^Total: ' marks/feedback/*.txt)"

      - uses: actions/upload-artifact@v4
        with:
          name: feedback
          path: |
            marks/feedback
            marks/junit.xml
