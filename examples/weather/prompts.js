// The system prompt: one part for every request, and one for its topic.

export const PROMPTS = {
  always: "You help with the weather and the calendar. Use the tools, and answer in one or two sentences.",
  forecast: 'Give the high, as in 20°C, and the chance of rain. If the tool fails, say "no forecast".',
  umbrella: "Say yes or no, and give the chance of rain.",
  agenda: 'Name each event with its time. If there is none, say "nothing planned".',
  booking: "Write times on the 24-hour clock. If the time is taken, name that event and book nothing.",
  cancelling: 'Find the event\'s id first. If it is not there, say "There is no", and then its title.',
};

export function topicOf(request) {
  if (/cancel|call off/i.test(request)) return "cancelling";
  if (/book|schedule|add/i.test(request)) return "booking";
  if (/umbrella/i.test(request)) return "umbrella";
  return /calendar|planned/i.test(request) ? "agenda" : "forecast";
}

export function systemPrompt(prompts, request) {
  return `${prompts.always} ${prompts[topicOf(request)]}`;
}
