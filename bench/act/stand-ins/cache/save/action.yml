name: Stand-in for actions/cache/save
description: Keeps one file for the next run.
inputs: { path: {} }
runs:
  using: composite
  steps:
    - shell: bash
      env: { FILE: "${{ inputs.path }}" }
      run: cp "$FILE" "$STAND_IN_CACHE"
