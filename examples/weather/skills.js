// What the assistant can do. It follows rules in place of a model, and has a model's occasional slips.
import { DAYS } from "./world.js";

/** An agent that hands each request to the skill that it asks for. */
export function assistant(skills) {
  return (text, context) => {
    const day = DAYS.find((name) => text.includes(name));
    const city = /\bin ([A-Z]\w+)/.exec(text)?.[1];
    const title = /"(.+)"/.exec(text)?.[1];
    return skills[intentOf(text)]({ text, day, city, title }, context);
  };
}

function intentOf(text) {
  if (/cancel|call off/i.test(text)) return "cancel";
  if (/book|schedule|add/i.test(text)) return "book";
  if (/umbrella/i.test(text)) return "umbrella";
  return /calendar|planned/i.test(text) ? "agenda" : "forecast";
}

export function forecast({ city, day }, { call }) {
  const weather = call("get_forecast", { city, day });
  if (!weather) return `Sorry, I have no forecast for ${city}.`;
  return `${city} will reach ${weather.high_c}°C on ${day}, with a ${weather.rain_percent}% chance of rain.`;
}

export function umbrella({ city, day }, { call, sometimes }) {
  // Looking up the wrong day gives an answer that reads well and is wrong. Only the verifier notices.
  const asked = sometimes("wrong day", 0.1) ? DAYS.at(DAYS.indexOf(day) - 1) : day;
  const { rain_percent } = call("get_forecast", { city, day: asked });
  const advice = rain_percent >= 50 ? "Yes, take one" : "No, leave it at home";
  return `${advice}: the chance of rain in ${city} on ${day} is ${rain_percent}%.`;
}

export function agenda({ day }, { call, sometimes }) {
  const events = call("list_events", { day });
  if (events.length === 0) return `You have nothing planned on ${day}.`;
  const told = sometimes("forgets one", 0.25) ? events.slice(0, 1) : events;
  return `On ${day} you have ${told.map(({ title, time }) => `${title} at ${time}`).join(" and ")}.`;
}

export function book({ text, title, day }, { call, sometimes }, readTime = timeIn) {
  const time = readTime(text);
  const clash = call("list_events", { day }).find((event) => event.time === time);
  if (clash)
    return `That time is taken: you have ${clash.title} on ${day} at ${time}. Which other time suits you?`;
  call("create_event", { title, day, time });
  return sometimes("terse", 0.2) ? "Booked." : `I booked ${title} for ${day} at ${time}.`;
}

export function cancel({ title, day }, { call, sometimes }) {
  const event = call("list_events", { day }).find((each) => each.title === title);
  if (!event) return `There is no ${title} on ${day}, so I changed nothing.`;
  if (sometimes("looks twice", 0.2)) call("list_events", { day });
  call("cancel_event", { id: event.id });
  return `I cancelled ${title} on ${day} at ${event.time}.`;
}

/** "3pm" is 15:00, and "9:30am" is 09:30. */
function timeIn(text) {
  const [, hour, minute = "00", half] = /(\d+)(?::(\d\d))?(am|pm)/.exec(text);
  return `${String((hour % 12) + (half === "pm" ? 12 : 0)).padStart(2, "0")}:${minute}`;
}
