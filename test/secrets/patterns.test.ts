import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { redactorFor } from "../../src/commands/promote/redact.js";
import { createHost } from "../../src/io/host.js";
import { parseExact } from "../../src/text/json.js";
import { exactJson } from "../../src/text/long-integers.js";
import {
  createMasks,
  maskData,
  masksFor,
  maskTrace,
  secretsInText,
  withoutSpans,
} from "../../src/text/mask.js";
import { workspace } from "../support/workspace.js";
import { CARD, PASSWORD, TOKENS } from "./made-up.js";

const masks = createMasks({});
const { mask, maskKeepingWords, maskForHash } = masks;
const inJson = (value, depth) => (depth === 0 ? value : inJson(JSON.stringify(value), depth - 1));

test.each(Object.entries({ ...TOKENS, card: CARD, amex: "378282246310005" }))(
  "a %s secret is known by its shape, and changes no hash",
  (_, secret) => {
    for (const around of ["It is @.", '{"a":"x\\n@"}', "https://a.example/?q=@&b=1", "(@)"]) {
      const text = around.replace("@", secret);
      expect([mask(text), maskKeepingWords(text)]).toEqual(Array(2).fill(around.replace("@", "***")));
      expect(maskForHash(text)).toBe(text);
    }
  },
);

test.each([
  ["https://api.telegram.org/bot@/sendMessage", `123456789:${"Ab3".repeat(12)}`],
  ["https://discord.com/api/webhooks/123456789012345678/@", "Ab3".repeat(20)],
  ["https://a.example/weather?q=x&appid=@", "9f3c".repeat(8)],
  ["https://a.example/api/x?code=@", `${"Qm4Z".repeat(12)}==`],
  ["invalid key @", `tvly-dev-${"Lw2X".repeat(8)}`],
  ["<sessionId>00D5e000000AbCd!@</sessionId>", `AQ${"x.Y7".repeat(12)}`],
])("the token in %s is hidden", (around, token) => {
  expect(mask(around.replace("@", token))).toBe(around.replace("@", "***"));
});

test("a private key is hidden, even one that was cut short", () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  const body = `${"MIIEow1B".repeat(8)}\n`.repeat(3);
  expect(mask(`${begin}\n${body}AbC1==\n${end}`)).toBe(`${begin}\n***\n${end}`);
  expect(mask(JSON.stringify(`${begin}\n${body}`))).toBe(`"${begin}\\n***"`);
});

test.each([
  "password=@ user=ann",
  "Server=db;Password=@;",
  "{'db_password': '@'}",
  '{ "clientSecret" : "@" }',
  "password: @",
  "**Password:** @",
  "export STRIPE_API_KEY=@",
  "GET https://a.example/v1?subscription-key=@&q=1 failed",
  "https://a.example/v1?q=1&key=@",
  "https://a.example/v1?q=1\\u0026sig=@",
  "Authorization: @",
  "Ocp-Apim-Subscription-Key: @",
  '{"token":"@"}',
  "--password=@",
  "mysql --password @ -u root",
  "Command 'mysql -u root -p@ shop' failed",
  "Command '['psql', '--password', '@']' returned 1",
  '{"user":"ann","pass":"@"}',
  "sshpass -p @ ssh host",
  '{"SecretString":"@"}',
  "Refused: <password>@",
  "deploy --api-key '@' now",
  '<wsse:Password Type="text">@</wsse:Password>',
  '<add key="ApiKey" value="@" />',
  "- name: DB_PASSWORD\n  value: @",
  "[('x-api-key', '@')]",
  "curl -s https://a.example -u ann:@ failed",
])("the field in %s gives its value away", (around) => {
  expect(maskKeepingWords(around.replace("@", "9f8e7d6c5b4a3921"))).toBe(around.replace("@", "***"));
});

