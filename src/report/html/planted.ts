import { type CopyState, PLANTED_KINDS, type PlantedFigures } from "../../domain/planted.js";
import { count, LONGEST_NAME } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { KIND_NAMES } from "../wording/planted.js";
import { aside, type Content, card, html, scrolling } from "./markup.js";

/** Each state has a mark too, so that nothing rests on colour. */
const CELLS: Record<CopyState | "none", { mark: string; name: string; shade: string }> = {
  rejected: { mark: "✓", name: "rejected", shade: "shade-0" },
  noticed: { mark: "≈", name: "noticed", shade: "shade-1" },
  missed: { mark: "✕", name: "missed", shade: "shade-4" },
  not_judged: { mark: "?", name: "the judge was not asked", shade: "" },
  none: { mark: "–", name: "not planted", shade: "" },
};

/** The cases against the kinds of planted fault. */
export function plantedMap({ planted_detail: detail }: PlantedFigures): Content {
  if (!detail) return null;
  const { weakest, cases } = detail;
  const kinds = PLANTED_KINDS.filter((kind) => weakest.some(({ faults }) => faults[kind]));
  const head = kinds.map((kind) => html`<th scope="col"><span>${KIND_NAMES[kind]}</span></th>`);
  const shown = weakest.map(({ id, faults }) => ({
    id,
    cells: kinds.map((kind) => CELLS[faults[kind] ?? "none"]),
  }));
  const body = shown.map(({ id, cells }) => {
    const row = cells.map(
      ({ mark, name, shade }) => html`<td class="${shade}" title="${name}" aria-label="${name}">${mark}</td>`,
    );
    return html`<tr><th scope="row"><code>${cut(id, LONGEST_NAME)}</code></th>${row}</tr>`;
  });
  const legend = Object.values(CELLS)
    .filter((cell) => shown.some(({ cells }) => cells.includes(cell)))
    .map(({ mark, name }) => `${mark} ${name}`);
  const omitted =
    cases > weakest.length ? ` ${count(cases - weakest.length, "stronger case")} left out.` : "";
  const title = "Planted faults by case";
  return card(title, [
    aside(`${legend.join(" · ")}. The weakest cases are first.${omitted}`),
    scrolling(
      title,
      html`<table class="heat"><thead><tr><th scope="col">case</th>${head}</tr></thead><tbody>${body}</tbody></table>`,
    ),
  ]);
}
