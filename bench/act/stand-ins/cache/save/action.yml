name: Stand-in for actions/cache/save
description: Stores the paths and globs that exist, under the key.
inputs: { path: {}, key: {} }
runs:
  using: composite
  steps:
    - shell: bash
      env: { PATHS: "${{ inputs.path }}", KEY: "${{ inputs.key }}" }
      run: tar --ignore-failed-read -cf "$STAND_IN_CACHE-$KEY" $PATHS
