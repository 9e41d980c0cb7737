// The review page's talk with its server. A change stays in the browser until the server has it on the disk.

import { storeDraft } from "./review-drafts.js";

const SLOW_MS = 1000;
const RETRY_MS = 1500;
/** A browser sends no larger request from a page that is closing. */
const MOST_ON_CLOSING = 15_000;

const RESTART = `Keep this page open, and start its review again from the same folder: ${document.body.dataset.restart}`;

/** Shows the state of the connection. Each kind of message stays until its cause has gone. */
const messages = new Map();

export function tell(kind, text) {
  if (text) messages.set(kind, text);
  else messages.delete(kind);
  const banner = document.querySelector("#fault");
  const shown = [...messages.values()].join(" ");
  // Writing the same text again would end a selection, such as of the command to copy.
  if (banner && banner.textContent !== shown)
    Object.assign(banner, { hidden: shown === "", textContent: shown });
}

/** A slow request is never given up: the server may yet save it, and a later one must not overtake it. */
export async function ask(path, fields) {
  const body = fields && JSON.stringify(fields);
  const init = body && { method: "POST", body, keepalive: body.length < MOST_ON_CLOSING };
  const slow = setTimeout(tell, SLOW_MS, "slow", "Waiting for the server to answer. Is it suspended?");
  try {
    const response = await fetch(path, init);
    const text = await response.text();
    if (response.ok || response.status === 409) return { text, isStale: !response.ok };
    throw new Error(response.status === 403 ? `${text} ${RESTART}` : text);
  } catch (error) {
    throw error instanceof TypeError ? new Error(`The server does not answer. ${RESTART}`) : error;
  } finally {
    clearTimeout(slow);
    tell("slow");
  }
}

export class Saver {
  #last = Promise.resolve();
  #retry;

  /** `forms` is by position. `onReply` gets every trace's saved verdict, and the position that was just saved. */
  constructor(forms, onReply) {
    this.forms = forms;
    this.onReply = onReply;
  }

  unsaved() {
    return [...this.forms].flatMap(([position, form]) => (form.isChanged ? [position] : []));
  }

  storeDraft(position) {
    const form = this.forms.get(position);
    return storeDraft(position, form.isChanged && form.draft);
  }

  /** Saves every changed trace that has a verdict. What fails is tried again until it is saved. It never rejects. */
  saveAll() {
    this.#last = this.#last.then(async () => {
      clearTimeout(this.#retry);
      const failures = [];
      for (const [position, form] of this.forms) {
        if (!form.isChanged || form.pass === undefined) continue;
        await this.#save(position, form).catch(({ message }) => failures.push({ position, message }));
      }
      const which = failures.map(({ position }) => position + 1).join(", ");
      const what =
        failures.length > 1 ? `The labels of traces ${which} were` : `Trace ${which}: This label was`;
      tell("unsaved", which && `${what} not saved, and the page keeps trying. ${failures[0].message}`);
      if (which) this.#retry = setTimeout(() => this.saveAll(), RETRY_MS);
    });
    return this.#last;
  }

  async #save(position, form) {
    const sent = form.answer;
    const { text, isStale } = await ask(`traces/${position}`, { ...sent, revision: form.revision });
    const { answer, revision, verdicts } = JSON.parse(text);
    const clashes = isStale ? form.takeIn(answer) : [];
    if (!isStale) form.saved = sent;
    form.revision = revision;
    tell(position, isStale && staleMessage(position, answer, clashes));
    tell("failed");
    this.storeDraft(position);
    this.onReply(verdicts, isStale ? undefined : position);
  }
}

function staleMessage(position, answer, clashes) {
  const verdict = answer ? `saved as ${answer.pass ? "passed" : "failed"}` : "changed";
  const ratings = clashes.length > 0 ? ` There you gave ${clashes.join(", ")}.` : "";
  return `Trace ${position + 1} was ${verdict} in another tab, and that label stands.${ratings} Its form now has the work of both tabs: check it, and choose Pass or Fail.`;
}
