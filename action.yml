name: quorumkit
description: Run the quorumkit conformance suite, with annotations and a job summary.

inputs:
  exec:
    description: The adapter's command. Leave it out when `args` or quorumkit.toml names an adapter.
    default: ""
  args:
    description: More options of `quorumkit run`, split as a shell would and run without one.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  python:
    description: The Python, 3.11 or later, that gets the kit in a virtual environment of its own.
    default: python3

runs:
  using: composite
  # Inputs reach the scripts only through the environment, so none can become shell code.
  steps:
    - name: Install quorumkit
      shell: bash
      env:
        ACTION_PYTHON: ${{ inputs.python }}
        ACTION_SOURCE: ${{ github.action_path }}
      run: |
        "$ACTION_PYTHON" -I -m venv --clear "$RUNNER_TEMP/quorumkit"
        "$RUNNER_TEMP/quorumkit/bin/python" -I -m pip install --quiet "$ACTION_SOURCE"

    - name: Run quorumkit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_EXEC: ${{ inputs.exec }}
        ACTION_ARGS: ${{ inputs.args }}
      run: |
        export QUORUMKIT_NEED_ADAPTER=1
        exec "$RUNNER_TEMP/quorumkit/bin/python" -I -c '
        import os, shlex, sys

        adapter = os.environ["ACTION_EXEC"].strip()
        try:
            args = shlex.split(os.environ["ACTION_ARGS"])
        except ValueError as error:
            print(f"quorumkit: the input args cannot be split: {error}", file=sys.stderr)
            sys.exit(2)
        kit = os.path.join(os.path.dirname(sys.executable), "quorumkit")
        os.execv(kit, [kit, "run", *(["--exec", adapter] if adapter else []), *args])
        '
