- id: quorumkit-lint
  name: quorumkit lint
  description: Finds every problem in quorumkit fixtures
  entry: quorumkit lint --changed
  language: python
  files: (^|/)fixtures/.*\.(ya?ml|json)$
  # Each process reads the project's other fixture files too, so fewer are quicker.
  require_serial: true
  # Without this, pre-commit would hide the warnings of a run that passes.
  verbose: true
