// The tools that tools.json describes.
import { readFileSync } from "node:fs";
import { DAYS, EVENTS, WEATHER } from "./world.js";

export const TOOLS = JSON.parse(readFileSync(new URL("tools.json", import.meta.url), "utf8"));

/** Each conversation starts from the same calendar. */
export const newCalendar = () => ({ events: [...EVENTS] });

const tools = {
  get_forecast({ city, day }) {
    if (!Object.hasOwn(WEATHER, city)) throw new Error(`no forecast for ${city}`);
    const { high, rain } = WEATHER[city];
    return { high_c: high[DAYS.indexOf(day)], rain_percent: rain[DAYS.indexOf(day)] };
  },
  list_events: ({ day }, { events }) => events.filter((event) => event.day === day),
  create_event({ title, day, time }, { events }) {
    events.push({ id: events.length + 1, day, time, title });
    return events.at(-1);
  },
  cancel_event({ id }, calendar) {
    calendar.events = calendar.events.filter((event) => event.id !== id);
    return { cancelled: id };
  },
};

/** Runs the call that the model asked for, and gives the text to send back. */
export function callTool({ name, arguments: args }, calendar) {
  try {
    return JSON.stringify(tools[name](JSON.parse(args), calendar));
  } catch (error) {
    return `Error: ${error.message}`;
  }
}
