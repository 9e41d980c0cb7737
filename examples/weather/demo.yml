# The demo's config: the free rules alone. It has no judge, no verifier and no labels.
cases: cases.jsonl
tools: tools.json
agent:
  module: agent.js
  record: true
  keep_alive: true
  concurrency: 2
recordings: tiergate.recordings
checks:
  read_only_tools: [get_*, list_*]
