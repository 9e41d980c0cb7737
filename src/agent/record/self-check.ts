// `pin` replays a new recording at once, to find the values that differ though nothing has changed.

import type { Case } from "../../domain/case.js";
import type { Recording, Varies } from "../../domain/recording.js";
import { textsIn } from "../../text/mask.js";
import { hasHour, isOnClock, isStamp } from "./clock.js";
import { newParts } from "./parts.js";
import type { Surroundings } from "./varying.js";
import { ownWords, surroundingsIn } from "./varying.js";

const MOST_REMEMBERED = 100_000;

export class SelfCheck {
  /** The words of earlier trials. One that comes up twice is not random. */
  private readonly seen = new Set<string>();

  /** `replay` runs the agent on a recording in which all `values` may vary, and gives those that did. */
  async whatVaries(
    recording: Recording,
    testCase: Case,
    surroundings: Surroundings,
    replay: (varies: Varies) => Promise<Set<string>>,
  ): Promise<Varies | undefined> {
    const said = [recording.trace.messages]
      .flat()
      .map((message) => (message as { content?: unknown }).content);
    const words = ownWords(recording.exchanges, [testCase.input, testCase.metadata], said);
    const parts = new Set<unknown>();
    const texts = textsIn([said, recording.exchanges.map(({ request }) => newParts(request, parts))]);
    const now = surroundings.clock();
    const varies = surroundingsIn(words, texts, { ...surroundings, clock: () => now });
    const suspects = [...words].filter((word) => /\d/.test(word) && !isOnClock(word, now));
    if (recording.exchanges.length > 0 && this.hasNew(suspects, testCase.id)) {
      const values = [...(await replay({ ...varies, clock: now, values: [...words] }))].sort();
      if (values.length > 0) varies.values = values;
      if (values.some(hasHour)) varies.clock = now;
    }
    // "30 days ago" moves with the clock, though not within the second that the replay took.
    const stamps = suspects.filter(isStamp);
    if (stamps.length > 0) {
      varies.values = [...new Set([...(varies.values ?? []), ...stamps])].sort();
      varies.clock = now;
    }
    return varies.clock || varies.folder || varies.values ? varies : undefined;
  }

  /** A number can be a fixed amount in one case and a new id in another. */
  private hasNew(words: string[], id: string): boolean {
    if (this.seen.size > MOST_REMEMBERED) this.seen.clear();
    const before = this.seen.size;
    // A word that was cut from a text would keep all of that text in memory, so a copy is held.
    for (const word of words) this.seen.add(JSON.stringify(/^[\d.]+$/.test(word) ? [id, word] : word));
    return this.seen.size > before;
  }
}
