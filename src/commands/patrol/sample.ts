import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { recordedTraces } from "../../agent/recorded.js";
import { type Copy, copiedFiles, withoutCopies } from "../../agent/recorded-files.js";
import type { Config } from "../../config/schema.js";
import type { Place } from "../../domain/case.js";
import type { Notice } from "../../domain/notice.js";
import { warning } from "../../domain/notice.js";
import type { Trace } from "../../domain/trace.js";
import { findFiles } from "../../io/globs.js";
import { withoutGz } from "../../io/packed.js";
import { BrokenText } from "../../io/read.js";
import type { Setup } from "../../run/setup.js";
import { traceFiles } from "../../run/sources.js";
import { isTorn } from "../../store/labels.js";
import { describePlace, InputError, placeFrom } from "../../text/errors.js";
import { draw } from "../../text/fingerprint.js";
import { valueAt } from "../../text/json.js";

export interface ProductionSample {
  traces: Trace[];
  /** All of production's traces, by scenario. */
  population: Map<string, number>;
  notices: Notice[];
}

export function productionScenario({ metadata }: Trace, { project }: Setup): string {
  const value = valueAt(metadata, project.config.patrol.scenario_field);
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** Reads the files twice, to count and then to pick, so that only the sample is ever held. */
export async function sampleProduction(
  setup: Setup,
  flag: string[] | undefined,
  seed: number,
): Promise<ProductionSample> {
  const { config, dir } = setup.project;
  const own = flag ? undefined : config.patrol.traces;
  const given = await (own ? findFiles(own, dir, "production traces") : traceFiles(setup, { traces: flag }));
  if (!given)
    throw new InputError(
      "Patrol has no traces to read.",
      "Name production traces in patrol.traces, or with --traces.",
    );

  const copies: Copy[] = [];
  const files = await withoutCopies(given, config.agent.case_id, copies);
  const notices = copiedFiles(copies, setup.host.cwd);
  const onCut = (place: Place): void => {
    const where = describePlace(placeFrom(setup.host.cwd, place));
    notices.push(warning("cut_line", { place: where }));
  };
  const positions = new Map<string, number[]>();
  const ends = new Map<string, number>();
  let total = 0;
  for (const file of files) {
    for await (const trace of loggedTraces(file, config, onCut)) {
      const scenario = productionScenario(trace, setup);
      const found = positions.get(scenario) ?? [];
      found.push(total++);
      positions.set(scenario, found);
    }
    ends.set(file, total);
  }
  if (total === 0)
    throw new InputError("There are no production traces.", "Check what exports them.", {
      file: files[0] as string,
    });
  const population = new Map([...positions].map(([scenario, found]) => [scenario, found.length]));
  const quotas = allocate(population, config.patrol.sample);
  const picked = new Set(
    [...positions].flatMap(([scenario, found]) => lowest(found, quotas.get(scenario) ?? 0, seed)),
  );

  const traces = await tracesAt(picked, ends, setup);
  notices.push(...missingField(config.patrol.scenario_field, population, traces));
  return { traces: withOwnIds(traces), population, notices };
}

/** `ends` is the position after each file's last counted trace, since a log may have grown since. */
async function tracesAt(
  picked: Set<number>,
  ends: Map<string, number>,
  { project }: Setup,
): Promise<Trace[]> {
  const traces: Trace[] = [];
  let position = 0;
  for (const [file, end] of ends) {
    for await (const trace of loggedTraces(file, project.config)) {
      if (position === end) break;
      if (picked.has(position++)) traces.push(trace);
    }
  }
  return traces;
}

/** Production need not have scenarios, so the default field is not missed. */
function missingField(field: string, population: Map<string, number>, traces: Trace[]): Notice[] {
  if (field === "scenario" || population.size > 1 || !population.has("")) return [];
  const fields = [...new Set(traces.flatMap(({ metadata }) => Object.keys(metadata ?? {})))];
  return [warning("no_scenario_field", { field, fields })];
}

/** Production may repeat an id, such as a conversation's, and those traces are not trials of one case. */
function withOwnIds(traces: Trace[]): Trace[] {
  const taken = new Set<string>();
  return traces.map((trace) => {
    let id = trace.case_id;
    for (let repeat = 2; taken.has(id); repeat++) id = `${trace.case_id} (${repeat})`;
    taken.add(id);
    return { ...trace, case_id: id, trial: 0 };
  });
}

function lowest(positions: number[], quota: number, seed: number): number[] {
  return positions
    .map((position) => ({ position, lot: draw(seed, "patrol", position) }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, quota)
    .map(({ position }) => position);
}

/** Shares out `size` places in proportion to traffic, after one for each scenario, the largest first. */
export function allocate(population: Map<string, number>, size: number): Map<string, number> {
  const strata = [...population].map(([scenario, traffic]) => ({ scenario, traffic, quota: 0 }));
  strata.sort((a, b) => b.traffic - a.traffic || (a.scenario < b.scenario ? -1 : 1));
  const claim = ({ traffic, quota }: (typeof strata)[number]): number =>
    quota === 0 ? Number.POSITIVE_INFINITY : quota < traffic ? traffic / (quota + 0.5) : 0;
  for (let place = 0; place < size; place++) {
    const next = strata.reduce((best, each) => (claim(each) > claim(best) ? each : best));
    if (claim(next) === 0) break;
    next.quota++;
  }
  return new Map(strata.map(({ scenario, quota }) => [scenario, quota]));
}

/** Streams one file of production. A log that is being written may end in half a line, which goes to `onCut`. */
async function* loggedTraces(
  file: string,
  { agent, patrol }: Config,
  onCut: (place: Place) => void = () => {},
): AsyncGenerator<Trace> {
  let traces = 0;
  try {
    for await (const trace of recordedTraces([file], agent, {
      withSources: true,
      production: true,
      keep: patrol.scenario_field,
    })) {
      traces++;
      yield trace;
    }
  } catch (error) {
    if (!(error instanceof BrokenText && error.place && (await isAtCutEnd(error.place)))) throw error;
    // Spans make traces only once their file has ended.
    if (traces === 0 && error.place.line !== 1) {
      const fix = "If it is still being written, give patrol a closed file, or a copy without that line.";
      throw new InputError("The file ends in the middle of a line.", fix, error.place);
    }
    onCut(error.place);
  }
}

/** `readLines` would refuse a cut that falls within a character. */
async function isAtCutEnd(place: Place): Promise<boolean> {
  if (place.line === undefined) return false;
  // Nothing appends to a packed file.
  if (withoutGz(place.file) !== place.file) return false;
  let [line, isCut] = [0, false];
  for await (const text of createInterface({ input: createReadStream(place.file), crlfDelay: Infinity })) {
    if (++line >= place.line && text.trim() !== "") isCut = line === place.line && isTorn(text.trim());
  }
  return isCut;
}
