import { z } from "zod";
import { text } from "./fields.js";

export const githubSchema = z.strictObject({
  approval_label: text.default("tiergate:approve").describe("The label that approves a moved bar."),
});

export type GithubConfig = z.output<typeof githubSchema>;
