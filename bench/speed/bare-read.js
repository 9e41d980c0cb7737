// The floor: stream a JSONL file and parse each line.
import { createReadStream } from "node:fs";

let rest = Buffer.alloc(0);
for await (const chunk of createReadStream(process.argv[2], { highWaterMark: 1 << 20 })) {
  const bytes = Buffer.concat([rest, chunk]);
  let start = 0;
  for (let end = bytes.indexOf(10); end !== -1; end = bytes.indexOf(10, start)) {
    JSON.parse(bytes.toString("utf8", start, end));
    start = end + 1;
  }
  rest = bytes.subarray(start);
}
