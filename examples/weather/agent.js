// Version 1: the assistant that the baseline was pinned on.
import { run } from "./runtime.js";
import { agenda, assistant, book, cancel, forecast, umbrella } from "./skills.js";

await run(assistant({ agenda, book, cancel, forecast, umbrella }));
