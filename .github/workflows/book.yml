# Test every push and pull request, and publish the main branch to GitHub Pages.
# Once, in the repository's settings: set Pages > Source to "GitHub Actions".
name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      BOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }} # for Colab and Binder
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run
      - name: Put the PDF on the site
        if: matrix.python == '3.15'
        run: |
          python run.py pdf
          cp _build/*.pdf _build/html/
      - uses: actions/upload-pages-artifact@v4
        if: matrix.python == '3.15'
        with:
          path: _build/html

  # The commands that a student types, on the systems that students have.
  student:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py lab --version
      - run: python run.py book
      - run: python run.py read --help

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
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
