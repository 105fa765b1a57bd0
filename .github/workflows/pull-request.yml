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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: ./.github/actions/tools
        with:
          cache: ${{ matrix.target }}-${{ strategy.job-index }}
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
          PART: ${{ matrix.part }}

  # Without micromamba the tests take the binary on PATH and providers from its registry.
  latest-terraform:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        azurerm: [PIN_AZURERM_FLOOR, PIN_AZURERM_5]
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          fetch-depth: 0 # the state test applies an earlier commit
          persist-credentials: false
      - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
        with:
          go-version-file: go.mod
      - uses: hashicorp/setup-terraform@dfe3c3f87815947d99a8997f908cb6525fc44e9e # v4.0.1
        with:
          terraform_version: latest
          terraform_wrapper: false
      - run: PIN_AZURERM="$(sed -n "s/^$PIN=//p" tools.env)" make matrix-azurerm test-failures
        env:
          PIN: ${{ matrix.azurerm }}
