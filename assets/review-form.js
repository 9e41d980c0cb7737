// One trace in the review page: its form, and the quotes that the form points at.

export class TraceForm {
  constructor(article) {
    this.article = article;
    this.form = article.querySelector("form");
    this.dimensions = [...article.querySelectorAll(".dimension")];
    this.at = 0;
    /** The answer that the server has or, before there is one, the form as it came. */
    this.saved = this.answer;
    this.revision = this.form.dataset.revision;
    for (const [at, dimension] of this.dimensions.entries()) {
      // A click on a rating opens no anchors, which would move the ratings from under the pointer.
      dimension.addEventListener("click", ({ target }) => this.point(at, !target.closest(".scale")));
      dimension.addEventListener("focusin", ({ target }) => this.point(at, target.matches(":focus-visible")));
    }
  }

  get isChanged() {
    return JSON.stringify(this.answer) !== JSON.stringify(this.saved);
  }

  /** All that is needed to go on after a reload. */
  get draft() {
    return { answer: this.answer, saved: this.saved, revision: this.revision };
  }

  /** Takes a closed tab's draft. If this form has changes too, it gets the work of both, and asks for the verdict again. */
  addDraft({ answer, saved, revision }) {
    // The server has it already if it was saved as the page closed.
    if ([this.saved, this.answer].some((each) => JSON.stringify(each) === JSON.stringify(answer))) return;
    if (!this.isChanged) return void Object.assign(this, { answer, saved, revision });
    const own = this.saved;
    this.takeIn(answer);
    this.saved = own;
  }

  /** The reviewer's verdict, or undefined. */
  get pass() {
    const pressed = this.form.querySelector("[aria-pressed=true]");
    return pressed ? pressed.dataset.do === "pass" : undefined;
  }

  set pass(pass) {
    for (const button of this.form.querySelectorAll("[aria-pressed]")) {
      button.setAttribute("aria-pressed", String((button.dataset.do === "pass") === pass));
    }
  }

  /** What Enter saves. Once a rating is corrected, the run's decision may no longer follow, so there is none. */
  get confirmable() {
    const { decision } = this.form.dataset;
    if (this.pass !== undefined || this.saved.pass !== undefined || !decision) return this.pass;
    const agrees = (each) => !each.dataset.judged || each.dataset.judged === ratingOf(each);
    return this.dimensions.every(agrees) ? decision === "true" : undefined;
  }

  get texts() {
    return [...this.form.querySelectorAll("textarea")];
  }

  get answer() {
    const rated = this.dimensions.filter(ratingOf).map((each) => [each.dataset.name, Number(ratingOf(each))]);
    const texts = this.texts.map(({ name, value }) => [name, value]);
    return { pass: this.pass, dimensions: Object.fromEntries(rated), ...Object.fromEntries(texts) };
  }

  set answer(answer) {
    this.pass = answer.pass;
    for (const each of this.dimensions) setRating(each, answer.dimensions[each.dataset.name]);
    for (const field of this.texts) {
      field.value = answer[field.name] ?? "";
      if (field.value) field.closest("details")?.setAttribute("open", "");
    }
  }

  /**
   * Takes in a label that was saved elsewhere, keeps what was changed here, and asks for the verdict again. A text
   * that both changed gets both. It gives the other label's ratings that differ from those changed here.
   */
  takeIn(other = { dimensions: {} }) {
    const [mine, before] = [this.answer, this.saved];
    this.answer = other;
    this.saved = this.answer;
    this.pass = undefined;
    for (const field of this.texts) {
      const [own, old] = [mine[field.name], before[field.name]];
      if (own === old) continue;
      field.value = field.value === old || own.includes(field.value) ? own : `${field.value}\n${own}`;
    }
    const clashes = this.dimensions.flatMap((each) => {
      const [own, old, theirs] = [mine, before, other].map(({ dimensions }) => dimensions[each.dataset.name]);
      if (own === old) return [];
      setRating(each, own);
      return theirs && theirs !== old && theirs !== own ? [`${each.dataset.label} ${theirs}`] : [];
    });
    this.draw();
    return clashes;
  }

  /** Rates the current dimension, or clears it with 0, and moves to the next. */
  rate(value) {
    if (this.dimensions.length > 0) setRating(this.dimensions[this.at], value);
    this.move(1);
  }

  /** Opens the dimension that vetoed the trace, or else one that failed, or else the first. */
  begin() {
    const having = (selector) => this.dimensions.findIndex((each) => each.matches(selector));
    const found = [having(":has(.judged.bad):has(.tag)"), having(":has(.judged.bad)")];
    this.point(found.find((at) => at >= 0) ?? 0);
  }

  move(step) {
    if (this.dimensions.length === 0) return;
    this.point(Math.min(Math.max(this.at + step, 0), this.dimensions.length - 1));
    // The focus must not stay on one dimension while the keys go to another.
    if (document.activeElement.closest(".dimension")) this.dimensions[this.at].focus({ preventScroll: true });
    this.dimensions[this.at].scrollIntoView({ block: "nearest" });
    this.marksOf(this.dimensions[this.at])[0]?.scrollIntoView({ block: "nearest" });
  }

  unfold() {
    const folded = [...this.article.querySelectorAll(".conversation details")];
    const open = folded.some((each) => !each.open);
    for (const each of folded) each.open = open;
  }

  write(name) {
    const field = this.form.elements[name];
    field.closest("details")?.setAttribute("open", "");
    field.focus();
  }

  /** Makes a dimension the one that the keys rate. */
  point(at, withAnchors = true) {
    this.at = at;
    for (const [index, each] of this.dimensions.entries()) {
      each.classList.toggle("current", index === at);
      if (withAnchors) each.classList.toggle("open", index === at);
    }
    this.draw();
  }

  /** Draws what follows from the form's state. */
  draw() {
    const { at } = this;
    const failed = this.dimensions.filter((each) => each.querySelector(".judged.bad"));
    this.highlight("current", this.dimensions.slice(at, at + 1));
    this.highlight("failed", failed);
    const { confirmable } = this;
    const keys = this.dimensions.length > 0 ? ["1–5 rates", "J and K move"] : [];
    if (confirmable !== undefined) keys.unshift(`Enter confirms ${confirmable ? "pass" : "fail"}`);
    this.form.querySelector(".hint").textContent = keys.join(" · ");
  }

  marksOf(dimension) {
    return [...this.article.querySelectorAll("mark + .cited")]
      .filter((cited) => cited.textContent.split(", ").includes(dimension.dataset.label))
      .map((cited) => cited.previousElementSibling);
  }

  /** Quotes that overlap share one mark. This picks out, within it, the words that some dimensions rest on. */
  highlight(name, dimensions) {
    const ranges = dimensions.flatMap((dimension) => {
      const quote = dimension.querySelector(".judged")?.dataset.quote;
      return this.marksOf(dimension).map((mark) => rangeOf(quote, mark));
    });
    CSS.highlights?.set(name, new Highlight(...ranges));
  }
}

function ratingOf(dimension) {
  return dimension.querySelector(":checked")?.value;
}

function setRating(dimension, value) {
  for (const input of dimension.querySelectorAll("input")) input.checked = input.value === String(value);
}

function rangeOf(quote, mark) {
  const range = new Range();
  range.selectNodeContents(mark);
  const start = mark.firstChild.textContent.indexOf(quote);
  if (start >= 0) {
    range.setStart(mark.firstChild, start);
    range.setEnd(mark.firstChild, start + quote.length);
  }
  return range;
}
