name: Stand-in for actions/checkout
description: Copies a shallow clone, and drops its credentials if asked to. The one in act leaves .git out.
inputs: { persist-credentials: { default: "true" }, fetch-depth: { default: "1" } }
runs:
  using: composite
  steps:
    - shell: bash
      env: { PERSIST: "${{ inputs.persist-credentials }}", DEPTH: "${{ inputs.fetch-depth }}" }
      run: |
        cp -a "$RUNNER_CLONE/." .
        git fetch --quiet --depth="$DEPTH" origin "$(git rev-parse HEAD)"
        [ "$PERSIST" = true ] || git config --unset-all "http.$GITHUB_SERVER_URL/.extraheader"
