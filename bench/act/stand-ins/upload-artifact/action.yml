name: Stand-in for actions/upload-artifact
description: Copies a file, a folder's content, or several paths, to where the run's other jobs find it.
inputs: { name: {}, path: {} }
runs:
  using: composite
  steps:
    - shell: bash
      env: { FROM: "${{ inputs.path }}", NAME: "${{ inputs.name }}" }
      run: |
        [ -z "$STAND_IN_NO_ARTIFACTS" ] || exit 1
        [ -d "$FROM" ] && FROM="$FROM/."
        while read -r path; do
          [ -e "$path" ] || continue
          mkdir -p "$RUNNER_RUN_FILES/artifacts/$NAME"
          cp -r "$path" "$RUNNER_RUN_FILES/artifacts/$NAME"
        done <<< "$FROM"
