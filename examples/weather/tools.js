// The tools that tools.json describes. Each run starts from the same calendar.
import { DAYS, EVENTS, WEATHER } from "./world.js";

export function createTools() {
  let events = [...EVENTS];
  return {
    get_forecast({ city, day }) {
      if (!Object.hasOwn(WEATHER, city)) throw new Error(`no forecast for ${city}`);
      const { high, rain } = WEATHER[city];
      return { high_c: high[DAYS.indexOf(day)], rain_percent: rain[DAYS.indexOf(day)] };
    },
    list_events: ({ day }) => events.filter((event) => event.day === day),
    create_event({ title, day, time }) {
      events.push({ id: events.length + 1, day, time, title });
      return events.at(-1);
    },
    cancel_event({ id }) {
      events = events.filter((event) => event.id !== id);
      return { cancelled: id };
    },
  };
}
