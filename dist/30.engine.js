export const id = 30;
export const ids = [30,806];
export const modules = {

/***/ 53030:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   renderHealth: () => (/* binding */ renderHealth)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(52596);
/* harmony import */ var _terminal_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(23806);
/* harmony import */ var _wording_figures_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(49724);




const SCALE = [1, 2, 3, 4, 5];
const AUC_WORTH_A_CHANGE = 0.02;
const AFTER_A_CHANGE = "To adopt them, edit the rubric and its version, then pin and calibrate again.";
const CHECKS = {
    bunched: "Scores bunched on one value",
    correlated: "Dimensions that move together",
    confidently_wrong: "A judge that is sure and wrong",
    votes_differ: "Votes that differ",
};
function headline({ traces, findings, unchecked }) {
    if (traces === 0)
        return "Weights from your choices; no ratings were examined";
    const checks = Object.keys(CHECKS).length;
    const found = findings.length === 0 ? "No finding" : (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(findings.length, "finding");
    const made = unchecked.length > 0 ? ` (${checks - unchecked.length} of ${checks} checks had enough data)` : "";
    return `${found} in ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(traces, "rated trace")}${made}`;
}
function spreadTable(spreads) {
    const scale = spreads.every(({ ratings }) => ratings.every(({ rating }) => SCALE.includes(rating)))
        ? SCALE
        : [];
    const rows = spreads.map(({ name, mean, items, ratings }) => [
        name,
        (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(mean, 2),
        ...scale.map((step) => (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)((ratings.find(({ rating }) => rating === step)?.items ?? 0) / items)),
    ]);
    return { kind: "table", head: ["dimension", "mean", ...scale.map(String)], align: "lrrrrrr", rows };
}
function weightTable(weights) {
    const rows = weights.map(({ name, current, suggested }) => [
        name,
        current === null ? "–" : (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(current, 2),
        (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(suggested, 2),
    ]);
    return { kind: "table", head: ["dimension", "now", "suggested"], align: "lrr", rows };
}
function labelBlocks(found) {
    if (found.state === "none")
        return [(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(found.why)];
    const { weights, good, bad, auc } = found;
    const before = weights.some(({ current }) => current === null) ? "with equal weights" : "now";
    const advice = auc.suggested - auc.current >= AUC_WORTH_A_CHANGE ? AFTER_A_CHANGE : "That is no gain worth a change.";
    const gain = `Of ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(good)} good and ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(bad)} bad traces, a good one outscores a bad one ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(auc.current)} of the time ${before}, and ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(auc.suggested)} with these (on held-out cases).`;
    return [weightTable(weights), (0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(`${gain} ${advice}`)];
}
function choiceBlocks({ weights, contradicted }) {
    const lines = contradicted.map(({ more, less }) => [`Your other choices contradict ${more} over ${less}.`]);
    return [weightTable(weights), ...(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .bullets */ .e5)(lines), (0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(AFTER_A_CHANGE)];
}
function renderHealth(result, style) {
    const { traces, findings, unchecked, weights } = result;
    const items = findings.map(({ message, mend }) => ({ line: [message], details: [[mend]] }));
    const gaps = unchecked.map(({ check, needs }) => [`${CHECKS[check]}: it takes ${needs}.`]);
    const sections = [
        { title: "Findings", blocks: items.length > 0 ? [{ kind: "list", items }] : [] },
        { title: "Ratings", blocks: traces > 0 ? [spreadTable(result.dimensions)] : [] },
        { title: "Not checked", blocks: traces > 0 ? (0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .bullets */ .e5)(gaps) : [] },
        { title: "Weights from labels", blocks: weights.from_labels ? labelBlocks(weights.from_labels) : [] },
        { title: "Weights from choices", blocks: weights.from_choices ? choiceBlocks(weights.from_choices) : [] },
    ];
    const tone = traces === 0 || (findings.length === 0 && unchecked.length < Object.keys(CHECKS).length)
        ? "good"
        : "warn";
    const shown = sections.filter(({ blocks }) => blocks.length > 0);
    return (0,_terminal_js__WEBPACK_IMPORTED_MODULE_1__.renderOutline)({ tone, headline: headline(result), lead: [], sections: shown }, style);
}


/***/ }),

/***/ 23806:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  renderGate: () => (/* binding */ renderGate),
  renderOutline: () => (/* binding */ renderOutline),
  renderTerminal: () => (/* binding */ renderTerminal)
});

// EXTERNAL MODULE: ./node_modules/picocolors/picocolors.js
var picocolors = __webpack_require__(57336);
var picocolors_default = /*#__PURE__*/__webpack_require__.n(picocolors);
// EXTERNAL MODULE: ./node_modules/string-width/index.js + 6 modules
var string_width = __webpack_require__(94668);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
// EXTERNAL MODULE: ./src/text/inert.ts
var inert = __webpack_require__(68983);
;// CONCATENATED MODULE: ./src/report/columns.ts

/** Lines of aligned cells, which may be coloured. `align` has an `l` or an `r` for each column. */
function columns(rows, align) {
    const widths = [...align].map((_, at) => rows.reduce((most, row) => Math.max(most, (0,string_width/* default */.A)(row[at] ?? "")), 0));
    const pad = (cell, at) => {
        const room = " ".repeat(Math.max(0, (widths[at] ?? 0) - (0,string_width/* default */.A)(cell)));
        return align[at] === "r" ? room + cell : cell + room;
    };
    return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

// EXTERNAL MODULE: ./src/report/outline.ts
var outline = __webpack_require__(52596);
// EXTERNAL MODULE: ./src/report/wording/outlines.ts
var outlines = __webpack_require__(5610);
;// CONCATENATED MODULE: ./src/report/wrap.ts

/** A word in pieces of at most `width` columns. Chinese has no spaces, so a whole sentence can be one word. */
function pieces(word, width) {
    if ((0,string_width/* default */.A)(word) <= width)
        return [word];
    const done = [];
    let piece = "";
    let used = 0;
    for (const character of word) {
        const size = (0,string_width/* default */.A)(character);
        if (used + size > width && piece !== "") {
            done.push(piece);
            [piece, used] = ["", 0];
        }
        piece += character;
        used += size;
    }
    return [...done, piece];
}
/** A line of at most `width` columns, ending in "…" if it was cut. */
function clip(text, width) {
    return (0,string_width/* default */.A)(text) <= width ? text : `${pieces(text, width - 1)[0]}…`;
}
/** One line of uncoloured text as lines of at most `width` columns. The two indents are equally wide. */
function wrap(text, width, firstIndent = "", indent = firstIndent) {
    const room = Math.max(1, width - indent.length);
    const lines = [];
    let used = Number.POSITIVE_INFINITY;
    for (const word of text.split(" ").flatMap((whole) => pieces(whole, room))) {
        const size = (0,string_width/* default */.A)(word);
        const fits = used + 1 + size <= room;
        lines.push(fits ? `${lines.pop()} ${word}` : word);
        used = fits ? used + 1 + size : size;
    }
    return lines.map((line, at) => (at === 0 ? firstIndent : indent) + line);
}

;// CONCATENATED MODULE: ./src/report/terminal.ts








const CASES_SHOWN = 8;
const LONGEST_SPAN = 1000;
const NARROWEST_NAME = 14;
/** A report longer than a screen repeats its verdict at the end, where the reader is. */
const SCREEN_LINES = 24;
const ICONS = { good: "✓", bad: "✗", warn: "!", quiet: "" };
function penFor({ color, width }) {
    const { bold, green, red, yellow, dim } = picocolors_default().createColors(color);
    return { width, bold, tones: { good: green, bad: red, warn: yellow, quiet: dim } };
}
function plain(line) {
    return (0,inert/* oneLine */.TN)(line.map((span) => (0,cut/* cut */.Jj)((0,outline/* textOf */.b6)(span), LONGEST_SPAN)).join(""));
}
function cell(span, pen, room = Number.POSITIVE_INFINITY) {
    const text = clip(plain([span]), room);
    return typeof span !== "string" && "tone" in span ? pen.tones[span.tone](text) : text;
}
/** Where no table fits: each row as its name, and then its cells with their headings. */
function stacked({ head, rows }, pen) {
    return rows.flatMap(([name = "", ...cells]) => {
        const parts = cells.map((span, at) => `${head[at + 1]} ${plain([span])}`);
        return [...wrap(plain([name]), pen.width, "  "), ...wrap(parts.join(", "), pen.width, "    ")];
    });
}
function table(content, pen) {
    const head = content.head.map((text) => text.replace(" (95% interval)", " (95%)"));
    const draw = (room) => {
        const rows = content.rows.map((row) => row.map((span, at) => cell(span, pen, at === 0 ? room : undefined)));
        return columns([head.map(pen.tones.quiet), ...rows], content.align).map((line) => `  ${line}`);
    };
    const excess = (lines) => Math.max(...lines.map((line) => (0,string_width/* default */.A)(line))) - pen.width;
    const full = draw(pen.width);
    if (excess(full) <= 0)
        return full;
    const names = Math.max(...content.rows.map(([name = ""]) => (0,string_width/* default */.A)(cell(name, pen, pen.width))));
    const narrow = draw(Math.max(NARROWEST_NAME, names - excess(full)));
    return excess(narrow) <= 0 ? narrow : stacked(content, pen);
}
function block(content, pen) {
    switch (content.kind) {
        case "table":
            return table(content, pen);
        case "paragraph":
            return wrap(plain(content.line), pen.width, "  ");
        case "warning":
            return wrap(`Warning: ${plain(content.line)}`, pen.width, "! ", "  ")
                .map(pen.tones.warn)
                .map(pen.bold);
        case "list":
            return content.items.flatMap(({ line, details }) => [
                ...wrap(plain(line), pen.width, "  - ", "    "),
                ...details.flatMap((more) => wrap((0,cut/* cut */.Jj)(plain(more), LONGEST_SPAN / 2), pen.width, "      ")),
            ]);
        case "command":
            // Left unwrapped, so that it can be copied.
            return [`    ${(0,inert/* oneLine */.TN)(content.text)}`];
    }
}
function section({ title, blocks, brief = blocks }, pen) {
    const heading = title === undefined ? [] : wrap(title, pen.width).map(pen.bold);
    return ["", ...heading, ...brief.flatMap((content) => block(content, pen))];
}
function renderOutline({ tone, headline, lead, sections }, style) {
    const pen = penFor(style);
    const verdict = wrap(plain([headline]), pen.width, `${ICONS[tone]} `, "  ")
        .map(pen.tones[tone])
        .map(pen.bold);
    const lines = [
        ...verdict,
        ...lead.flatMap((line) => wrap(plain(line), pen.width, "  ")),
        ...sections.flatMap((part) => section(part, pen)),
    ];
    return (0,inert/* withoutCommands */.Df)([...lines, ...(lines.length > SCREEN_LINES ? ["", ...verdict] : [])].join("\n"));
}
function renderTerminal(record, style) {
    return renderOutline((0,outlines/* runOutline */.cF)(record, CASES_SHOWN), style);
}
/** The verdict on two tables, for `compare`. */
function renderGate(result, style) {
    return renderOutline((0,outlines/* gateOutline */.Ax)(result, CASES_SHOWN), style);
}


/***/ })

};
