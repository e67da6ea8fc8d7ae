- id: govet-escape
  name: govet-escape
  description: Report the heap escapes and busy loops that a commit adds.
  entry: govet-escape hook
  language: golang
  files: (\.go|(^|/)go\.(mod|work))$
  exclude: (^|/)testdata/
  require_serial: true
