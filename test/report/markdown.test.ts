import fc from "fast-check";
import { marked } from "marked";
import { expect, it } from "vitest";
import { renderComment } from "../../src/report/comment.js";
import { inertCode, inertProse } from "../../src/report/markdown.js";
import { saying } from "./records.js";

const ACTIVE = [
  "@someone",
  "@org/team",
  "&#64;someone",
  "#12",
  "GH-12",
  "acme/demo#12",
  "0badc0de",
  "https://example.com",
  "www.example.com",
  "me@example.com",
  "[a](b)",
  "![a](b)",
  "[^1]",
  "[!CAUTION]",
  "<img src=x>",
  "<",
  "<?",
  "</details>",
  "<!-- tiergate -->",
  "a|b",
  "a\\|b",
  "\\",
  "`",
  "``@someone``",
  "```",
  "**a**",
  "_a_",
  "~~a~~",
  "$x$",
  ":tada:",
  "\n# a",
  "\n\n",
  "1. a",
  "+ a",
  "- a",
  "> a",
  "===",
  "\n::error::a",
  "##[error]a",
];

const withoutCode = (comment) => marked.parse(comment).replace(/<code[ >].*?<\/code>/gs, "");
const tagsOf = (comment) => withoutCode(comment).match(/<\/?\w+/g);
const STRUCTURE = tagsOf(renderComment(saying("plain")));

function expectInert(text) {
  const comment = renderComment(saying(text), { marker: "<!-- tiergate -->" });
  const prose = withoutCode(comment)
    .replace(/<[^>]*>|&#39;|&quot;|&lt;|\[!WARNING]/g, "")
    .replace(/\$0\.\d+/g, "");
  expect(tagsOf(comment)).toEqual(STRUCTURE);
  expect(prose).not.toMatch(/[@#&$[\]`*_~|]|GH-\d|0badc0de|example\.com|:tada:/);
  expect(comment.split("<!--")).toHaveLength(2);
  expect(comment).not.toMatch(/^\s*::|##\[/m);
}

it.each(ACTIVE)("%j adds no markup and stays in code, wherever it stands", expectInert);

it("any mix of active text stays inert", () => {
  const piece = fc.constantFrom(...ACTIVE, " ", "a", "(", ")", ".", '"', "!");
  const text = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => `${pieces.join("")}`);
  fc.assert(fc.property(text, expectInert), { seed: 1, numRuns: 200 });
});

it("cuts text before it fences it", () => {
  expect(marked.parseInline(inertCode(`${"`".repeat(400)} @someone`))).toBe(
    `<code>${"`".repeat(299)}…</code>`,
  );
});

it("leaves ordinary sentences as they are", () => {
  const text = `Failures rose from 9% to 21% (+12 points), in the agent's "refunds" scenario. 退款失败。 Run \`tiergate pin\`.`;
  expect(inertProse(text)).toBe(text);
});

it("fences a name and leaves the punctuation around it", () => {
  expect(inertProse('the case "refund-1" (see @me).')).toBe("the case `refund-1` (see `@me`).");
});
