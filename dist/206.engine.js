export const id = 206;
export const ids = [206,806];
export const modules = {

/***/ 60206:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   renderAgreement: () => (/* binding */ renderAgreement)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(52596);
/* harmony import */ var _terminal_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(23806);
/* harmony import */ var _wording_figures_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(49724);




const STANDINGS = {
    trusted: { tone: "good", word: "trusted", next: "Check again when the agent or its tasks change." },
    needs_work: {
        tone: "warn",
        word: "anchors need work",
        next: "Read the disagreements, and reword the anchors that the two sides read differently.",
    },
    unusable: {
        tone: "bad",
        word: "unusable",
        next: "A judge with this standing is only advisory. Mend the anchors or use a stronger model, then measure again.",
    },
};
function headline({ standing, judge }) {
    if (standing.state === "undetermined")
        return `No standing: ${standing.why}`;
    const subject = judge ? `Judge ${judge.model}` : "As a judge's agreement with people";
    return `${subject}: ${STANDINGS[standing.state].word} (kappa ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(standing.kappa, 3)} on ${standing.dimension})`;
}
function leadLine({ a, b, items, unmatched }) {
    const apart = unmatched.a + unmatched.b > 0
        ? ` Only A has ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(unmatched.a)} more, and only B ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(unmatched.b)}.`
        : "";
    return [`A is ${a.name}, and B is ${b.name}: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(items, "item")} in common.${apart}`];
}
function reading(row) {
    if (row.kappa === null)
        return "no variation";
    if (row.reading === null)
        return "too few items";
    if (row.constant.length > 0)
        return `${row.constant.join("").toUpperCase()} never varies`;
    return { tone: STANDINGS[row.reading].tone, text: STANDINGS[row.reading].word };
}
function kappaTable({ dimensions, pass }) {
    const rows = pass && !dimensions.includes(pass) ? [...dimensions, pass] : dimensions;
    return {
        kind: "table",
        head: ["dimension", "kappa", "95% interval", "items", "same", "within 1", "A − B", ""],
        align: "lrrrrrrl",
        rows: rows.map((row) => [
            row.name,
            row.kappa === null ? "undefined" : (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(row.kappa, 3),
            row.interval ? `${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(row.interval.low, 2)} to ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(row.interval.high, 2)}` : "–",
            (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(row.items),
            (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(row.agreement),
            row === pass ? "–" : (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(row.within_one),
            (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(row.bias, 2),
            reading(row),
        ]),
    };
}
function worstSection(worst) {
    if (worst.length === 0)
        return [];
    const rows = worst.map(({ case_id, trial, dimension, a, b }) => {
        const shown = (rating) => dimension === "pass" ? (rating ? "pass" : "fail") : String(rating);
        return [trial === undefined ? case_id : `${case_id}, trial ${trial}`, dimension, shown(a), shown(b)];
    });
    const table = { kind: "table", head: ["case", "dimension", "A", "B"], align: "llrr", rows };
    return [{ title: "Worst disagreements", blocks: [table] }];
}
function savedLine({ saved }) {
    if (!saved)
        return "No standing was recorded: that takes a judged run and people's ratings, or --record.";
    return saved.state === "written"
        ? `Wrote ${saved.file}. Commit it: every judged run shows this standing.`
        : `Did not write ${saved.file}. ${saved.why}`;
}
function renderAgreement(result, style) {
    const { standing, warnings } = result;
    const words = standing.state === "undetermined" ? undefined : STANDINGS[standing.state];
    const sections = [
        {
            blocks: [
                kappaTable(result),
                ...warnings.map((warning) => ({ kind: "warning", line: [warning] })),
            ],
        },
        ...worstSection(result.worst),
        { blocks: [...(words ? [(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(words.next)] : []), (0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(savedLine(result))] },
    ];
    return (0,_terminal_js__WEBPACK_IMPORTED_MODULE_1__.renderOutline)({ tone: words?.tone ?? "warn", headline: headline(result), lead: [leadLine(result)], sections }, style);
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
