import { join } from "node:path";
import { readText } from "../io/read.js";
import { writeWhole } from "../io/write.js";
import { packagePath } from "../package-root.js";
import type { RunRecord } from "../record/record.js";
import { renderComment } from "../report/comment.js";
import { renderHtml, SCRIPT_FILE, STYLE_FILES } from "../report/html.js";
import { renderJunit } from "../report/junit.js";
import { RUN_FILES } from "./run-folder.js";

/** Renders a record's reports into `dir`, and returns their paths. */
export async function writeReports(dir: string, record: RunRecord): Promise<string[]> {
  const asset = (name: string): Promise<string> => readText(packagePath("assets", name));
  const css = (await Promise.all(STYLE_FILES.map(asset))).join("");
  const script = await asset(SCRIPT_FILE);
  const reports = [
    [join(dir, RUN_FILES.comment), renderComment(record)],
    [join(dir, RUN_FILES.report), renderHtml(record, { css, script })],
    [join(dir, RUN_FILES.junit), renderJunit(record)],
  ] as const;
  await Promise.all(reports.map(([file, text]) => writeWhole(file, text)));
  return reports.map(([file]) => file);
}
