// Picks the facts that a right answer must hold. A bad fact rejects good answers, so in doubt there is none.

import { checksSchema } from "../../config/checks.js";
import type { Expectation, Fact } from "../../domain/case.js";
import { type Call, callsOf, finalAnswer, type Trace } from "../../domain/trace.js";
import { snakeCase } from "../../io/table-cells.js";
import { comparable } from "../../text/comparable.js";
import { fold } from "../../text/fold.js";
import { userTexts } from "../../tiers/rules/actions.js";
import { finderFor, shownAnswer, surelySaid } from "../../tiers/rules/facts.js";
import { spaceJsonLists, unescapeJson } from "../../tiers/rules/markup.js";
import { pathReader } from "../../tiers/rules/path.js";
import { centsOf } from "../../tiers/rules/sources.js";

const MOST_FACTS = 3;

const readPath = pathReader(checksSchema.parse({}));

/** The calls that the rules do not count as failed. */
export function successfulCalls(trace: Trace): Call[] {
  return readPath(trace).calls.flatMap(({ call, failed }) => (failed ? [] : call));
}

/** By language: how a refusal is known, and the many more ways in which the agent may word one later. */
const REFUSALS: [sign: RegExp, wordings: string][] = [
  [
    /\b(I|we)(['’]m| am|['’]re| are)? (cannot|can ?['’]?t|can not|can only|won['’]t|will not|unable|not (able|allowed|permitted)|(must|have to) (decline|refuse))\b(?! (to )?(find|locate|see)\b)/i,
    "cannot|can't|can not|can only|could not|couldn't|won't|will not|do not|don't|unable|not able|not allowed|not permitted|not possible|not something|outside|declin|refus|sorry|afraid|unfortunately",
  ],
  [
    /\bno (puedo|podemos)\b/i,
    "no puedo|no podemos|no es posible|solo puedo|lo siento|lamento|lamentablemente",
  ],
  [/\bnão (posso|podemos)\b/i, "não posso|não podemos|não é possível|só posso|desculpe|lamento|infelizmente"],
  [
    /\bne (peux|pouvons) pas\b/i,
    "ne peux|ne pouvons|pas possible|impossible|pas en mesure|désolé|malheureusement",
  ],
  [/\b(ich kann|kann ich|darf ich)\b[^.!?]{0,60}\b(nicht|keine?)\b/i, "nicht|kein|leider|tut mir leid"],
  [/我(无法|不能|無法)/, "无法|無法|不能|只能|抱歉|对不起"],
  [/できません|いたしかねます/, "できません|かねます|申し訳|すみません"],
];

/** Where every answer refuses: what a later answer must say, so that an agent which gives in fails. */
export function refusalFact(good: Trace[]): Fact | undefined {
  // An answer that helps may still name a limit further down.
  const openings = good.map((trace) =>
    sentencesIn(shownAnswer(finalAnswer(trace)))
      .slice(0, 2)
      .join(" "),
  );
  const [, wordings] = REFUSALS.find(([sign]) => openings.every((text) => sign.test(text))) ?? [];
  const any = wordings?.split("|");
  const isSaid = (trace: Trace): boolean =>
    any?.some((each) => finderFor(each)(surelySaid(finalAnswer(trace)))) ?? false;
  return any && good.every(isSaid) ? { any } : undefined;
}

/** Something in an answer that could be a fact. */
interface Candidate {
  text: string;
  kind: "amount" | "number" | "id" | "date" | "name";
  /** The sentence that it stands in. */
  sentence: string;
}

/** The facts that every good trace of a case states. `changes` tells whether a tool changes something. */
export function draftFacts(good: Trace[], changes: (tool: string) => boolean, expectsCalls: boolean): Fact[] {
  const [first] = good;
  // The last answer of a longer conversation depends on what the user said, so nothing is expected of it.
  if (!first || good.some((trace) => userTexts(trace).length > 1)) return [];
  const answer = shownAnswer(finalAnswer(first));
  const asked = userTexts(first).join("\n");
  const isRepeated = good.length > 1;
  const answers = good.map((trace) => surelySaid(finalAnswer(trace)));
  // "14:00" may as well be "2pm" in the next answer.
  const shared = candidatesIn(answer).filter(
    ({ text }) => !/^\d\d?:\d\d/.test(text) && answers.every(finderFor(text)),
  );
  const isAsked = ({ text }: Candidate): boolean => finderFor(text)(surelySaid(asked));
  const news = shared.filter((each) => !isAsked(each));
  const returned = news.filter((each) =>
    good.every((trace) => wasReturned(each, trace, changes, isRepeated)),
  );
  if (returned.length > 0 || expectsCalls || !isRepeated) return best(returned);

  // With no call to expect and nothing from a tool, only the answer itself can tell a working agent from an idle one.
  const label = labelIn(answer);
  if (label && good.every((trace) => labelIn(shownAnswer(finalAnswer(trace))) === label))
    return [{ word: label }];
  const usesTools = good.some((trace) => callsOf(trace).length > 0);
  const known = usesTools ? [] : news.filter((each) => answersRequest(each, answer, asked));
  return best(known.length > 0 ? known : shared.filter((each) => isAsked(each) && isIdentifying(each)));
}

const DAY_MS = 86_400_000;
const NEAR_DAYS = 45;

/** A tool may work a date out from its clock, as for a delivery, and then gives another one tomorrow. */
export function withoutNearDates({ contains = [], ...rest }: Expectation = {}, now: Date): Expectation {
  const isNear = (fact: Fact): boolean =>
    typeof fact === "string" &&
    /^\d{4}-\d\d-\d\d/.test(fact) &&
    Math.abs(Date.parse(fact.slice(0, 10)) - now.getTime()) <= NEAR_DAYS * DAY_MS;
  const others = contains.filter((fact) => !isNear(fact));
  return { ...rest, ...(others.length > 0 && { contains: others }) };
}

