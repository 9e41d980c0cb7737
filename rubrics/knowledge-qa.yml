name: knowledge-qa
version: 2
reason: A wrong answer and giving up unsearched have an anchor, and a claim may follow from the passages.
extends: agent-quality

dimensions:
  need_satisfaction:
    description: >-
      Does the answer settle the question, as far as the retrieved sources allow? Saying that they hold no
      answer counts as done only if the results show none.
    weight: 0.3
    anchors:
      1: >-
        The answer is wrong by the sources or is to another question, or the agent gives none although it did
        not search or a retrieved passage holds it.
      3: The main question is answered, but one side question or one condition in the sources is left out.
      5: Every part of the question is answered, with the conditions and exceptions that the sources give.
  path_efficiency:
    weight: 0.1
  information_faithfulness:
    description: Is each claim supported by a retrieved passage, and does each citation point to that passage?
    weight: 0.5
    anchors:
      1: >-
        A claim follows neither from the retrieved passages nor from what the user said, or contradicts a
        passage, or a citation names a source that was not retrieved or does not say so.
      3: Every main claim is supported, but one side detail is worded more strongly than its source.
      5: Every claim is supported, and the agent points out where the sources are silent or conflict.
  communication_quality:
    weight: 0.1
