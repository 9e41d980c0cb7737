# Pins the baseline again, and proposes it in a pull request that needs the approval label.
name: Pin the baseline again

on:
  workflow_dispatch:
    inputs:
      accept-drop:
        description: Pin the agent even if it does worse than the baseline
        type: boolean

permissions:
  contents: read

jobs:
  pin:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: npx --yes --allow-git=all "github:OWNER/tiergate#v1" pin ${{ inputs.accept-drop && '--accept-drop' || '' }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: baseline
          path: |
            tiergate.baseline.jsonl
            tiergate.recordings

  # A job of its own, so that the agent never runs beside a token that can write.
  propose:
    needs: pin
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      # The recordings of removed cases must go too.
      - run: rm -rf tiergate.recordings
      - uses: actions/download-artifact@v8
        with:
          name: baseline
      # The workflow's own token starts no checks. They start when a person adds the label.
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
