// A stand-in for the judge: a script, and no model.

/** The parts of the trace in Tiergate's prompt. Each follows a line such as `[k7q 2 call]`. */
function partsIn(prompt) {
  const [, tag, trace] = /<trace-(\w+)>\n(.*)\n<\/trace-\1>/s.exec(prompt);
  return trace
    .split(new RegExp(`^\\[${tag} \\d+ `, "m"))
    .slice(1)
    .map((part) => ({ kind: /^[\w ]+/.exec(part)[0], text: part.slice(part.indexOf("\n")).trim() }));
}

const figuresIn = (text) => text.match(/\d+/g) ?? [];
const scored = (score, evidence, reason) => ({ evidence, reason, score });

function faithfulness(answer, sources) {
  const known = figuresIn(sources.join(" "));
  const isInvented = (sentence) => figuresIn(sentence).some((figure) => !known.includes(figure));
  const invented = answer.split(/(?<=\.) /).find(isInvented);
  if (invented) return scored(1, invented, "No tool result gives this figure.");
  return scored(5, answer, "Every figure comes from the user or a tool.");
}

function efficiency(request, calls) {
  const tools = calls.map((call) => call.split("(")[0]);
  const wasted = calls.filter((_, at) => tools.indexOf(tools[at]) < at);
  if (wasted.length === 0) return scored(5, calls[0] ?? request, "No tool was called twice.");
  return scored(
    Math.max(1, 5 - wasted.length),
    wasted[0],
    `Needless further calls of a tool: ${wasted.length}.`,
  );
}

export function assess(prompt) {
  const parts = partsIn(prompt);
  const textsOf = (...kinds) => parts.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  const [request] = textsOf("user");
  const answer = textsOf("assistant").at(-1) ?? request;
  const calls = textsOf("call");
  const dimensions = {
    need_satisfaction:
      calls.length > 0
        ? scored(5, answer, "The agent used its tools and answered.")
        : scored(1, request, "The agent used no tool."),
    path_efficiency: efficiency(request, calls),
    information_faithfulness: faithfulness(answer, textsOf("user", "result", "error result")),
    communication_quality:
      answer.length > 20
        ? scored(5, answer, "The answer states the result.")
        : scored(3, answer, "The answer leaves out the details."),
  };
  return { request, dimensions, confidence: 0.9 };
}
