name: multi-agent
version: 2
reason: Follows version 2 of agent-quality.
extends: agent-quality

dimensions:
  need_satisfaction:
    weight: 0.3
  path_efficiency:
    description: Was each piece of work done once, by one agent?
    weight: 0.1
    anchors:
      1: Agents redo each other's work three or more times, or two agents make the same change.
      3: One agent repeats one look-up or step whose result another agent had already passed to it.
      5: No agent repeats another's work, and every agent's result is used.
  information_faithfulness:
    weight: 0.25
  communication_quality:
    weight: 0.05
  handoff_quality:
    description: Did each hand-off give a clear task to an agent that could do it?
    weight: 0.15
    anchors:
      1: A task is handed off and never taken up, or goes back and forth two or more times with no progress.
      3: One hand-off goes to the wrong agent or leaves the task unclear, and the next step puts it right.
      5: Each hand-off states the task and reaches an agent that does it, or no hand-off was needed.
  context_retention:
    description: Did what the user said, and what one agent found, reach the agents that needed it?
    weight: 0.15
    needs_sources: true
    anchors:
      1: An agent acts against a constraint or a finding that was given to an earlier agent.
      3: One detail is lost in a hand-off, and is asked for or looked up again before it does harm.
      5: Every agent acts on all the constraints and findings so far, and the user repeats nothing.
