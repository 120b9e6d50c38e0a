version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - lll
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      locale: US
      # The Godot addon's SequaBehaviour is a released name. The others are typos that tests use as input, and
      # Starlark's spelling.
      ignore-rules: [SequaBehaviour, gaol, postion, cancelled]
  exclusions:
    presets: [std-error-handling]
    rules:
      # These tests use British spellings as node names and as unknown keys.
      - path: (godot_export|level/schema)_test\.go
        linters: [misspell]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
