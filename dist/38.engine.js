export const id = 38;
export const ids = [38,806];
export const modules = {

/***/ 95038:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   renderEstimate: () => (/* binding */ renderEstimate)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(52596);
/* harmony import */ var _terminal_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(23806);
/* harmony import */ var _wording_figures_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(49724);




function renderEstimate(estimate, style) {
    const judges = ["L2", "L3"].flatMap((tier) => estimate[tier] ? [{ tier, ...estimate[tier] }] : []);
    const rows = judges.map(({ tier, traces, requests, cached, input_tokens, output_tokens, usd }) => [
        tier,
        ...[traces, requests, cached, input_tokens, output_tokens].map((amount) => (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(amount)),
        usd === null ? "no prices" : (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .dollars */ .E9)(usd),
    ]);
    const head = ["judge", "traces", "requests", "cached", "tokens in", "tokens out", "cost"];
    const table = { kind: "table", head, align: "lrrrrrr", rows };
    const caveats = [["Tokens are estimates. Retries, second asks and further votes come on top."]];
    if (estimate.agent_runs > 0) {
        caveats.push([
            "The agent was not run, so every trace is taken to reach the judge, and its own length is not counted.",
        ]);
    }
    if (estimate.L3)
        caveats.push(["L3 is counted for every trace that the rules do not reject, which is the most it gets."]);
    const work = estimate.agent_runs > 0
        ? `${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(estimate.agent_runs, "run")} of the agent`
        : (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(estimate.traces, "trace");
    return (0,_terminal_js__WEBPACK_IMPORTED_MODULE_1__.renderOutline)({
        tone: "good",
        headline: `Dry run: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(estimate.requests, "judge request")} for ${work}`,
        lead: [
            [`${estimate.stage} · ${estimate.tiers.join(" + ")} · nothing was sent, and there is no verdict`],
        ],
        sections: judges.length === 0 ? [] : [{ blocks: [table] }, { blocks: (0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .bullets */ .e5)(caveats) }],
    }, style);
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
