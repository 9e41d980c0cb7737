// Version 2: three well-meant changes, each with a fault.
import { run } from "./runtime.js";
import * as v1 from "./skills.js";
import { DAYS } from "./world.js";

// A wrong argument. The simpler parser drops "pm", so 3pm is booked at 03:00. L1 sees it.
function book(request, context) {
  return v1.book(request, context, (text) => {
    const [, hour, minute = "00"] = /(\d+)(?::(\d\d))?/.exec(text);
    return `${hour.padStart(2, "0")}:${minute}`;
  });
}

// An invented fact. No tool knows the wind. Every rule passes, and the judge vetoes it.
function forecast(request, context) {
  return `${v1.forecast(request, context)} Expect winds of 37 km/h.`;
}

// A detour. It reads the whole week to tell one day. The answer is still right.
function agenda(request, context) {
  for (const day of DAYS) context.call("list_events", { day });
  return v1.agenda(request, context);
}

await run(v1.assistant({ agenda, book, cancel: v1.cancel, forecast, umbrella: v1.umbrella }));
