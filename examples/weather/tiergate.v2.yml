# The same as tiergate.yml, with the agent's second version.
cases: cases.jsonl
tools: tools.json
agent:
  module: agent-v2.js
  version: v2
  record: true
  # One process serves many trials, which is quicker.
  keep_alive: true
recordings: tiergate.recordings
checks:
  read_only_tools: [get_*, list_*]
judge:
  # judge.js is a script. With no base_url here, its address comes from OPENAI_BASE_URL.
  model: scripted-stand-in-not-a-model
verify:
  command: node verify.js
review:
  # So few traces can all be reviewed.
  shares: { random: 1 }
