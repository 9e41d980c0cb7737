// A review has the same address from one start to the next. So a page that was left open can still save, and the
// browser finds the notes that it stored for that address.

import { randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { ReviewSession } from "../../commands/review/session.js";
import { unwritable } from "../../io/write.js";
import { REVIEWED_FOLDER } from "../../store/reviewed.js";
import { fingerprint } from "../../text/fingerprint.js";

export interface ReviewAddress {
  /** 0 for any free one. */
  port: number;
  secret: string;
}

/** A page names a trace by its position, so a review of other traces, or by someone else, gets another address. */
export function addressFile({ reviewer, items, loaded }: ReviewSession, dir: string): string {
  const id = fingerprint([
    reviewer,
    items.map(({ trace_hash }) => trace_hash),
    loaded.dimensions.map(({ name }) => name),
  ]);
  return resolve(dir, REVIEWED_FOLDER, `${id}.address`);
}

export function urlOf({ port, secret }: ReviewAddress): string {
  return `http://127.0.0.1:${port}/${secret}/`;
}

/** The address that the review last had, or else a new one. */
export async function lastAddress(file: string): Promise<ReviewAddress> {
  const [, port, secret] =
    /:(\d+)\/([0-9a-f]{32})\//.exec(await readFile(file, "utf8").catch(() => "")) ?? [];
  return { port: Number(port ?? 0), secret: secret ?? randomBytes(16).toString("hex") };
}

/** Only its owner may read the file, and git ignores its folder. */
export async function saveAddress(file: string, address: ReviewAddress): Promise<void> {
  await writeFile(file, `${urlOf(address)}\n`, { mode: 0o600 }).catch((error: unknown) => {
    throw unwritable(file, error);
  });
}
