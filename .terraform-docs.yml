formatter: markdown table

sections:
  show: [inputs, outputs]

sort:
  enabled: false

settings:
  anchor: false
  escape: false
  lockfile: false

output:
  file: README.md
  mode: inject
