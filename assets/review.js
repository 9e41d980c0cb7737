// The review page: moving through the queue, the keys, and saving. The server draws and escapes each trace.
import { TraceForm } from "./review-form.js";

const find = (selector) => document.querySelector(selector);
const list = find("#traces");
const options = [...list.options];
const MARKS = { true: "✓ ", false: "✕ ", "": "" };

/** By position. A form that was left half filled in is the same when the reviewer comes back. */
const forms = new Map();
let at = 0;
let pending = Promise.resolve();
let faults = 0;
const current = () => forms.get(at);

/**
 * Actions run in turn, so a key pressed during a save is neither lost nor applied to the wrong trace. Those that
 * waited behind a fault were meant for a trace that never came, and are dropped.
 */
function inTurn(action) {
  const before = faults;
  pending = pending
    .then(() => faults === before && action())
    .catch((error) => {
      faults++;
      list.selectedIndex = at;
      find("#status").textContent = "";
      Object.assign(find("#fault"), { hidden: false, textContent: error.message });
    });
}

async function ask(path, body) {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, init).catch(() => {
    throw new Error("`tiergate review` is no longer running. Start it again: earlier labels are safe.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

function drawProgress() {
  for (const option of options) option.text = MARKS[option.dataset.pass] + option.dataset.name;
  const having = (pass) => options.filter((option) => option.dataset.pass === pass).length;
  const labelled = options.length - having("");
  find("progress").value = labelled;
  find("#count").textContent = `${labelled} of ${options.length} labelled`;
  find("#tally").textContent = `${having("true")} passed and ${having("false")} failed. All are saved.`;
}

async function show(position) {
  if (!options[position]) return;
  if (!forms.has(position)) {
    const holder = document.createElement("div");
    holder.innerHTML = await ask(`traces/${position}`);
    forms.set(position, new TraceForm(holder.firstElementChild));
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

async function save(pass) {
  await ask(`traces/${at}`, current().answer(pass)).catch((error) => {
    throw new Error(`This label was not saved. ${error.message}`);
  });
  current().pass = pass;
  options[at].dataset.pass = String(pass);
  find("#fault").hidden = true;
  find("#status").textContent = `Trace ${at + 1} saved as ${pass ? "passed" : "failed"}`;
  drawProgress();
}

async function decide(pass) {
  const wasComplete = unlabelled(0) === undefined;
  await save(pass);
  const next = unlabelled(at + 1) ?? (wasComplete ? at + 1 : undefined);
  if (options[next]) return show(next);
  current().point();
  find("#done").showModal();
}

/** A change to a trace that has its verdict is saved at once. Any other waits for the verdict. */
async function amend() {
  current().point();
  if (current().pass !== undefined) await save(current().pass);
}

function rate(value) {
  current().rate(value);
  return amend();
}

const ACTIONS = {
  pass: () => decide(true),
  fail: () => decide(false),
  confirm: async () => {
    const { confirmable } = current();
    if (confirmable !== undefined) return decide(confirmable);
    find("#status").textContent = "Choose pass or fail";
  },
  previous: () => show(at - 1),
  next: () => show(at + 1),
  help: () => find("#help").showModal(),
  close: () => find("dialog[open]").close(),
  finish: async () => {
    await ask("finish", {});
    removeEventListener("keydown", onKey);
    document.body.replaceChildren(find("#ended").content);
  },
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

/** Whether the focused control has its own use for a key. */
function isTaken({ target, key }) {
  if (target.matches("textarea, select") || find("dialog[open]")) return true;
  return key === "Enter"
    ? target.matches("button, summary")
    : key.startsWith("Arrow") && target.matches("input");
}

function onKey(event) {
  if (event.key === "Escape" && !event.isComposing && !find("dialog[open]")) {
    find("h1")?.focus({ preventScroll: true });
  }
  const action = KEYS.get(event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
  event.preventDefault();
  // A key that is held down must not label traces that nobody has read.
  if (!event.repeat || event.key.startsWith("Arrow")) inTurn(() => find("dialog[open]") ?? action());
}

addEventListener("keydown", onKey);
addEventListener("click", ({ target, detail }) => {
  const name = target.closest("[data-do]")?.dataset.do;
  // Nor may the second half of a double click.
  if (name && (detail < 2 || name === "next" || name === "previous")) inTurn(ACTIONS[name]);
});
addEventListener("change", ({ target }) => {
  const chosen = list.selectedIndex;
  inTurn(target === list ? () => show(chosen) : amend);
});
drawProgress();
inTurn(() => show(unlabelled(0) ?? 0));
