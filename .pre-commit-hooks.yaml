- id: quorumkit-lint
  name: quorumkit lint
  description: Finds every problem in quorumkit fixtures
  entry: quorumkit lint --changed
  language: python
  files: (^|/)fixtures/(.*\.(ya?ml|json)|(.*/)?spec\.md)$
  # Each process reads the project's other fixture files too, so fewer are quicker.
  require_serial: true
  # Without this, pre-commit would hide the warnings of a run that passes.
  verbose: true
- id: quorumkit-lint-spec
  name: quorumkit lint --spec
  description: Finds every problem in the folders that `args` or the settings name with --spec
  entry: quorumkit lint
  language: python
  files: (^|/)spec\.(md|py)$|\.(ya?ml|json)$
  # A folder is read whole, and tells its fixtures from other files by itself.
  pass_filenames: false
  verbose: true