test.each([
  (secret) => [{ name: "Authorization", value: secret }],
  (secret) => ({ Name: "prod.db.password", Value: secret }),
  (secret) => [["x-api-key", secret]],
  (secret) => ({ password: { value: secret } }),
  (secret) => ({ api_keys: [secret, "main", secret] }),
])("a secret that is named from beside or above is hidden, in data and in text: %#", (holding) => {
  const [given, hidden] = [holding("9f8e7d6c5b4a3921"), holding("***")];
  expect(maskData(given, mask)).toEqual(hidden);
  expect(masksFor(given, masks).mask("It is 9f8e7d6c5b4a3921.")).toBe("It is ***.");
  for (const depth of [1, 2]) expect(mask(inJson(given, depth))).toBe(inJson(hidden, depth));
  if (!Array.isArray(given))
    expect(mask(JSON.stringify(given, null, 2))).toBe(JSON.stringify(hidden, null, 2));
});

test("the key in the path of a webhook's address is hidden where the host is left out", () => {
  const { mask } = createMasks({ CHAT_WEBHOOK: "https://a.example/services/T01/Qw8Er7Ty6Ui5Op4As3Df2Gh1" });
  expect(mask("404 for url: /services/T01/Qw8Er7Ty6Ui5Op4As3Df2Gh1")).toBe("404 for url: /services/T01/***");
});

test("a password that is not quoted is hidden whole, though it holds a separator", () => {
  expect(mask(`password=${PASSWORD}&user=ann, password: ${PASSWORD}, then`)).toBe(
    "password=***&user=ann, password: ***, then",
  );
});

test("any password is hidden in JSON at any depth, which stays JSON", () => {
  const check = (middle, depth) => {
    const record = (password) => inJson({ password, user: "ann" }, depth);
    expect(mask(record(`p4${middle}w`))).toBe(record("***"));
  };
  const middles = fc.string({ unit: fc.constantFrom(...`ab1 "'\\\n,}é`), maxLength: 8 });
  fc.assert(fc.property(middles, fc.integer({ min: 1, max: 3 }), check), { seed: 1 });
});

test.each([
  '{"max_tokens": 4096, "total_tokens": 123456, "token": "USDC", "eos_token": "</s>"}',
  '{"next_page_token":"CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA","nextToken":"a1b2c3d4e5f6a7b8"}',
  "https://a.example/?pageToken=a1b2c3d4e5f6a7b8&key=shoes&sort_key=a1b2c3d4e5f6a7b8",
  '{"key":"a1b2c3d4e5f6a7b8","signature":"EqQBCgIYAhIM1gbcDa9GJwZA2b","authorization":"approved"}',
  '{"order_id": 4539148803436467, "orderId": "4539148803436467"}, tracking number 4539148803436467',
  "1767168000000 4539148803436468 0.4539148803436467 9400111899223197428490 490154203237518",
  "550e8400-e29b-41d4-a716-446655440000 call_Zq7Lm4Xv9Tb2Kc8Rw5Hn3Jd6 credit_card_4421486",
  "da39a3ee5e6b4b0d3255bfef95601890afd80709 task-live-migration-2024 sk-learn-is-a-library",
  '{"required":["password","email"],"secrets":["STRIPE_KEY"],"tag":{"name":"colour","value":"a1b2c3d4e5f6a7b8"}}',
  "Pass --password to log in, as in --password PASSWORD or --password <yours>. docker run -u 1000:1000",
  "<key>a1b2c3d4e5f6a7b8</key> <password>required</password> curl -u ann:$PASSWORD",
  "NODE_ENV=production PWD=/home/ann bypass=always compass: north1",
  "Forgot your password: click here. The secret: patience. Bearer of good news.",
  '{"password": {"type": "string"}, "has_password": true, "password_updated_at": "2024-01-01"}',
  '{"password": "must be at least 8 characters", "api_key": "<your key>", "secret": null}',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a workflow's own syntax
  "api-key: ${{ secrets.OPENAI_API_KEY }}",
])("%s holds no secret", (text) => {
  expect(mask(text)).toBe(text);
});

