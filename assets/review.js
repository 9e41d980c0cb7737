// The review page: moving through the queue, and the keys. The server draws and escapes each trace.
import { otherDrafts, storeDraft } from "./review-drafts.js";
import { TraceForm } from "./review-form.js";
import { ask, Saver, tell } from "./review-saving.js";

const find = (selector) => document.querySelector(selector);
const list = find("#traces");
const options = [...list.options];
const MARKS = { true: "✓ ", false: "✕ ", "": "" };
const SCROLL_STEP = 40;
/** A quick hand may be this far ahead of the page. After a longer wait, a key was not meant for the next trace. */
const AHEAD_MS = 300;

/** By position. */
const forms = new Map();
let at = 0;
const current = () => forms.get(at);
const say = (text) => find("#status")?.replaceChildren(text);

const saver = new Saver(forms, (verdicts, position) => {
  for (const option of options) option.dataset.pass = String(verdicts[option.index] ?? "");
  if (position !== undefined)
    say(`Trace ${position + 1} saved as ${verdicts[position] ? "passed" : "failed"}`);
  drawProgress();
});

let pending = Promise.resolve();
let busySince;
let faults = 0;

/** Actions run in turn. One that waited behind a fault, or for a trace that was slow to come, is dropped. */
function inTurn(action) {
  const pressed = { at, faults, since: busySince ?? performance.now() };
  pending = pending.then(async () => {
    if (faults !== pressed.faults) return;
    if (at !== pressed.at && performance.now() - pressed.since > AHEAD_MS) {
      faults++;
      return say("Keys pressed before this trace was shown were ignored");
    }
    busySince = performance.now();
    try {
      await action();
    } catch (error) {
      faults++;
      list.selectedIndex = at;
      find("dialog[open]")?.close();
      tell("failed", error.message);
    }
    busySince = undefined;
  });
}

function drawProgress() {
  if (!list.isConnected) return;
  const unsaved = saver.unsaved();
  for (const option of options) {
    const { pass, name } = option.dataset;
    option.text = (unsaved.includes(option.index) ? "✎ " : MARKS[pass]) + name;
  }
  const having = (pass) => options.filter((option) => option.dataset.pass === pass).length;
  const labelled = options.length - having("");
  find("progress").value = labelled;
  find("#count").textContent =
    `${labelled} of ${options.length} labelled${unsaved.length > 0 ? `, ${unsaved.length} not saved` : ""}`;
  find("#tally").textContent = `${having("true")} passed and ${having("false")} failed. All are saved.`;
}

/** A form with changes is the same when the reviewer comes back. Any other is read afresh, for other tabs' labels. */
async function load(position, isOnScreen = false) {
  const held = forms.get(position);
  if (held && (held.isChanged || isOnScreen)) return;
  const reply = await ask(`traces/${position}`).catch((error) => {
    if (!held) throw error;
  });
  if (!reply || held?.isChanged) return;
  const holder = document.createElement("div");
  holder.innerHTML = reply.text;
  forms.set(position, new TraceForm(holder.firstElementChild));
  tell("failed");
}

