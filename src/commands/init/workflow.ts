import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMap, isScalar, parseDocument, visit } from "yaml";
import { CONFIG_FILE } from "../../config/load.js";
import { packagePath } from "../../io/host.js";
import { readText } from "../../io/read.js";

export const WORKFLOW_FILE = ".github/workflows/tiergate.yml";
export const ACTION = "OWNER/tiergate@v1";

/** GitHub reads workflows only at the top of a repository. Outside one, that is taken to be `folder`. */
export function repositoryRoot(folder: string): string {
  for (let at = folder; at !== dirname(at); at = dirname(at)) if (existsSync(join(at, ".git"))) return at;
  return folder;
}

/** The recipe for the three stages, for a config at this path from the top of the repository. */
export async function workflowText(config: string): Promise<string> {
  const recipe = await readText(packagePath("examples", "workflows", "tiergate.yml"));
  if (config === CONFIG_FILE) return recipe;
  const document = parseDocument(recipe);
  visit(document, (_key, node) => {
    const uses = isMap(node) && node.get("uses", true);
    if (isMap(node) && isScalar(uses) && uses.value === ACTION) node.setIn(["with", "config"], config);
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
