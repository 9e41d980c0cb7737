// Search and filters for the list of cases. The page is whole without it.
const filters = document.querySelector("#filters");
const rows = [...document.querySelectorAll(".case")];
const texts = new Map();

function fold(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** Read on first use, so that a large page opens as quickly as a small one. */
function textOf(row) {
  if (!texts.has(row)) texts.set(row, fold(row.textContent));
  return texts.get(row);
}

function applyFilters() {
  const { search, kind, scenario } = filters.elements;
  const words = fold(search.value).split(/\s+/).filter(Boolean);
  for (const row of rows) {
    row.hidden = !(
      (kind.value === "" || row.dataset.kind === kind.value) &&
      (!scenario?.value || row.dataset.scenario === scenario.value) &&
      words.every((word) => textOf(row).includes(word))
    );
  }
  const shown = rows.filter((row) => !row.hidden).length;
  filters.elements.shown.value = shown === 0 ? "No case matches" : `${shown} of ${rows.length}`;
}

function focusSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || filters.contains(event.target)) return;
  event.preventDefault();
  filters.elements.search.focus();
}

function openLinkedCase(hash) {
  const row = rows.find(({ id }) => `#${id}` === hash);
  if (row) Object.assign(row, { open: true, hidden: false });
}

if (filters) {
  openLinkedCase(location.hash);
  document.addEventListener("click", (event) => openLinkedCase(event.target.hash));
  filters.hidden = false;
  filters.addEventListener("input", applyFilters);
  filters.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("keydown", focusSearch);
}
