import type { Diagnosis, DoctorResult, InitResult } from "../domain/setup.js";
import { count, list } from "../text/phrases.js";
import type { Style } from "./columns.js";
import { bullets, type Section } from "./outline.js";
import { renderOutline } from "./terminal.js";

export function renderInit({ written, kept, drafted, next }: InitResult, style: Style): string {
  const lead = [
    kept.length > 0 && `Left as they were: ${list(kept)}.`,
    drafted && `Drafted ${count(drafted.cases, "case")} from ${count(drafted.traces, "trace")}.`,
    drafted?.left_out.length && `Left out, for want of a good trace: ${list(drafted.left_out)}.`,
  ];
  return renderOutline(
    {
      tone: "good",
      headline: written.length > 0 ? `Wrote ${list(written)}` : "Every file was there already",
      lead: lead.filter((line) => typeof line === "string").map((line) => [line]),
      sections: [{ title: "Next", blocks: bullets(next.map((step) => [step])) }],
    },
    style,
  );
}

const TITLES: Record<Diagnosis["level"], string> = {
  ok: "In order",
  skipped: "Not checked",
  warning: "Warnings",
  error: "Errors",
};

export function renderDoctor({ errors, warnings, findings }: DoctorResult, style: Style): string {
  const sections = Object.entries(TITLES).flatMap(([level, title]): Section[] => {
    const items = findings
      .filter((finding) => finding.level === level)
      .map((finding) => ({ line: [finding.message], details: "mend" in finding ? [[finding.mend]] : [] }));
    return items.length > 0 ? [{ title, blocks: [{ kind: "list", items }] }] : [];
  });
  const tone = errors > 0 ? "bad" : warnings > 0 ? "warn" : "good";
  const headline =
    errors + warnings > 0 ? `${count(errors, "error")} and ${count(warnings, "warning")}` : "Nothing to mend";
  return renderOutline({ tone, headline, lead: [], sections }, style);
}
