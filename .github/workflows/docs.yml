# Builds the notes site, and publishes the default branch's on GitHub Pages.
#
# In the repository's settings, under Pages, choose "GitHub Actions" as the source. To publish the
# solutions too, set the repository variable WORKBOOK_SHOW_SOLUTIONS to anything.
name: Site

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install Doxygen and its theme
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends doxygen doxygen-awesome-css

      - name: Keep nvcc between runs
        uses: actions/cache@v4
        with:
          path: .tools
          key: tools-${{ runner.arch }}-${{ hashFiles('common/setup/*') }}

      - name: Build the site
        env:
          SHOW_SOLUTIONS: ${{ vars.WORKBOOK_SHOW_SOLUTIONS }}
          LAB_INSTALL: pip
        run: bash lab docs ${SHOW_SOLUTIONS:+--solutions}

      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/docs/html

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
