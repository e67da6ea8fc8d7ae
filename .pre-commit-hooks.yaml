- id: govet-escape
  name: govet-escape
  description: Report the heap escapes and busy loops that a commit adds.
  entry: govet-escape hook
  language: golang
  types_or: [go, go-mod]
  exclude: (^|/)testdata/
  require_serial: true