async function show(position) {
  if (!options[position]) return;
  await load(position);
  // The reviewer began a note during the wait. On another trace, its letters would be taken for keys.
  if (document.activeElement.matches("textarea") && position !== at) {
    list.selectedIndex = at;
    return;
  }
  at = position;
  list.selectedIndex = at;
  find("main").replaceChildren(current().article);
  current().begin();
  find("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The first trace without a label from `from` on, going round. */
function unlabelled(from) {
  const open = options.filter((option) => option.dataset.pass === "").map((option) => option.index);
  return open.find((position) => position >= from) ?? open[0];
}

function changed() {
  current().draw();
  saver.storeDraft(at);
  if (current().isChanged) say(current().pass === undefined ? "Choose pass or fail to save this" : "");
  drawProgress();
}

/** Takes over the drafts of closed tabs, and gives the positions of those that open tabs have. */
async function gatherDrafts() {
  const drafts = await otherDrafts();
  for (const { position, draft, remove } of drafts.filter(({ isOpen }) => !isOpen)) {
    await load(position, position === at);
    forms.get(position).addDraft(draft);
    if (saver.storeDraft(position)) remove();
  }
  await saver.saveAll();
  drawProgress();
  return [...new Set(drafts.filter(({ isOpen }) => isOpen).map(({ position }) => position))];
}

/** Whether everything is saved, in every tab. If not, the reviewer is asked what to do. */
async function isAllSaved() {
  const elsewhere = await gatherDrafts();
  const here = saver.unsaved();
  if (here.length + elsewhere.length === 0) return true;
  const named = (positions, where) =>
    positions.length === 0
      ? []
      : `${positions.length > 1 ? "traces" : "trace"} ${positions.map((position) => position + 1).join(", ")}${where}`;
  find("dialog[open]")?.close();
  find("#unsaved-traces").textContent = [named(here, ""), named(elsewhere, " in another tab")]
    .flat()
    .join(" and ");
  find("[data-do=unsaved]").hidden = here.length === 0;
  find("#unsaved").showModal();
  return false;
}

async function decide(pass) {
  const wasComplete = unlabelled(0) === undefined;
  current().pass = pass;
  changed();
  tell(at);
  await saver.saveAll();
  if (current().isChanged || current().pass === undefined) {
    faults++;
    return;
  }
  const next = unlabelled(at + 1) ?? (wasComplete ? at + 1 : undefined);
  if (options[next]) return show(next);
  if (await isAllSaved()) find("#done").showModal();
}

function rate(value) {
  current().rate(value);
  changed();
  void saver.saveAll();
}

async function end() {
  await ask("finish", {});
  for (const position of saver.unsaved()) storeDraft(position);
  forms.clear();
  removeEventListener("keydown", onKey);
  document.body.replaceChildren(find("#ended").content);
}

const ACTIONS = {
  pass: () => decide(true),
  fail: () => decide(false),
  confirm: () => {
    const { confirmable } = current();
    return confirmable === undefined ? say("Choose pass or fail") : decide(confirmable);
  },
  previous: () => show(at - 1),
  next: () => show(at + 1),
  help: () => find("#help").showModal(),
  close: () => find("dialog[open]").close(),
  unsaved: () => {
    find("dialog[open]").close();
    return show(saver.unsaved()[0]);
  },
  finish: async () => (await isAllSaved()) && end(),
  discard: end,
};

const KEYS = new Map([
  ["p", ACTIONS.pass],
  ["f", ACTIONS.fail],
  ["enter", ACTIONS.confirm],
  ["arrowleft", ACTIONS.previous],
  ["arrowright", ACTIONS.next],
  ["?", ACTIONS.help],
  ["u", () => show(unlabelled(at + 1))],
  ["j", () => current().move(1)],
  ["k", () => current().move(-1)],
  ["o", () => current().unfold()],
  ["n", () => current().write("note")],
  ["e", () => current().write("must_say")],
  ...[..."012345"].map((value) => [value, () => rate(value)]),
]);

/** On a rating, the browser's own use of these keys would change it. They scroll, as they do elsewhere. */
const SCROLLS = { ArrowUp: -SCROLL_STEP, ArrowDown: SCROLL_STEP, " ": 10 * SCROLL_STEP };

/** Whether the focused control has its own use for a key. */
function isTaken({ target, key }) {
  if (target.matches("textarea, select") || find("dialog[open]")) return true;
  return key === "Enter" && target.matches("button, summary, a");
}

function onKey(event) {
  if (event.key === "Escape" && !event.isComposing && !find("dialog[open]")) {
    find("h1")?.focus({ preventScroll: true });
  }
  if (event.target.matches("input") && event.key in SCROLLS) {
    event.preventDefault();
    scrollBy(0, SCROLLS[event.key]);
  }
  const action = KEYS.get(event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
  event.preventDefault();
  // A key that is held down must not label traces that nobody has read.
  if (!event.repeat || event.key.startsWith("Arrow")) inTurn(() => find("dialog[open]") ?? action());
}

async function start() {
  await gatherDrafts();
  const [unsaved] = saver.unsaved();
  await show(unsaved ?? unlabelled(0) ?? 0);
  if (unsaved !== undefined) say("Your changes are still here. Choose pass or fail to save them");
  drawProgress();
}

addEventListener("keydown", onKey);
addEventListener("click", ({ target, detail }) => {
  const name = target.closest("[data-do]")?.dataset.do;
  // Nor may the second half of a double click.
  if (name && (detail < 2 || name === "next" || name === "previous")) inTurn(ACTIONS[name]);
});
addEventListener("input", ({ target }) => target.form && changed());
addEventListener("change", ({ target }) => {
  const chosen = list.selectedIndex;
  if (target === list) inTurn(() => show(chosen));
  else void saver.saveAll();
});
// A note is saved when the reviewer leaves it, whether for another field, another window or for good.
for (const leaving of ["blur", "pagehide"]) addEventListener(leaving, () => saver.saveAll());
addEventListener("beforeunload", (event) => saver.unsaved().length > 0 && event.preventDefault());
drawProgress();
inTurn(start);