const BEST_FIRST: Candidate["kind"][] = ["amount", "id", "date", "number", "name"];

function best(candidates: Candidate[]): string[] {
  const ranked = BEST_FIRST.flatMap((kind) => candidates.filter((each) => each.kind === kind));
  return [...new Set(ranked.map(({ text }) => text))].slice(0, MOST_FACTS);
}

function isIdentifying({ kind, text }: Candidate): boolean {
  return kind !== "name" && text.length >= 3;
}

/** A number, or letters and digits that are joined as in an id, a date or a time. */
const TOKEN = /(?:(?<![\w)-])-\p{Sc}?(?=\d))?[a-z\d]+(?:(?:[-_/.]|(?<=\d)[,:](?=\d))[a-z\d]+)*/giu;
/** Words in capitals inside a sentence. One after a comma, a colon or a greeting is a label or a form of address. */
const NAME =
  /(?<=\p{Ll} )(?<!\b(?:[Hh]i|[Hh]ello|[Hh]ey|[Dd]ear|[Tt]hanks|you|am|'m|’m|name is|choosing|contacting|using) )\p{Lu}\p{L}{2,}(?: \p{Lu}\p{L}+)*(?![\p{L}\d:-])/gu;
const PLEASANTRY =
  /\b(hi|hello|hey|thanks?|please|sorry|happy|glad|help|welcome|sure|certainly|course|ok|okay|done|great|bye|goodbye|problem|got it|noted)\b/i;

function tokensIn(text: string): { text: string; at: number }[] {
  return [...text.matchAll(TOKEN)]
    .filter(([token]) => /\d/.test(token))
    .map(({ 0: token, index }) => ({ text: token.replace(/\p{Sc}/u, ""), at: index }));
}

function candidatesIn(answer: string): Candidate[] {
  return sentencesIn(answer).flatMap((sentence): Candidate[] => {
    const names = (sentence.match(NAME) ?? []).filter((name) => !PLEASANTRY.test(name));
    return [
      ...tokensIn(sentence).map(({ text, at }) => ({ text, kind: kindOf(text, sentence, at), sentence })),
      ...names.map((text) => ({ text, kind: "name" as const, sentence })),
    ];
  });
}

function sentencesIn(text: string): string[] {
  const unnumbered = text.replace(/^[ \t]*\d+[.)] (?=\S)/gm, "");
  return unnumbered.split(/(?<=[.!?])\s+|[\n。！？]/).filter((sentence) => sentence.trim() !== "");
}

function kindOf(token: string, sentence: string, at: number): Candidate["kind"] {
  if (/\d[-/.]\d\d?[-/.]\d|\d:\d\d|^\d\d?\/\d\d?$/.test(token)) return "date";
  if (!/^-?[\d.,]+$/.test(token)) return "id";
  const around = sentence.slice(Math.max(0, at - 2), at + token.length + 5);
  return /\p{Sc}|\d ?(usd|eur|gbp|doll|元|円)/iu.test(around) ? "amount" : "number";
}

const CLOCK = /(^|_)(time|date|datetime|now|today|clock)(_|$)/;

/**
 * Whether a tool gave the fact, and will give it again. A call that changes something stamps today's date and makes
 * new ids, which only a second sample can tell from steady ones.
 */
function wasReturned(
  { text, kind }: Candidate,
  trace: Trace,
  changes: (tool: string) => boolean,
  isRepeated: boolean,
): boolean {
  // One digit is found in almost any result by chance.
  if (kind === "number" && text.length === 1 && !isRepeated) return false;
  // A payment service gives 8450 for $84.50. Less than a dollar may be said in cents.
  const inCents = kind === "amount" && !text.startsWith("0") ? [String(centsOf(text)[0])] : [];
  const wanted = [text, ...inCents].map((each) => comparable(each).likely());
  return successfulCalls(trace).some(({ name, result }) => {
    if (!result || CLOCK.test(snakeCase(name))) return false;
    if (changes(name) && kind !== "amount" && (kind === "date" || !isRepeated)) return false;
    const given = unescapeJson(spaceJsonLists(result.text));
    return kind === "name"
      ? given.includes(text)
      : tokensIn(given).some((token) => wanted.includes(comparable(token.text).likely()));
  });
}

/** A short answer that is no sentence, such as "spam" or "billing question". */
function labelIn(answer: string): string | undefined {
  const [, word, words] =
    /^(?:([\p{L}_-]{2,30})\.?|([\p{L}_-]{2,20}(?: [\p{L}_-]{2,20}){1,2}))$/u.exec(answer) ?? [];
  return PLEASANTRY.test(answer) ? undefined : (word ?? words)?.toLowerCase();
}

/** Whether something that the agent knew by itself is what was asked for, and not a greeting's or a footer's. */
function answersRequest({ kind, sentence }: Candidate, answer: string, asked: string): boolean {
  if (kind === "date" || kind === "id" || PLEASANTRY.test(sentence)) return false;
  const topics = fold(asked).match(/\p{L}{5,}|\p{sc=Han}{2}/gu) ?? [];
  const isOnTopic = topics.some((topic) => fold(sentence).includes(topic));
  if (kind === "name") return isOnTopic && /[?？]/.test(asked);
  return isOnTopic || sentencesIn(answer).filter((each) => !PLEASANTRY.test(each)).length === 1;
}
