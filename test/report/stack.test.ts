import { expect, it } from "vitest";
import { exceptionFirst } from "../../src/text/stack.js";
import { team, tracesOf } from "../run/team.js";

const python = (last) =>
  `Traceback (most recent call last):\n${'  File "/app/agent.py", line 3, in step\n    return step(n - 1)\n           ^^^^^^^^^^^\n'.repeat(30)}${last}`;
const node = `/app/agent.js:3\n  read(tier);\n  ^\n\nTypeError: tier is not set\n${"    at step (/app/agent.js:3:9)\n".repeat(60)}\nNode.js v24.0.0`;

it.each([
  [python("KeyError: 'customer_tier'"), "KeyError: 'customer_tier'"],
  [python("shop.NoSuchOrder: 7\nError handling is off"), "shop.NoSuchOrder: 7"],
  [
    `${python("KeyError: 'a'")}\n\nDuring handling:\n\n${python("ValueError: b")}`.replaceAll("\n", "\r\n"),
    "ValueError: b",
  ],
  [node, "TypeError: tier is not set"],
])("a stack trace leads with its exception, once: %#", (text, exception) => {
  const led = exceptionFirst(text, 1000);
  expect(led.split("\n")[0]).toBe(exception);
  expect(led.endsWith(text.slice(-1000))).toBe(true);
  expect(exceptionFirst(led)).toBe(led);
});

it("other text is only cut", () => {
  expect(exceptionFirst("no disk\nat all", 6)).toBe("at all");
});

it("the terminal and the comment name a recorded crash's exception", async () => {
  const { cli, write, read } = team({ count: 10 });
  await cli("pin");
  write({ "traces.jsonl": tracesOf(10, (n) => (n === 0 ? { error: python("KeyError: 'tier'") } : {})) });
  expect((await cli("run")).stdout).toMatch(/finish\.\s+KeyError:\s+'tier'/);
  expect(read(".tiergate/run/comment.md")).toContain("The run did not finish. KeyError: 'tier'");
});

it("a command's exception is kept, however long its stack is", async () => {
  const { cli, read } = team({
    count: 1,
    config: { agent: { command: [process.execPath, "agent.cjs"] }, gate: { floors: { pass_rate: 1 } } },
    files: { "agent.cjs": `console.error(${JSON.stringify(node)}); process.exitCode = 1;` },
  });
  await cli("run");
  expect(read(".tiergate/run/comment.md")).toContain("exited with code 1: TypeError: tier is not set");
});
