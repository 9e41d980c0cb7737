import type { Project } from "../../config/load.js";
import type { PathFacts } from "../../domain/metric.js";
import { TIERS } from "../../domain/signal.js";
import type { ToolDefinition, Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { loadCustomChecks } from "../custom/index.js";
import type { Evaluator } from "../evaluator.js";
import { builtInChecks } from "./catalogue.js";
import { rulesEvaluator } from "./evaluator.js";
import { checksFingerprint } from "./fingerprint.js";
import { loadOutputFormat } from "./output-format.js";
import { type Path, pathReader } from "./path.js";
import { createShow } from "./show.js";

export interface Rules {
  /**
   * L1, and every check that was moved to or added at another tier. The built-in ones are synchronous, and throw
   * an InputError when a call first needs a tool's schema that cannot be compiled.
   */
  evaluators: Evaluator[];
  facts: (trace: Trace) => PathFacts;
  fingerprint: string;
  /** Drops runs of users' checks that have not started. */
  close: () => Promise<void>;
}

export async function createRules(
  project: Project,
  tools: ToolDefinition[] | undefined,
  host: Host,
): Promise<Rules> {
  const config = project.config.checks;
  const format = await loadOutputFormat(project);
  const builtIn = builtInChecks(project, { tools, format }, createShow(host.mask));
  const custom = await loadCustomChecks(project, host);
  const pathOf = keepingLast(pathReader(config));
  const evaluators = TIERS.flatMap((tier) => {
    const checks = builtIn.filter((check) => check.tier === tier);
    return tier === "L1" || checks.length > 0 ? [rulesEvaluator(tier, checks, pathOf, host.mask)] : [];
  });
  return {
    evaluators: [...evaluators, ...custom.evaluators],
    facts: (trace) => pathOf(trace).facts,
    fingerprint: checksFingerprint(config, format, custom.fingerprints),
    close: async () => custom.close(),
  };
}

/** A trace's facts and its signals are asked for one after the other, and need the same path. */
function keepingLast(read: (trace: Trace) => Path): (trace: Trace) => Path {
  let last: Path | undefined;
  return (trace) => {
    if (last?.trace !== trace) last = read(trace);
    return last;
  };
}
