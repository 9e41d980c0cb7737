import { basename, extname } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import * as z from "zod";
import { text, word } from "../../config/fields.js";
import { TIERS } from "../../domain/signal.js";
import type { Host } from "../../io/host.js";
import { validate } from "../../io/validate.js";
import { InputError, messageOf } from "../../text/errors.js";
import type { Check, CheckInput } from "./define.js";
import { type CheckReply, readResult } from "./protocol.js";

const checkSchema = z.strictObject({
  name: text.optional(),
  tier: word(TIERS).optional(),
  critical: z.boolean().optional(),
  run: z.custom<Check["run"]>((run) => typeof run === "function", "expected a function"),
});

/** The checks that a module exports. One that has no name takes the file's. */
export async function importChecks(file: string, version: string, host: Host): Promise<Check[]> {
  let exported: unknown;
  try {
    // The query makes a process that runs twice see an edit, as the fingerprint does.
    exported = (await import(/* webpackIgnore: true */ `${pathToFileURL(file).href}?v=${version}`)).default;
  } catch (error) {
    const fix = "Mend the module, so that Node can import it.";
    throw new InputError(`The check cannot be loaded: ${host.mask(messageOf(error))}`, fix, { file });
  }
  const checks = [exported ?? []].flat();
  if (checks.length === 0) {
    const fix = "Make its default export a function, an object with `name` and `run`, or a list of those.";
    throw new InputError("The module exports no check.", fix, { file });
  }
  return checks.map((each) => {
    const check = validate(checkSchema, typeof each === "function" ? { run: each } : each, { file });
    return { ...check, name: check.name ?? basename(file, extname(file)) };
  });
}

/** Runs a module's check on one input. The time-out ends a wait; it cannot end a loop that never yields. */
export function askModule(
  check: Check,
  input: string,
  timeout: number,
  { signal }: Host,
): Promise<CheckReply> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const finish = (reply?: CheckReply): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      if (reply) resolve(reply);
      else reject(signal.reason);
    };
    const abort = (): void => finish();
    const late: CheckReply = {
      status: "broken",
      problem: `timed out after ${timeout} s`,
      fix: "Raise its timeout.",
    };
    const timer = setTimeout(finish, timeout * 1000, late);
    signal.addEventListener("abort", abort);
    runCheck(check, JSON.parse(input)).then(finish, reject);
  });
}

async function runCheck(check: Check, input: CheckInput): Promise<CheckReply> {
  const fix = "It must return true, false, { pass, detail }, or null where it does not apply.";
  try {
    const result = await check.run(input);
    const reply = readResult(result);
    return (
      reply ?? { status: "broken", problem: `returned ${inspect(result, { maxStringLength: null })}`, fix }
    );
  } catch (error) {
    return { status: "broken", problem: `threw: ${messageOf(error)}`, fix };
  }
}
