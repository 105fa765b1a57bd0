name: Tools
description: Sets up Go and micromamba, and restores the pinned tools that an earlier run installed.

inputs:
  cache:
    description: Names the cache, since each job installs other tools.
    required: true

runs:
  using: composite
  steps:
    - uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
      with:
        go-version-file: go.mod
    - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      with:
        init-shell: none
    - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: .tools
        key: tools-${{ runner.os }}-${{ inputs.cache }}-${{ hashFiles('tools.env', 'test/internal/armengine/**') }}
