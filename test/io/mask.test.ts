import { expect, test } from "vitest";
import { alsoHiding, createMasks, maskDeep, maskResult, maskTrace } from "../../src/text/mask.js";
import { traceHash } from "../../src/traces/write.js";

const SECRET = "q7Zp-4xLm9Ve";
const masked = (env, text) => createMasks(env).mask(text);

test("variables named like secrets are hidden, also inside JSON, and placeholders are left alone", () => {
  const env = {
    OPENAI_API_KEY: 'sk-"quoted"-key',
    DB_PASSWORD: "none",
    HOME: "/home/someone",
    MONKEY: "capuchin monkey",
  };
  const { mask } = createMasks(env);
  expect(mask(`${JSON.stringify(env)} sk-"quoted"-key`)).toBe(
    '{"OPENAI_API_KEY":"***","DB_PASSWORD":"none","HOME":"/home/someone","MONKEY":"capuchin monkey"} ***',
  );
  expect(maskDeep({ list: [env.OPENAI_API_KEY, 1, null] }, mask)).toEqual({ list: ["***", 1, null] });
});

test("a secret's name may be numbered, shortened, joined or in any letter case", () => {
  const names = `PGPASSWORD GH_PAT OPENAI_API_KEY_2 OPENAI_API_KEY2 DB_PASS MYSQL_PWD SECRET_KEY_BASE SSHPASS
    STRIPE_KEY_LIVE API_KEYS SENTRY_DSN SLACK_WEBHOOK_URL BASIC_AUTH GPG_PASSPHRASE dbPassword npm_config__authToken`;
  expect(names.split(/\s+/).filter((name) => masked({ [name]: SECRET }, SECRET) !== "***")).toEqual([]);
});

test("a name that only mentions a secret, or holds its letters, is none", () => {
  const names = `PWD OLDPWD PATH BYPASS COMPAT SSH_AUTH_SOCK PASSWORD_FILE SECRET_NAME OAUTH_TOKEN_URL KEYBOARD
    TOKENIZERS_PARALLELISM GIT_AUTHOR_NAME`;
  expect(names.split(/\s+/).filter((name) => masked({ [name]: SECRET }, SECRET) !== SECRET)).toEqual([]);
});

test.each([
  ["DATABASE_URL", `postgres://app:${SECRET}@db:5432/shop`, SECRET],
  ["BROKER", "redis://:p%40ss%2Fw0rd@cache", "p@ss/w0rd"],
  ["REMOTE", `https://${SECRET}${SECRET}@git.example/a`, SECRET + SECRET],
  ["SEARCH", `https://search.example/?q=1&api_key=${SECRET}`, SECRET],
  ["SQL", `Server=db;User Id=app;Password=${SECRET};`, SECRET],
  ["OTEL_HEADERS", `Authorization=Bearer ${SECRET}`, SECRET],
  ["ACCOUNT", `{"type": "service", "private_key": "BEGIN\\n${SECRET}${SECRET}\\nEND"}`, SECRET + SECRET],
  ["API_KEYS", `${SECRET}-first,${SECRET}-second`, `${SECRET}-second`],
  ["PGPASSWORD", "hunter2", "hunter2"],
])("the secret inside %s is hidden on its own", (name, value, part) => {
  expect(masked({ [name]: value }, `It was ${part}.`)).toBe("It was ***.");
});

test("the password of any URL is hidden, and a port or an address is not", () => {
  expect(masked({}, "mysql://root:p@ss@db/x and amqp://a:b@c")).toBe(
    "mysql://root:***@db/x and amqp://a:***@c",
  );
  const harmless = "http://localhost:8080/a@b, https://x.example:1?to=a@b.c and ssh://git@host:22";
  expect(masked({}, harmless)).toBe(harmless);
});

test("a secret is hidden in its common encodings", () => {
  const secret = `p@ss "w/örd" <7>&!?~~~`;
  const { mask } = alsoHiding(createMasks({}), [secret]);
  const forms = [
    JSON.stringify(JSON.stringify(secret)).slice(3, -3),
    String.raw`p@ss \"w/\u00f6rd\" <7>&!?~~~`,
    encodeURIComponent(secret),
    "p%40ss+%22w%2F%C3%B6rd%22+%3C7%3E%26%21%3F~~~",
    "p@ss &quot;w/örd&quot; &lt;7&gt;&amp;!?~~~",
    Buffer.from(secret).toString("hex"),
    Buffer.from(secret).toString("base64"),
  ];
  expect(forms.map(mask)).toEqual(forms.map(() => "***"));
  for (const user of ["a:", "ab:", "abc:"]) {
    for (const encoding of ["base64", "base64url"]) {
      expect(mask(Buffer.from(`${user}${secret}\n`).toString(encoding))).toMatch(/^.{3,6}\*{3}.{0,5}$/);
    }
  }
});

test("keys, names and fixed values stay, whatever a variable holds", () => {
  const masks = createMasks({
    A_TOKEN: "case-0001",
    B_TOKEN: "significant_drop",
    C_KEY: "assistant",
    D_TOKEN: SECRET,
  });
  const ground = { code: "significant_drop", cases: ["case-0001"], message: `assistant ${SECRET}` };
  expect(maskResult({ significant_drop: ground }, masks)).toEqual({
    significant_drop: { ...ground, message: "assistant ***" },
  });
  const step = (text, args) => ({ role: "assistant", text, calls: [{ name: "ask_assistant", args }] });
  expect(maskTrace(step("An assistant.", { id: SECRET, [SECRET]: 1, assistant: 2 }), masks)).toEqual(
    step("An ***.", { id: "***", "***": 1, assistant: 2 }),
  );
});

test("a trace has the hash that the first release gave it, whatever else is masked now", () => {
  const env = { OPENAI_API_KEY: "sk-0123456789", POSTGRES_PASSWORD: "password", PGPASSWORD: SECRET };
  const saying = (text) => ({ case_id: "a", steps: [{ role: "assistant", text, calls: [] }] });
  expect(traceHash(saying(`sk-0123456789 password ${SECRET} a://b:c@d`), createMasks(env).maskForHash)).toBe(
    traceHash(saying(`*** *** ${SECRET} a://b:c@d`), (text) => text),
  );
});
