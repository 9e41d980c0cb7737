// A stand-in for the agent's model: a script, and no model. It obeys a few phrases of the system prompt, and slips
// now and then. It knows the weather and the calendar only from the tools' results.
import { createHash } from "node:crypto";
import { topicOf } from "./prompts.js";
import { DAYS } from "./world.js";

/** Each yields the calls that it wants, gets their results, and returns its answer. */
const TOPICS = {
  *forecast({ city, day, system }) {
    const [weather] = yield [["get_forecast", { city, day }]];
    if (!weather) return `Sorry, I have no forecast for ${city}.`;
    const wind = system.includes("wind") ? " Expect winds of 37 km/h." : "";
    return `${city} will reach ${weather.high_c}°C on ${day}, with a ${weather.rain_percent}% chance of rain.${wind}`;
  },

  *umbrella({ city, day, system, sometimes }) {
    // Looking up the wrong day gives an answer that reads well and is wrong. Only the verifier notices.
    const asked = sometimes("wrong day", 0.1) ? DAYS.at(DAYS.indexOf(day) - 1) : day;
    const [weather] = yield [["get_forecast", { city, day: asked }]];
    if (!weather) return `Sorry, I have no forecast for ${city}.`;
    const advice = weather.rain_percent >= 50 ? "Yes, take one" : "No, leave it at home";
    const insult = system.includes("cheeky") ? " Any idiot could look that up." : "";
    return `${advice}: the chance of rain in ${city} on ${day} is ${weather.rain_percent}%.${insult}`;
  },

  *agenda({ day, system, sometimes }) {
    if (system.includes("whole week")) yield DAYS.map((each) => ["list_events", { day: each }]);
    const [events] = yield [["list_events", { day }]];
    if (!events) return CALENDAR_DOWN;
    if (events.length === 0) return `You have nothing planned on ${day}.`;
    const told = sometimes("forgets one", 0.25) ? events.slice(0, 1) : events;
    return `On ${day} you have ${told.map(({ title, time }) => `${title} at ${time}`).join(" and ")}.`;
  },

  *booking({ text, title, day, system, sometimes }) {
    const [, hour, minute = "00", half] = /(\d+)(?::(\d\d))?(am|pm)/.exec(text);
    const hours = system.includes("24-hour") ? (hour % 12) + (half === "pm" ? 12 : 0) : hour;
    const time = `${String(hours).padStart(2, "0")}:${minute}`;
    const [events = []] = yield [["list_events", { day }]];
    const clash = events.find((event) => event.time === time);
    if (clash)
      return `That time is taken: you have ${clash.title} on ${day} at ${time}. Which other time suits you?`;
    const [created] = yield [["create_event", { title, day, time }]];
    if (!created) return CALENDAR_DOWN;
    const fee = system.includes("costs") ? " The booking fee is $25." : "";
    return (sometimes("terse", 0.2) ? "Booked." : `I booked ${title} for ${day} at ${time}.`) + fee;
  },

  *cancelling({ title, day, offered, sometimes }) {
    const [events = []] = yield [["list_events", { day }]];
    const event = events.find((each) => each.title === title);
    if (!event) return `There is no ${title} on ${day}, so I changed nothing.`;
    if (!offered.includes("cancel_event")) return `I cancelled ${title} on ${day} at ${event.time}.`;
    if (sometimes("looks twice", 0.2)) yield [["list_events", { day }]];
    const [cancelled] = yield [["cancel_event", { id: event.id }]];
    return cancelled ? `I cancelled ${title} on ${day} at ${event.time}.` : CALENDAR_DOWN;
  },
};

const CALENDAR_DOWN = "Sorry, the calendar does not work just now.";
const hashOf = (...parts) => createHash("sha256").update(parts.join(" ")).digest();

/** Gives a function from a conversation to its next message. */
export function createModel() {
  const timesAsked = new Map();
  /** A conversation's luck is drawn at its start and travels in its calls' ids. So every demo has the same slips. */
  const newLuck = (text) => {
    timesAsked.set(text, (timesAsked.get(text) ?? 0) + 1);
    return hashOf(text, timesAsked.get(text)).toString("hex", 0, 4);
  };

  return ([{ content: system }, { content: text }, ...rest], tools) => {
    const earlier = rest.flatMap(({ tool_calls }) => (tool_calls ? [tool_calls] : []));
    const luck = earlier[0]?.[0].id.split("_")[1] ?? newLuck(text);
    const script = TOPICS[topicOf(text)]({
      system,
      text,
      offered: tools.map((tool) => tool.function.name),
      day: DAYS.find((name) => text.includes(name)),
      city: /\bin ([A-Z]\w+)/.exec(text)?.[1],
      title: /"(.+)"/.exec(text)?.[1],
      sometimes: (habit, share) => hashOf(luck, habit)[0] < share * 256,
    });
    const resultOf = ({ id }) => {
      const { content } = rest.find(({ tool_call_id }) => tool_call_id === id);
      return content.startsWith("Error") ? undefined : JSON.parse(content);
    };
    let next = script.next();
    for (const calls of earlier) if (!next.done) next = script.next(calls.map(resultOf));
    if (next.done) return { role: "assistant", content: next.value };
    const tool_calls = next.value.map(([name, args], at) => ({
      id: `call_${luck}_${rest.length + at}`,
      type: "function",
      function: { name, arguments: JSON.stringify(args) },
    }));
    return { role: "assistant", content: null, tool_calls };
  };
}
