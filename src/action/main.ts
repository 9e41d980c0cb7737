import { setMaxListeners } from "node:events";
import { githubSchema } from "../config/github.js";
import { createHost, type Host } from "../io/host.js";
import { parseJson, readText } from "../io/read.js";
import { progressLines } from "../report/progress.js";
import { describeError } from "../text/errors.js";
import { apply } from "./apply.js";
import { readEvent } from "./event.js";
import { openApi } from "./github.js";
import { type Access, readAccess } from "./inputs.js";
import { createLog, FAILED, type Job, type Log, type Outcome } from "./job.js";
import { plan } from "./plan.js";
import { publishOutcome, type Reporting } from "./publish.js";
import { openCheckout } from "./repository/checkout.js";

const INTERRUPTED = 130;

/** Runs the Action as this process. */
export async function runAction(): Promise<void> {
  const interruption = new AbortController();
  setMaxListeners(0, interruption.signal);
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
  const code = await runStep(interruption.signal);
  // The cache's client leaves sockets open, which would keep the step waiting.
  process.stdout.write("", () => process.exit(code));
}

/** Does the step that the runner's environment variables describe, and returns its exit code. */
export async function runStep(signal?: AbortSignal): Promise<number> {
  const access = readAccess();
  const host = createHost({
    cwd: process.env.GITHUB_WORKSPACE,
    secrets: [access.token, access.apiKey].filter((secret) => secret !== undefined),
    signal,
    onProgress: progressLines((line) => log.info(line)),
  });
  const log = createLog(host.mask);
  return gate(access, host, log).catch((error) => {
    log.error(describeError(error, host.cwd));
    return FAILED;
  });
}

async function gate(access: Access, host: Host, log: Log): Promise<number> {
  const file = host.env.GITHUB_EVENT_PATH;
  const event = readEvent(host.env, file ? parseJson(await readText(file), { file }) : {});
  const api = openApi(host.env.GITHUB_API_URL, access.token, event.repository);
  const job: Job = { event, api, host, log, checkout: await openCheckout(access.config, host) };
  const reporting: Reporting = { policy: githubSchema.parse({}), posts: false };
  const outcome = await plan(job, access, reporting)
    .then((next) => (next.kind === "planned" ? apply(job, next) : next))
    .catch((error): Outcome => ({ kind: "failed", error }));
  // A cancelled run has usually been replaced by a newer one, which will write the comment.
  return host.signal.aborted ? INTERRUPTED : publishOutcome(job, reporting, outcome);
}
