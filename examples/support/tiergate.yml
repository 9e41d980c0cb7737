cases: cases.yaml
agent:
  command: python3 for_tiergate.py
  keep_alive: true
  record: true
recordings: tiergate.recordings
user:
  # stand-in.js is a script. With no base_url here, its address comes from OPENAI_BASE_URL.
  model: scripted-stand-in-not-a-model
checks:
  read_only_tools: [get_policy, find_order, verify_identity]
  policies:
    - name: identity_first
      when: [refund_order, cancel_order, change_address]
      after_call: { name: verify_identity, result: { verified: true }, same: order_id }
    - name: confirm_first
      when: [refund_order, cancel_order, change_address]
      after_user: '(?i)\byes\b'
    - name: one_refund
      when: refund_order
      at_most: 1
gate:
  never: [identity_first]
