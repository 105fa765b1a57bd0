name: Release

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# One at a time, so that a second push finds the tag of the first.
concurrency:
  group: release

jobs:
  due:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      tag: ${{ steps.due.outputs.tag }}
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # with the tags
          persist-credentials: false
      - id: due
        run: |
          tag=$(.ci/release due)
          echo "tag=$tag" >> "$GITHUB_OUTPUT"

  gate:
    needs: due
    if: needs.due.outputs.tag != ''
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
      - run: .ci/run

  publish:
    needs: gate
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # with the tags
          persist-credentials: false
      - run: .ci/release publish
        env:
          GH_TOKEN: ${{ github.token }}
