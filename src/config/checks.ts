import { z } from "zod";
import { texts } from "./fields.js";

export const checksSchema = z.strictObject({
  read_only_tools: texts.default([]).describe("Tools whose calls change nothing, as names or globs."),
  handover_tools: texts.default([]).describe("Tools that give the task to a person, as names or globs."),
});

export type ChecksConfig = z.output<typeof checksSchema>;