test("a trace loses a field's value wherever it is repeated, and a card that is a number", () => {
  const trace = (args, text) => ({ text, calls: [{ name: "pay", args: parseExact(args) }] });
  const ids = '"order_id":4539148803436467,"user":12345678901234567891';
  const args = `{"password":"${PASSWORD}","cvv":737,"card":4539148803436467,${ids}}`;
  expect(exactJson(maskTrace(trace(args, `Use ${PASSWORD} for 737 days.`), masks))).toBe(
    exactJson(trace(`{"password":"***","cvv":"***","card":"***",${ids}}`, "Use *** for 737 days.")),
  );
  expect(masksFor({ password: PASSWORD }, masks).mask('It said "Use Tr0ub4d…')).toBe('It said "Use ***');
});

test("the secrets of each .env file up to the repository's top are hidden, and change no hash", () => {
  const dir = workspace({
    ".env": "OUTSIDE_TOKEN=outside-0001",
    "repo/.git/HEAD": "",
    "repo/.env":
      '\uFEFFexport DB_PASSWORD="top one#2" # note\r\nNODE_ENV=production\r\nMODEL=gpt-4o-2024-08-06',
    "repo/.env.example": "API_KEY=example-0001",
    "repo/app/.env.local": "ACME=Zq7Lm4Xv9Tb2Kc8Rw5\nAGENT_ID=Kc8Rw5Hn3Jd6Fy1Gs0",
    "repo/.env.test": "SMTP_PW=mail-0001\nRPC_URL=https://a.example/v3/Hn3Jd6Fy1Gs0Zq7Lm4",
  });
  const cwd = join(dir, "repo/app");
  mkdirSync(join(cwd, ".env"));
  writeFileSync(join(cwd, "prod.env"), Buffer.from("\uFEFFCRM_TOKEN=windows-0001\r\n", "utf16le"));
  const host = createHost({ cwd, env: {} });
  const secrets = "top one#2, Zq7Lm4Xv9Tb2Kc8Rw5, windows-0001, mail-0001, Hn3Jd6Fy1Gs0Zq7Lm4";
  const others = "outside-0001 production gpt-4o-2024-08-06 example-0001 Kc8Rw5Hn3Jd6Fy1Gs0";
  expect(host.mask(`${secrets} ${others}`)).toBe(`***, ***, ***, ***, *** ${others}`);
  expect(host.maskForHash(secrets)).toBe(secrets);
});

test("so are those one folder down, and a value with a # in it, whole or as some readers cut it", () => {
  const cwd = workspace({
    ".git/HEAD": "",
    ".env": "ERP_PASSWORD=pa#ss-Wort9 # note\nCRM_PASSWORD=first-part-1#rest",
    "backend/.env": "PG_PASSWORD=Herbst-7781q\nTEST_PASSWORD=postgres",
    ".streamlit/secrets.toml": '[db]\npassword = "Winter-2210z"',
  });
  const text = "pa#ss-Wort9 first-part-1#rest first-part-1 Herbst-7781q Winter-2210z note postgres";
  expect(createHost({ cwd, env: {} }).mask(text)).toBe("*** *** *** *** *** note postgres");
});

test("redaction takes out the same secrets", () => {
  const data = { args: { password: PASSWORD, was: "***" }, text: `${TOKENS.github} ${PASSWORD} ${CARD}` };
  expect(redactorFor({ kinds: ["card"], patterns: [], fields: [] })(data)(data)).toEqual({
    args: { password: "[redacted]", was: "[redacted]" },
    text: "[redacted] [redacted] 4000 0000 0000 0010",
  });
});

test.each([
  [
    'user,password,role\nann,hunter2!,admin\r\nbo,"a,b c9",\n',
    'user,password,role\nann,***,admin\r\nbo,"***",\n',
  ],
  ["| user | API key |\n| --- | --- |\n| ann | k-77aa |", "| user | API key |\n| --- | --- |\n| ann | *** |"],
  ["user;role\nann;password", "user;role\nann;password"],
])("a table's column is masked by its heading: %j", (text, masked) => {
  expect(withoutSpans(text, secretsInText(text))).toBe(masked);
});
