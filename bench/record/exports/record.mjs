// Runs one of the scripts in this folder against the scripted model: node record.mjs PYTHON SCRIPT [OUT]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { startModel } from "../model.mjs";

const [python, script, out = "out"] = process.argv.slice(2);
mkdirSync(out, { recursive: true });
const { url, server } = await startModel();
const cwd = mkdtempSync(join(tmpdir(), "record-"));
// The packages get no key of the user's, and their own uploads are off.
const env = {
  HOME: cwd,
  PYTHONDONTWRITEBYTECODE: "1",
  MLFLOW_DISABLE_TELEMETRY: "true",
  PHOENIX_TELEMETRY_ENABLED: "false",
  PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
  PHOENIX_HOST: "127.0.0.1",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
};
const child = spawn(resolve(python), [resolve(script), url, resolve(out)], { cwd, env, stdio: "inherit" });
[process.exitCode] = await once(child, "exit");
server.close();
rmSync(cwd, { recursive: true });
