import { fingerprint } from "../../text/fingerprint.js";
import type { Bar, BarFile, Change, Role } from "./bar.js";
import { baselineChanges } from "./baseline.js";
import { caseChanges } from "./cases.js";
import { configChanges } from "./config.js";
import { thresholdChanges } from "./thresholds.js";
import { toolChanges } from "./tools.js";

/** Everything between two bars that needs approval. What can only make the gate stricter is left out. */
export function barChanges(before: Bar, after: Bar): Change[] {
  const moved = {
    sentence: `The config moves from \`${before.path}\` to \`${after.path}\`.`,
    now: after.path,
  };
  const { verify, checks } = after.config;
  const metadataCounts = verify?.command !== undefined || checks.custom.length > 0;
  const byContent = (role: Role): boolean => !["cases", "tools", "baseline"].includes(role);
  const ofRole = (wanted: Role): Change[] => fileChanges(before, after, (role) => role === wanted);
  return [
    ...(before.path === after.path ? [] : [moved]),
    ...configChanges(before.config, after.config),
    ...thresholdChanges(before, after),
    ...fileChanges(before, after, byContent),
    ...(before.tools === "unreadable" || after.tools === "unreadable"
      ? ofRole("tools")
      : toolChanges(before.tools, after.tools)),
    ...pinChanges(before.baseline, after.baseline, ofRole("baseline")),
    ...(before.cases === "unreadable" || after.cases === "unreadable"
      ? ofRole("cases")
      : caseChanges(before.cases, after.cases, metadataCounts)),
  ];
}

/** What an approval is given for. It outlasts commits, on either branch, that leave these changes as they are. */
export function subjectOf(changes: Change[]): string {
  return fingerprint(changes.map(({ now }) => now));
}

function pinChanges(before: Bar["baseline"], after: Bar["baseline"], ofFile: Change[]): Change[] {
  if (before === "missing") return [];
  return typeof before === "string" || typeof after === "string" ? ofFile : baselineChanges(before, after);
}

function fileChanges(before: Bar, after: Bar, wanted: (role: Role) => boolean): Change[] {
  const byPath = ({ files }: Bar): Map<string, BarFile> =>
    new Map(files.filter(({ role }) => wanted(role)).map((file) => [file.path, file]));
  const [old, now] = [byPath(before), byPath(after)];
  return [...new Map([...old, ...now]).values()]
    .filter(({ path }) => old.get(path)?.digest !== now.get(path)?.digest)
    .map(({ role, path }) => {
      const verb = old.has(path) ? "is edited" : "is added";
      return {
        sentence: `The ${role} file \`${path}\` ${now.has(path) ? verb : "is removed, or no longer used"}.`,
        now: [path, now.get(path)?.digest ?? null],
      };
    });
}
