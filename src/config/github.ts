import * as z from "zod";
import { text, texts, word } from "./fields.js";

export const githubSchema = z
  .strictObject({
    approval_label: text.default("tiergate:approve").describe("The label that approves a moved bar."),
    override_label: text
      .default("tiergate:override")
      .describe("The label that lets a blocked commit through."),
    protected_paths: texts
      .refine((all) => !all.some((path) => path.startsWith("!")), {
        error: "a pattern cannot take files out",
        params: { fix: "Remove the one that starts with !, and name only what is protected." },
      })
      .default([])
      .describe(
        "More files, folders or globs whose change needs approval, such as what the verifier imports.",
      ),
    comment: word(["always", "on_failure", "never"])
      .default("always")
      .describe("When a pull request gets a comment."),
    forks: word(["fail", "rules"])
      .default("fail")
      .describe("What a run from a fork or Dependabot does without the judge's key: fail, or gate on L1."),
    report_only: z.boolean().default(false).describe("Report the verdict, and never fail the check."),
    release_tags: texts.default(["**"]).describe("Globs for the tags that get the `release` stage."),
  })
  .refine((github) => github.approval_label.toLowerCase() !== github.override_label.toLowerCase(), {
    error: "one label would both approve a moved bar and override a block",
    params: { fix: "Give approval_label and override_label different names." },
  });

export type GithubConfig = z.output<typeof githubSchema>;
