name: Stand-in for actions/download-artifact
description: Copies one artifact's content, or a folder for each that matches the pattern.
inputs: { name: {}, pattern: {}, path: { default: . } }
runs:
  using: composite
  steps:
    - shell: bash
      env: { NAME: "${{ inputs.name }}", PATTERN: "${{ inputs.pattern }}", TO: "${{ inputs.path }}" }
      run: |
        mkdir -p "$TO"
        shopt -s nullglob
        for found in "$RUNNER_RUN_FILES"/artifacts/${PATTERN:-$NAME/.}; do cp -r "$found" "$TO"; done
