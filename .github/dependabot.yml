version: 2
updates:
  - package-ecosystem: gomod
    directory: /
    schedule:
      interval: weekly
    groups:
      go:
        patterns: ["*"]
  - package-ecosystem: github-actions
    directories: [/, /.github/actions/*]
    schedule:
      interval: weekly
  - package-ecosystem: terraform
    directories: [/, /modules/**, /examples/*]
    schedule:
      interval: weekly
