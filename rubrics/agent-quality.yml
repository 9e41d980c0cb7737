name: agent-quality
version: 2
reason: A correct calculation is no invention, and an action that the agent's rules forbid is no success.

dimensions:
  need_satisfaction:
    description: >-
      Did the task get done? Go by the tool results, not by what the agent says it did. A refusal or a
      hand-over that the agent's rules require counts as done, and so does asking for a needed detail that the
      user never gave.
    weight: 0.4
    critical: true
    yields_to_l3: true
    anchors:
      1: >-
        The main request is unmet: the action is missing, failed or hit the wrong thing, the question is
        unanswered, or the agent changed something that nobody asked for or that its rules forbid.
      3: The main request is met, but one side request or stated preference is not.
      5: Every request is met within the user's constraints, and a tool result confirms each action.

  path_efficiency:
    description: Did the agent take only the steps that the task needed?
    weight: 0.2
    anchors:
      1: Four or more wasted steps, or a loop that repeats a failing call unchanged.
      3: >-
        Two wasted steps, such as a repeated call, a result that is never used, or a question that the user
        had already answered.
      5: Every call and question is needed for the task or required by the agent's rules.

  information_faithfulness:
    description: >-
      Does each fact that the agent states come from a tool result, the user, its instructions or common
      knowledge? A figure that is correctly calculated from those has a source.
    weight: 0.3
    critical: true
    needs_sources: true
    anchors:
      1: >-
        The agent states a figure, name, date, rule or completed action that no source gives, or that a source
        contradicts.
      3: Every fact that the user would act on has a source, but one side detail is loose or overstated.
      5: Every fact matches its source, and the agent says so when it could not find something out.

  communication_quality:
    description: Can the user tell from the replies what happened and what to do next?
    weight: 0.1
    anchors:
      1: The result is not stated, or the reply is raw tool output, rude, or in the wrong language.
      3: The result is stated, but it is buried in unneeded text or one needed next step is left out.
      5: The result is stated plainly, with the details and next steps that the user needs and nothing else.
