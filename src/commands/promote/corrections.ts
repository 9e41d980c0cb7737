// What reviewers wrote under "What it should have said". It goes into a new case, or `promote` says why it did not.

import type { Config } from "../../config/schema.js";
import type { Case, Expectation, Fact } from "../../domain/case.js";
import type { NewCase, UnappliedCorrection } from "../../domain/review.js";
import { describePlace, placeFrom } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Reviewed } from "./reviewed.js";

type PhraseKey = "contains" | "forbidden_text";
type Reason = UnappliedCorrection["reason"];

/** No agent could match a phrase or an argument that redaction would change. */
export function survives(value: unknown, { redact }: Reviewed): boolean {
  return fingerprint(redact(value)) === fingerprint(value);
}

function phrasesOf({ label }: Reviewed, key: PhraseKey): string[] {
  return [...new Set(label?.labels.flatMap(({ expect }) => expect?.[key] ?? []))];
}

function answerOf({ label, redact }: Reviewed): string | undefined {
  return redact(label?.labels.findLast(({ expect }) => expect?.answer)?.expect?.answer);
}

/** A case with an answer that nothing reads would stop every run. */
function readsAnswers({ verify }: Config): boolean {
  return (verify?.judge ?? verify?.command) !== undefined;
}

export function withCorrections(
  own: Expectation | undefined,
  trace: Reviewed,
  config: Config,
): Expectation | undefined {
  const phrases = (key: PhraseKey): Fact[] | undefined => {
    const all = [...new Set([...(own?.[key] ?? []), ...phrasesOf(trace, key)])].filter((each) =>
      survives(each, trace),
    );
    return all.length > 0 ? all : undefined;
  };
  const answer = (readsAnswers(config) ? answerOf(trace) : undefined) ?? own?.answer;
  const expect = { ...own, contains: phrases("contains"), forbidden_text: phrases("forbidden_text"), answer };
  return Object.values(expect).some((each) => each !== undefined) ? expect : undefined;
}

/** What `target`, the case that stands for a trace, lacks of its correction. A case in the set is never edited. */
export function unapplied(
  trace: Reviewed,
  target: Case | NewCase | undefined,
  config: Config,
  cwd: string,
): UnappliedCorrection[] {
  const place = target && "place" in target ? describePlace(placeFrom(cwd, target.place)) : undefined;
  const usual: Reason = !target ? "no_case" : place ? "case_exists" : "other_answer";
  const lacking = new Map<Reason, UnappliedCorrection["expect"]>();
  const add = (reason: Reason, part: UnappliedCorrection["expect"]): void => {
    lacking.set(reason, { ...lacking.get(reason), ...part });
  };
  for (const key of ["contains", "forbidden_text"] as const) {
    const missing = phrasesOf(trace, key).filter((phrase) => !target?.expect?.[key]?.includes(phrase));
    const usable = missing.filter((phrase) => survives(phrase, trace));
    const personal = missing.filter((phrase) => !usable.includes(phrase));
    if (usable.length > 0) add(usual, { [key]: usable });
    if (personal.length > 0) add("personal_data", { [key]: trace.redact(personal) });
  }
  const answer = answerOf(trace);
  if (answer !== undefined && answer !== target?.expect?.answer)
    add(readsAnswers(config) ? usual : "answer_unread", { answer });
  const case_id = target?.id ?? trace.decided.case_id;
  return [...lacking].map(([reason, expect]) => ({ case_id, place, expect, reason }));
}
