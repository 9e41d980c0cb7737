import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The bundle under test: `dist`, or the folder that `npm run bundle -- FOLDER` wrote and TIERGATE_DIST names. */
export const DIST = resolve(ROOT, process.env.TIERGATE_DIST ?? "dist");
