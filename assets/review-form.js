// One trace in the review page: its form, and the quotes that the form points at.

export class TraceForm {
  constructor(article) {
    this.article = article;
    this.form = article.querySelector("form");
    this.dimensions = [...article.querySelectorAll(".dimension")];
    this.at = 0;
    for (const [at, dimension] of this.dimensions.entries()) {
      // A click on a rating opens no anchors, which would move the ratings from under the pointer.
      dimension.addEventListener("click", ({ target }) => target.closest(".scale") || this.point(at));
      dimension.addEventListener("keyup", () => this.point(at));
    }
  }

  /** The saved verdict, or undefined. */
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
    if (this.pass !== undefined || !decision) return this.pass;
    const agrees = (each) => !each.dataset.judged || each.dataset.judged === ratingOf(each);
    return this.dimensions.every(agrees) ? decision === "true" : undefined;
  }

  answer(pass) {
    const rated = this.dimensions.filter(ratingOf).map((each) => [each.dataset.name, Number(ratingOf(each))]);
    const texts = [...this.form.querySelectorAll("textarea")].map(({ name, value }) => [name, value]);
    return { pass, dimensions: Object.fromEntries(rated), ...Object.fromEntries(texts) };
  }

  /** Rates the current dimension, or clears it with 0, and moves to the next. */
  rate(value) {
    for (const input of this.dimensions[this.at]?.querySelectorAll("input") ?? []) {
      input.checked = input.value === value;
    }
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

  /** Makes a dimension the current one, and draws what follows from the form's state. */
  point(at = this.at) {
    this.at = at;
    for (const [index, each] of this.dimensions.entries()) each.classList.toggle("current", index === at);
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
