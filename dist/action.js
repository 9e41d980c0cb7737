import { startAction } from "./engine.js";
await startAction();
