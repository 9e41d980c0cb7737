// Some models write their reasoning into the answer, between marks that a server or an app takes out again.

import { unpacked } from "../../text/json.js";

const TAGS = "think|thinking|thought|reasoning|scratchpad|seed:think";
const OPENS = String.raw`<(?:${TAGS})(?:\s[^<>]*)?(?<!/)>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>`;
const CLOSES = String.raw`</(?:${TAGS})\s*>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|end\|>\s*(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>`;

/** A fenced block or a span of code, in which marks stand for themselves. */
export const CODE = "```[^]*?```|`[^`\\n]+`";

const HAS_MARK = new RegExp(`${OPENS}|${CLOSES}`, "i");
const CODE_OR_MARK = new RegExp(`${CODE}|(${OPENS})|(${CLOSES})`, "gi");
const NEXT_CLOSE = new RegExp(CLOSES, "gi");
const LEADING_BLOCK = new RegExp(String.raw`\s*(${OPENS})[^]*?(${CLOSES})`, "giy");

/**
 * The text without all that may be reasoning, for checks that give credit. That includes a block which is never
 * closed, and all before a lone closing mark, since some servers put the opening mark in the prompt.
 */
export function withoutReasoning(text: string): string {
  if (!HAS_MARK.test(text)) return text;
  let [kept, from] = ["", 0];
  CODE_OR_MARK.lastIndex = 0;
  for (let mark = CODE_OR_MARK.exec(text); mark; mark = CODE_OR_MARK.exec(text)) {
    const [, opens, closes] = mark;
    if (closes) [kept, from] = ["", CODE_OR_MARK.lastIndex];
    if (!opens) continue;
    kept += `${text.slice(from, mark.index)}\n`;
    NEXT_CLOSE.lastIndex = CODE_OR_MARK.lastIndex;
    from = NEXT_CLOSE.test(text) ? NEXT_CLOSE.lastIndex : text.length;
    CODE_OR_MARK.lastIndex = from;
  }
  return kept + text.slice(from);
}

/**
 * The text without what is surely reasoning, for checks that forbid: the closed blocks that it starts with. An app
 * may well show any other. The marks stay, so that they can be forbidden themselves.
 */
export function withoutLeadingReasoning(text: string): string {
  return text.replace(LEADING_BLOCK, "$1$2");
}

/** The same without the marks, for a judge. Any other text comes back as it is. */
export function afterLeadingReasoning(text: string): string {
  const rest = text.replace(LEADING_BLOCK, "");
  return rest === text ? text : rest.trimStart();
}

/** The marks are only text where they stand in code, or in a string of JSON. */
export function hasReasoning(text: string): boolean {
  return withoutReasoning(text) !== text && unpacked(text) === text;
}

/** A message as the answer that it gives. One without reasoning comes back as it is. */
export function asAnswer(text: string): string {
  return hasReasoning(text) ? withoutReasoning(text).trim() : text;
}

/** Whether a fact or a pattern asks for the marks themselves, and so is meant for the text as it was written. */
export function namesReasoning(wanted: string): boolean {
  return new RegExp(`[<[◁][\\\\/?]*(?:${TAGS})\\\\?[>\\]▷]`, "i").test(wanted);
}
