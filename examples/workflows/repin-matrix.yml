# As repin.yml, for a pin that is too long for one job. Four jobs share the cases, and a fifth unites their results.
# If a shard fails or runs out of time, re-run the failed jobs: each reuses the trials that it has paid for.
name: Pin the baseline again on a matrix

on:
  workflow_dispatch:
    inputs:
      accept-drop:
        description: Pin the agent even if it does worse than the baseline
        type: boolean

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Here, install what the agent needs.
      - uses: actions/cache/restore@v5
        with:
          path: |
            .tiergate/pin*
            .tiergate/cache
          key: tiergate-pin-shard-${{ matrix.shard }}-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: tiergate-pin-shard-${{ matrix.shard }}-${{ github.sha }}-
      - run: npx --yes --allow-git=all "github:OWNER/tiergate#v1" pin --shard ${{ matrix.shard }}/4 --out tiergate-pin
        # Under the job's limit of 360, so that the next step still runs.
        timeout-minutes: 340
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: |
            .tiergate/pin*
            .tiergate/cache
          key: tiergate-pin-shard-${{ matrix.shard }}-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        with:
          name: tiergate-pin-${{ matrix.shard }}
          path: tiergate-pin
          overwrite: true

  # The merge runs no agent, so this job may have a token that can write.
  propose:
    needs: shard
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: tiergate-pin-*
          path: tiergate-pins
      - run: npx --yes --allow-git=all "github:OWNER/tiergate#v1" pin --merge tiergate-pins ${{ inputs.accept-drop && '--accept-drop' || '' }}
      # The workflow's own token starts no checks. They start when a person adds any label.
      - run: |
          git add --all "tiergate.*"
          git diff --cached --quiet && exit 0
          git switch --create "tiergate/pin-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
          git -c user.name="github-actions[bot]" -c user.email="github-actions[bot]@users.noreply.github.com" \
            commit --message "Pin the baseline again"
          git push --set-upstream origin HEAD
          gh pr create --fill --base "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
