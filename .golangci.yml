version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    staticcheck:
      # math.Pow(x, 2) reads as the formula does.
      checks: [all, -QF1005]
  exclusions:
    rules:
      # Tests import their helpers with a dot.
      - path: _test\.go
        text: dot.imports
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/causalnb/causalnb]
issues:
  max-same-issues: 0
