- id: quorumkit-lint
  name: quorumkit lint
  description: Finds every problem in quorumkit fixtures
  entry: quorumkit lint
  language: python
  files: (^|/)fixtures/.*\.(ya?ml|json)$
  # In one process, so that a check string repeated in two files is seen.
  require_serial: true
