name: Tiergate
description: Tells whether a change made an LLM agent worse, and how sure that is.
branding:
  icon: shield
  color: green

# Policy and its defaults live in tiergate.yml, where a pull request's changes to them are noticed.
inputs:
  config:
    description: The config file, from the workspace.
    default: tiergate.yml
  stage:
    description: One of push, pr, release and patrol, or auto to take it from the event.
    default: auto
  github-token:
    description: Reads the base commit and the labels, and writes the comment or the patrol issue.
    default: ${{ github.token }}
  api-key:
    description: The judge's key, in place of the environment variable that the config names. A simulated user at the same endpoint gets it too.
  traces:
    description: Recorded traces in place of the config's agent, as paths or globs, one a line.
  shard:
    description: Evaluate one part of the cases, such as 2/4, and leave the verdict to a merging job.
  merge:
    description: The run folders of all shards, as paths or globs, one a line. They get one verdict and one comment.
  out:
    description: The run's folder. Without it, .tiergate/run.
  cache-key:
    description: Anything else that the agent depends on. A pull request's finished trials are reused only while this text stays the same.
    default: ${{ toJSON(matrix) }}

outputs:
  verdict:
    description: One of pass, block, inconclusive and error, or not_evaluated where there was nothing to gate. A shard gives inconclusive or error.
  stage:
    description: The stage that ran.
  pass-rate:
    description: The share of traces passed, from 0 to 1. At a stage that cannot pass a trace, the share not rejected.
  false-pass-risk:
    description: The 95% upper bound on the share of bad traces among those let through without L3, or unknown, or stale.
  report-path:
    description: The path of report.html. The rest of the run's folder is beside it.

runs:
  using: node24
  main: dist/action.js
