name: Stand-in for actions/upload-artifact
description: Copies a file, or a folder's content, to where the run's other jobs find it.
inputs: { name: {}, path: {} }
runs:
  using: composite
  steps:
    - shell: bash
      env: { FROM: "${{ inputs.path }}", NAME: "${{ inputs.name }}" }
      run: |
        [ -z "$STAND_IN_NO_ARTIFACTS" ] || exit 1
        [ -e "$FROM" ] || exit 0
        [ -d "$FROM" ] && FROM="$FROM/."
        mkdir -p "$RUNNER_RUN_FILES/artifacts/$NAME"
        cp -r "$FROM" "$RUNNER_RUN_FILES/artifacts/$NAME"
