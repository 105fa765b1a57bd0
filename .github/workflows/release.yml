name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: ./.github/actions/tools
        with:
          cache: test-all
      - run: make lint docs-check test-all

  publish:
    needs: gate
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false
      - name: Take the notes from the changelog
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { wanted = ($2 == version); next } wanted' CHANGELOG.md > notes.md
          test -s notes.md || { echo "CHANGELOG.md has no section for $GITHUB_REF_NAME." >&2; exit 1; }
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
