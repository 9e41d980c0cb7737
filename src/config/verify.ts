import * as z from "zod";
import { command, paths, positiveInteger, seconds } from "./fields.js";
import { verifyJudgeSchema } from "./judge.js";

export const verifySchema = z
  .strictObject({
    labels: paths.optional().describe("Files of people's labels, which outrank every other source."),
    outcome: z.boolean().default(false).describe("Take the trace's `outcome` as the truth."),
    command: command.optional().describe("A verifier that gets the case and the trace on standard input."),
    judge: verifyJudgeSchema.optional().describe("A stronger judge, which sees the reference answer."),
    concurrency: positiveInteger.default(4).describe("Runs of the verifier at a time."),
    timeout: seconds.default(120).describe("Seconds that one run of the verifier may take."),
  })
  .refine((verify) => verify.labels || verify.outcome || verify.command || verify.judge, {
    error: "it names no source of truth",
    params: { mend: "Give outcome: true, a command, a judge or labels, or leave verify out." },
  });

export type VerifyConfig = z.output<typeof verifySchema>;
