import { loadRubric } from "../../config/rubric.js";
import type { Diagnosis } from "../../domain/setup.js";
import { list } from "../../text/phrases.js";
import { ok, warning } from "./diagnosis.js";
import type { DoctorContext } from "./patient.js";

/** Words that two readers count, or weigh, differently. */
const VAGUE = new RegExp(
  `\\b(${[
    "several|some|(?:a )?few(?!er)|many|various|numerous|multiple|mostly|largely|generally|usually|often",
    "sometimes|occasionally|rarely|somewhat|fairly|quite|slightly|reasonabl[ey]|appropriate(?:ly)?",
    "adequate(?:ly)?|acceptable|sufficient(?:ly)?|satisfactory|good|bad|poor(?:ly)?|excellent|great|decent|okay",
  ].join("|")})\\b`,
  "gi",
);

export async function checkAnchors({ setup: { project, instruments } }: DoctorContext): Promise<Diagnosis[]> {
  if (!instruments.judge && !instruments.verify?.judge) return [];
  const rubric = await loadRubric(project);
  const findings = rubric.dimensions.flatMap(({ name, anchors }) => {
    const vague = Object.entries(anchors).flatMap(([score, text]) =>
      [...new Set(text.toLowerCase().match(VAGUE))].map((word) => `"${word}" at ${score}`),
    );
    const mend =
      'Say what can be seen or counted in a trace, such as "two or more calls repeat". Then give the rubric a new version.';
    return vague.length > 0
      ? [warning("anchors", `The anchors of ${name} are vague: ${list(vague, 8)}.`, mend)]
      : [];
  });
  return findings.length > 0
    ? findings
    : [ok("anchors", `The anchors of ${rubric.name} have no vague words.`)];
}
