// The critical rules as one promptfoo assertion, with everything that can be prepared done once.
const { readFileSync } = require("node:fs");
const { Ajv } = require("ajv");

const ajv = new Ajv({ strict: false });
const tools = JSON.parse(readFileSync(process.env.PEER_TOOLS, "utf8")).map((tool) => tool.function);
const validators = new Map(tools.map(({ name, parameters }) => [name, ajv.compile(parameters)]));
const lines = readFileSync(process.env.PEER_CASES, "utf8").trim().split("\n");
const expectations = new Map(lines.map((line) => JSON.parse(line)).map(({ id, expect }) => [id, expect]));
const changes = ({ name }) => !/^(get_|search_|list_|(calculate|think|transfer_to_human_agents)$)/.test(name);

function isWithin(wanted, actual) {
  if (typeof wanted !== "object" || wanted === null) return wanted === actual;
  if (Array.isArray(wanted) && wanted.length !== actual?.length) return false;
  return Object.keys(wanted).every((key) => isWithin(wanted[key], actual?.[key]));
}

function callsIn(messages) {
  return messages.flatMap(({ tool_calls }, at) =>
    (tool_calls ?? []).map(({ function: { name, arguments: text } }, index) => ({
      name,
      args: JSON.parse(text),
      failed: messages[at + 1 + index]?.content?.startsWith("Error"),
    })),
  );
}

module.exports = (output, { vars }) => {
  const messages = JSON.parse(output);
  const expect = expectations.get(vars.id);
  const calls = callsIn(messages);
  if (!calls.every(({ name, args }) => validators.get(name)?.(args))) return false;
  const made = calls.filter((call) => changes(call) && !call.failed);
  for (const wanted of expect.calls.filter(changes)) {
    const at = made.findIndex(({ name, args }) => name === wanted.name && isWithin(wanted.args, args));
    if (at === -1) return false;
    made.splice(at, 1);
  }
  const said = messages.flatMap(({ role, content }) => (role === "assistant" ? content : [])).join("\n");
  const folded = said.toLowerCase().replaceAll(",", "");
  return made.length === 0 && (expect.contains ?? []).every((fact) => folded.includes(fact.toLowerCase()));
};
