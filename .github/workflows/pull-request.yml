name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  pinned:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [lint, docs-check, matrix-terraform-lowest, matrix-opentofu, matrix-azurerm-lowest, matrix-azurerm-5]
        part: [1/1]
        include:
          - { target: test-part, part: 1/4 }
          - { target: test-part, part: 2/4 }
          - { target: test-part, part: 3/4 }
          - { target: test-part, part: 4/4 }
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
          PART: ${{ matrix.part }}

  # Without micromamba the tests take the binary on PATH and providers from its registry.
  latest-terraform:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        azurerm: [PIN_AZURERM_FLOOR, PIN_AZURERM_5]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: latest
          terraform_wrapper: false
      - run: PIN_AZURERM="$(sed -n "s/^$PIN=//p" tools.env)" make test test-failures
        env:
          PIN: ${{ matrix.azurerm }}
