#!/usr/bin/env node
import { startCli } from "./engine.js";
await startCli();
