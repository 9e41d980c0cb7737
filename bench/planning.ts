/**
 * The time that the plan takes in a whole run of 1,000 cases with 20 pinned trials, its looks at the gate included.
 *
 *     npx tsx bench/planning.ts
 */
import { seeded } from "../src/stats/random.js";
import { drawAgent, dropped, pin } from "./simulation-agents.js";
import { simulate } from "./simulation-run.js";
import { holds } from "./targets.js";

const [CASES, PINNED, TURNS, MOST_MILLISECONDS] = [1000, 20, 5, 1000];

// The first turn is the slowest, since nothing is compiled yet. A small drop takes the most rounds to settle.
for (const drop of [0, 0.03, 0.1]) {
  const random = seeded(1);
  const outcomes = Array.from({ length: TURNS }, () => {
    const agent = drawAgent("noisy", CASES, random);
    return simulate(pin(agent, PINNED, random), dropped(agent, drop), "pr", random);
  });
  const { milliseconds, runs, verdict } = outcomes.reduce((a, b) =>
    b.milliseconds > a.milliseconds ? b : a,
  );
  holds(
    `a drop of ${drop}: at most ${milliseconds.toFixed(0)} ms, for a ${verdict} after ${runs} runs (under ${MOST_MILLISECONDS} ms)`,
    milliseconds < MOST_MILLISECONDS,
  );
}
