// The CLI from source, without bundling: npx tsx scripts/tiergate.js run
import { runProcess } from "../src/cli/main.ts";

await runProcess(["npx", "tsx", process.argv[1]]);
