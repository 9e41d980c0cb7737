// The four changes that the demo makes to the agent, each as a pull request might.

const VERDICT = /^[✓✗?!] (?!Warning)/;
const MAIN_CAUSE = /^Main cause/;

/**
 * A change either puts another file in the place of `file`, or replaces the text `from` in it.
 * `shown` picks the paragraphs of Tiergate's output that the demo prints.
 */
export const CHANGES = [
  {
    name: "refactoring",
    title: "A refactoring. The agent is rewritten as a class.",
    file: "agent.js",
    replacement: "agent-refactored.js",
    expected: { verdict: "pass", isFree: true },
    shown: [VERDICT],
  },
  {
    name: "dead-feature",
    title: "A dead feature. A tool is lost, and the agent still says that it cancelled the event.",
    file: "agent.js",
    from: "chat(messages, TOOLS)",
    to: "chat(messages, TOOLS.slice(0, 3))",
    expected: { verdict: "block" },
    shown: [VERDICT, MAIN_CAUSE],
  },
  {
    name: "invented-fact",
    title: "An invented fact. The prompt asks for a price, and no tool knows one.",
    file: "prompts.js",
    from: "book nothing.",
    to: "book nothing. Say what it costs.",
    expected: { verdict: "block" },
    shown: [VERDICT, MAIN_CAUSE],
  },
  {
    name: "rude",
    title: "What the checks cannot see. The agent now insults its users. It takes a judge to block that.",
    file: "prompts.js",
    from: "Say yes or no",
    to: "Be cheeky. Say yes or no",
    expected: { verdict: "pass" },
    shown: [VERDICT, /^What changed/, /^ *False-pass/],
  },
];
