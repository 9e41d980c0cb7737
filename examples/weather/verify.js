// L3: holds the answer against the world itself, which neither the rules nor the judge can see.
import { json } from "node:stream/consumers";
import { DAYS, EVENTS, WEATHER } from "./world.js";

const { case: testCase, answer, calls } = await json(process.stdin);
const { city, day, calendar_change = 0 } = testCase.truth ?? {};

function problem() {
  const rain = WEATHER[city]?.rain[DAYS.indexOf(day)];
  if (rain !== undefined && !answer.includes(` ${rain}%`)) {
    return `The chance of rain in ${city} on ${day} is ${rain}%, and the answer does not say so.`;
  }
  const untold = EVENTS.find((event) => event.day === day && !answer.includes(event.time));
  if (testCase.scenario === "agenda" && untold)
    return `The answer leaves out ${untold.title} at ${untold.time}.`;

  const worked = (tool) => calls.filter(({ name, failed }) => name === tool && !failed).length;
  const change = worked("create_event") - worked("cancel_event");
  // A promoted case has no `truth`, and its expected calls already say what may change.
  if (testCase.truth && change !== calendar_change)
    return `The calendar changed by ${change} events, not by ${calendar_change}.`;
}

const detail = problem();
console.log(JSON.stringify({ pass: detail === undefined, detail }));
