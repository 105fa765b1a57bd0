version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - revive
    - unconvert
    - unparam

formatters:
  enable:
    - gofmt
