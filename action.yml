name: dsstar replay
description: Replay saved analyses on today's data, with no model, and say what has changed.
inputs:
  analyses:
    description: A saved analysis, or a folder of them
    required: true
  data:
    description: Files, folders, buckets or databases, one a line
    required: true
  parameters:
    description: NAME=VALUE, one a line
  expect:
    description: Python conditions on `value` that every result must meet, one a line
  baseline:
    description: The file of earlier results to compare with
  update-baseline:
    description: Whether to write today's results to that file
    default: "false"
  fail-on-change:
    description: Whether a result that has changed fails the step
    default: "false"
  junit:
    description: Where to write the JUnit XML
    default: dsstar-junit.xml
outputs:
  status:
    description: verified, unverified, failed or unfit
    value: ${{ steps.replay.outputs.status }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install dsstar in an environment of its own
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/dsstar"
        "$RUNNER_TEMP/dsstar/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - id: replay
      name: Replay
      shell: bash
      # Inputs go by way of the environment, so that none is ever read as a command.
      env:
        ANALYSES: ${{ inputs.analyses }}
        DATA: ${{ inputs.data }}
        PARAMETERS: ${{ inputs.parameters }}
        EXPECT: ${{ inputs.expect }}
        BASELINE: ${{ inputs.baseline }}
        UPDATE_BASELINE: ${{ inputs.update-baseline }}
        FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
        JUNIT: ${{ inputs.junit }}
      run: PATH="$RUNNER_TEMP/dsstar/bin:$PATH" bash "$GITHUB_ACTION_PATH/action/replay.sh"
