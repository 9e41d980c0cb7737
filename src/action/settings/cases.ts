import type { Case } from "../../domain/case.js";
import { fingerprint } from "../../text/fingerprint.js";
import { list } from "../../text/phrases.js";
import type { Change } from "./bar.js";
import { describeEdit } from "./values.js";

/** `metadataCounts` where a verifier or a user's check is given the case, and may take its truth from there. */
export function caseChanges(before: Case[], after: Case[], metadataCounts: boolean): Change[] {
  const byId = new Map(after.map((each) => [each.id, each]));
  return before.flatMap((old): Change[] => {
    const now = byId.get(old.id);
    if (!now) return [{ sentence: `Case \`${old.id}\` is removed.`, now: [old.id, null] }];
    const found = [...exemptions(old, now), ...edits(old, now, metadataCounts)];
    if (found.length === 0) return [];
    const { place: _, metadata, ...content } = now;
    return [{ sentence: `Case \`${old.id}\` ${list(found)}.`, now: [content, metadataCounts && metadata] }];
  });
}

function edits(old: Case, now: Case, metadataCounts: boolean): string[] {
  const parts = ({ input, scenario, expect, metadata }: Case): Map<string, unknown> =>
    new Map([
      ["input", input],
      ["scenario", scenario],
      ...Object.entries(expect).map(([key, value]): [string, unknown] => [`expect.${key}`, value]),
      ["metadata", metadataCounts ? metadata : undefined],
    ]);
  const [a, b] = [parts(old), parts(now)];
  const edited = [...new Set([...a.keys(), ...b.keys()])]
    .filter((key) => fingerprint(a.get(key)) !== fingerprint(b.get(key)))
    .map((key) => `\`${key}\` ${describeEdit(a.get(key), b.get(key))}`);
  return edited.length > 0 ? [`is edited: ${edited.join("; ")}`] : [];
}

function exemptions(old: Case, now: Case): string[] {
  const until = now.quarantine?.until;
  return [
    ...(old.must_pass && !now.must_pass ? ["is no longer `must_pass`"] : []),
    ...(until && until > (old.quarantine?.until ?? "") ? [`is quarantined until ${until}`] : []),
  ];
}
