name: Stand-in for actions/checkout
description: Copies a clone of depth 1, which without credentials can fetch no more. The one in act leaves .git out.
inputs: { persist-credentials: { default: "true" } }
runs:
  using: composite
  steps:
    - shell: bash
      env: { PERSIST: "${{ inputs.persist-credentials }}" }
      run: |
        cp -a "$STAND_IN_CLONE/." .
        [ "$PERSIST" = true ] || git remote remove origin
