// Search, filters and links for the list of cases. The page is whole without it.
// The address holds the state, as in #case-refund-1?kind=worse, so that back, reload and a shared link keep it.
const filters = document.querySelector("#filters");
const rows = [...document.querySelectorAll(".case")];
const fields = [...(filters?.querySelectorAll("input, select") ?? [])];

/** What every case has, and so would match every search: the system prompt, passed checks, and the page's own words. */
const IN_EVERY_CASE =
  ".system, .unsearched, .who, .gap, .glyph, .links, .result > i, .trials summary, h4, h5, dt";

/** A search for "rejected" must not find the cases that were not. */
function fold(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\bnot\s+rejected/g, "not-rej");
}

/** The page prints the name `path_efficiency` both so and as "path efficiency". */
function spaced(text) {
  return text.replaceAll("_", " ");
}

/** Gives a row's text, without the parts that match `leftOut`. It is read on first use, so a large page opens quickly. */
function textReader(leftOut) {
  const texts = new Map();
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.matches(leftOut)) return "";
    const inner = [...node.childNodes].map(read).join("");
    return node.matches("mark, b") ? inner : ` ${inner} `;
  };
  return (row) => {
    if (!texts.has(row)) texts.set(row, spaced(fold(read(row))));
    return texts.get(row);
  };
}

const ownText = textReader(IN_EVERY_CASE);
const wholeText = textReader(".glyph");

/** The cases whose own text has every word or, if there are none, those that print the words anywhere. */
function search(query) {
  const words = fold(query).split(/\s+/).filter(Boolean).map(spaced);
  const having = (textOf) => rows.filter((row) => words.every((word) => textOf(row).includes(word)));
  const own = having(ownText);
  return new Set(own.length > 0 ? own : having(wholeText));
}

function applyFilters() {
  const { cause, kind, scenario } = filters.elements;
  const found = search(filters.elements.search.value);
  for (const row of rows) {
    row.hidden = !(
      (!cause?.value || row.dataset.causes.split(" ").includes(cause.value)) &&
      (!kind.value || row.dataset.kind === kind.value) &&
      (!scenario?.value || row.dataset.scenario === scenario.value) &&
      found.has(row)
    );
  }
  const shown = rows.filter((row) => !row.hidden).length;
  filters.elements.shown.value = shown === 0 ? "No case matches" : `${shown} of ${rows.length}`;
}

function setFilters(query) {
  const values = new URLSearchParams(query);
  for (const field of fields) {
    field.value = values.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  applyFilters();
}

function parts(hash) {
  const [, id, query] = /^#?([^?]*)\??(.*)$/.exec(hash);
  return { id, query };
}

function record(how, id) {
  const query = new URLSearchParams(fields.flatMap(({ name, value }) => (value ? [[name, value]] : [])));
  const hash = `#${id}${query.size > 0 ? `?${query}` : ""}`;
  try {
    if (hash !== location.hash) history[how](null, "", hash);
  } catch {
    // A viewer that shows the page in a sandbox has no address to keep.
  }
}

let target;

/** Opens all that the element is folded in. Filters that would hide it are cleared. */
function reveal(id) {
  target?.classList.remove("target");
  target = document.getElementById(id) ?? document.getElementById(id.split("/")[0]);
  if (target?.closest(".case")?.hidden) setFilters("");
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
  target?.classList.add("target");
}

function scrollToTarget() {
  if (!target) return;
  target.scrollIntoView({
    block: target.matches(".step, .pair") && target.offsetHeight < innerHeight / 2 ? "center" : "start",
  });
  const focused = target.querySelector(":scope > summary") ?? Object.assign(target, { tabIndex: -1 });
  focused.focus({ preventScroll: true });
}

function followAddress() {
  const { id, query } = parts(location.hash);
  const left = target?.closest(".case");
  if (left) left.open = false;
  setFilters(query);
  reveal(id);
  if (target?.closest(".case")) scrollToTarget();
}

function onClick(event) {
  const link = event.target.closest("a[href^='#']");
  const row = event.target.closest(".case > summary")?.parentElement;
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    const { id, query } = parts(link.getAttribute("href"));
    if (query) setFilters(query);
    reveal(id);
    record("pushState", id);
    scrollToTarget();
  } else if (row && !row.open) {
    target?.classList.remove("target");
    target = row;
    record("pushState", row.id);
  } else if (row?.contains(target)) record("replaceState", "cases");
}

function onFilter() {
  applyFilters();
  reveal("cases");
  // One step back undoes a run of changes to the filters, and not one letter of a search.
  record(parts(location.hash).id === "cases" ? "replaceState" : "pushState", "cases");
}

function focusSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || filters.contains(event.target)) return;
  event.preventDefault();
  filters.elements.search.focus();
}

if (filters) {
  filters.hidden = false;
  followAddress();
  scrollToTarget();
  addEventListener("popstate", followAddress);
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", focusSearch);
  filters.addEventListener("input", onFilter);
  filters.addEventListener("submit", (event) => event.preventDefault());
}
