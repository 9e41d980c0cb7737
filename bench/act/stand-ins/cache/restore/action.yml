name: Stand-in for actions/cache/restore
description: Brings back the one file that was last saved.
inputs: { path: {} }
runs:
  using: composite
  steps:
    - shell: bash
      env: { FILE: "${{ inputs.path }}" }
      run: if [ -e "$STAND_IN_CACHE" ]; then install -D "$STAND_IN_CACHE" "$FILE"; fi
