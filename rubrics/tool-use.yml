name: tool-use
version: 2
reason: Follows version 2 of agent-quality.
extends: agent-quality

dimensions:
  need_satisfaction:
    weight: 0.35
  path_efficiency:
    description: Did the agent call the right tools, with the right arguments, and no more of them than needed?
    weight: 0.35
    anchors:
      1: >-
        The agent guesses an argument that it could have looked up, repeats a failing call unchanged two or
        more times, or makes four or more calls that the task did not need.
      3: >-
        Two calls are wasted: repeated, never used, or sent to the wrong tool or with a wrong argument and
        then put right.
      5: >-
        Every call is needed, each argument comes from the user or an earlier result, and the step after an
        error deals with its cause.
  information_faithfulness:
    weight: 0.2
  communication_quality:
    weight: 0.1
