import { recordedTraces } from "../agent/recorded.js";
import { InputError } from "../errors.js";
import { findFiles } from "../io/globs.js";
import { draw } from "../text/fingerprint.js";
import type { Trace } from "../traces/trace.js";
import type { Setup } from "./setup.js";
import { traceFiles } from "./source.js";

export interface Sample {
  traces: Trace[];
  /** All of production's traces, by scenario. */
  population: Map<string, number>;
}

export function scenarioOf({ metadata }: Trace, { project }: Setup): string {
  const path = project.config.patrol.scenario_field.split(".");
  const value = path.reduce(
    (inner: unknown, key) => (inner as Record<string, unknown> | null)?.[key],
    metadata,
  );
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** Reads the files twice, to count and then to pick, so that only the sample is ever held. */
export async function sampleProduction(
  setup: Setup,
  flag: string[] | undefined,
  seed: number,
): Promise<Sample> {
  const { config, dir } = setup.project;
  const own = flag ? undefined : config.patrol.traces;
  const files = await (own ? findFiles(own, dir, "production traces") : traceFiles(setup, flag));
  if (!files)
    throw new InputError(
      "Patrol has no traces to read.",
      "Name production traces in patrol.traces, or with --traces.",
    );
  const stream = (): AsyncGenerator<Trace> => recordedTraces(files, config.agent, { production: true });

  const positions = new Map<string, number[]>();
  let total = 0;
  for await (const trace of stream()) {
    const scenario = scenarioOf(trace, setup);
    const found = positions.get(scenario) ?? [];
    found.push(total++);
    positions.set(scenario, found);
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

  const traces: Trace[] = [];
  let position = 0;
  for await (const trace of stream()) if (picked.has(position++)) traces.push(trace);
  return { traces: withOwnIds(traces), population };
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
