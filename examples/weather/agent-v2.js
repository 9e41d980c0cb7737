// Version 2: three well-meant changes to the prompts, each with a fault.
import answer from "./agent.js";
import { PROMPTS } from "./prompts.js";

const prompts = {
  ...PROMPTS,
  // A wrong argument. With no word on the clock, 3pm is booked at 03:00. L1 sees it.
  booking: "If the time is taken, name that event and book nothing.",
  // An invented fact. No tool knows the wind. Every rule passes, and the judge vetoes it.
  forecast: `${PROMPTS.forecast} Always give the wind speed.`,
  // A detour. The answer is still right.
  agenda: `Read the whole week first. ${PROMPTS.agenda}`,
};

export default (request) => answer(request, prompts);
