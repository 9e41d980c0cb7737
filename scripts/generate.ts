// Writes the JSON Schemas and the config's reference. A test fails when they are out of date.

import { packagePath } from "../src/io/host.js";
import { writeWhole } from "../src/io/write.js";
import { generatedFiles } from "./generated.js";

for (const [path, text] of Object.entries(generatedFiles())) await writeWhole(packagePath(path), text);
