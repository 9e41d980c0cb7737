name: Stand-in for actions/cache/restore
description: Brings back the newest entry whose key starts with the one restore key.
inputs: { path: {}, key: {}, restore-keys: {} }
runs:
  using: composite
  steps:
    - shell: bash
      env: { START: "${{ inputs.restore-keys }}" }
      run: |
        newest=$(ls -t "$STAND_IN_CACHE-$START"* 2>/dev/null | head -1) || true
        [ -z "$newest" ] || tar -xf "$newest"
