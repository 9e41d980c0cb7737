import { readFileSync } from "node:fs";
import { packagePath } from "../../src/io/host.js";
import { renderHtml, SCRIPT_FILE, STYLE_FILES } from "../../src/report/html.js";

const asset = (name) => readFileSync(packagePath("assets", name), "utf8");

export const ASSETS = { css: STYLE_FILES.map(asset).join("\n"), script: asset(SCRIPT_FILE) };

export const pageOf = (run) => renderHtml(run, ASSETS);
