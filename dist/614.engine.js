export const id = 614;
export const ids = [614,806];
export const modules = {

/***/ 53614:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   renderCalibration: () => (/* binding */ renderCalibration)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(52596);
/* harmony import */ var _terminal_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(23806);
/* harmony import */ var _wording_figures_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(49724);




const BAR = 18;
const FEWEST_TO_DRAW = 20;
const UNCAUGHT_SHOWN = 5;
const WORDS = {
    accept: { kind: "bad", verb: "pass", none: "L2 passes nothing by itself" },
    reject: { kind: "good", verb: "are rejected", none: "L2 rejects only by a veto" },
};
function share(value) {
    return value === null ? "–" : (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(value);
}
function threshold(value) {
    return value === null ? "none" : String(value);
}
function sideLine(name, side) {
    const { kind, verb, none } = WORDS[name];
    if (side.state === "found") {
        const [seen, bound] = [side.error, side.error_upper].map((rate) => (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(rate * 100, 1));
        return [`${name} ${side.threshold}: ${seen}% of ${kind} traces ${verb} (at most ${bound}%).`];
    }
    const labels = side.more_labels === null ? "" : ` (about ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(side.more_labels, "more label")})`;
    const more = side.more_cases === null ? undefined : `${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(side.more_cases, `more ${kind} case`)}${labels}`;
    const hope = more ? `It could take ${more} to find one.` : "More labels are unlikely to change that.";
    const tooFew = `The evidence is worth ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(side.cases, `${kind} case`)}; a target of ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(side.target)} takes at least ${more}.`;
    const cause = side.state === "too_few" ? tooFew : hope;
    return [`${name}: none, so ${none}. ${cause}`];
}
function evidenceLine({ evidence }) {
    const { traces, cases, good, bad, inputs, weighted } = evidence;
    if (traces === 0)
        return ["No input gave a verified trace with a confidence."];
    const sampled = weighted ? " Some were sampled, so the tables below are estimates." : "";
    const size = `${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(traces, "verified trace")} of ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(cases, "case")}`;
    return [`From ${size} (${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(good)} good, ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(bad)} bad) in ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .list */ .p_)(inputs, 3)}.${sampled}`];
}
function effects(first, rows) {
    return {
        kind: "table",
        head: [first, "accept", "reject", "bad passed", "good passed", "good rejected", "deferred"],
        align: "lrrrrrr",
        rows: rows.map(([name, effect]) => [
            name,
            ...[effect.accept, effect.reject].map(threshold),
            ...[effect.passed_among_bad, effect.passed_among_good, effect.rejected_among_good, effect.deferred].map(share),
        ]),
    };
}
function changeSection({ change }) {
    if (!change.old)
        return [];
    const rows = [
        [`old (${change.old.from})`, change.old],
        ["new", change.new],
    ];
    return [{ title: "The change, on these traces", blocks: [effects("thresholds", rows)] }];
}
function confusionSection({ confusion, change, band, evidence: { critical } }) {
    const rows = Object.entries(confusion).map(([name, { good, bad }]) => [name, (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(good), (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(bad)]);
    const among = change.new.bad_among_passed;
    const notes = [
        among !== null &&
            `Of the traces that pass, ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(among)} are bad. That share grows if the agent gets worse.`,
        band > 0 && `Traces within ${band} of a threshold are deferred.`,
        critical.good + critical.bad > 0 &&
            `Critical signals rejected another ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(critical.good)} good and ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(critical.bad)} bad.`,
    ].filter((note) => note !== false);
    const table = { kind: "table", head: ["decision", "good", "bad"], align: "lrr", rows };
    return {
        title: "Decisions against truth",
        blocks: [table, ...(notes.length > 0 ? [(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(notes.join(" "))] : [])],
    };
}
function histogramSection({ histogram, accept, reject }, { width }) {
    const room = Math.max(1, Math.min(BAR, Math.floor((width - 48) / 2)));
    const most = Math.max(...histogram.flatMap(({ good, bad }) => [good, bad]));
    const bar = (traces) => "█".repeat(Math.ceil((room * traces) / most));
    const rows = histogram.toReversed().map(({ from, to, good, bad }) => {
        const holds = (value) => value !== null && value >= from && (value < to || to === 1);
        const marks = [holds(accept) && "accept", holds(reject) && "reject"].filter(Boolean).join(", ");
        return [
            `${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(from, 1)} to ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(to, 1)}`,
            (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(good),
            { tone: "good", text: bar(good) },
            (0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(bad),
            { tone: "bad", text: bar(bad) },
            marks && `← ${marks}`,
        ];
    });
    const head = ["confidence", "good", "", "bad", "", ""];
    return {
        title: "Confidence of good and bad traces",
        blocks: [{ kind: "table", head, align: "lrlrll", rows }],
    };
}
function tradeSection({ trade, fit }) {
    if (trade.every(({ accept }) => accept === null))
        return [];
    const name = (target) => `${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .percent */ .KN)(target)}${target === fit.accept.target ? " (yours)" : ""}`;
    const table = effects("--false-pass", trade.map((row) => [name(row.false_pass), row]));
    return [{ title: "False passes against cost: what is deferred goes to L3", blocks: [table] }];
}
function adviceSection({ overlap, uncaught }) {
    if (!overlap)
        return [];
    const advice = "Good and bad traces score too much alike for thresholds to do much. Add a signal that sees what the judge misses: an L1 check, an expectation, or a dimension of the rubric.";
    const lines = uncaught.traces
        .slice(0, UNCAUGHT_SHOWN)
        .map(({ case_id, trial, confidence, detail }) => [
        { verbatim: case_id },
        `${trial === undefined ? "" : `, trial ${trial}`}: confidence ${(0,_wording_figures_js__WEBPACK_IMPORTED_MODULE_2__/* .fixed */ .Zu)(confidence, 2)}${detail ? `. ${detail}` : ""}`,
    ]);
    const start = lines.length > 0 ? ` No signal caught ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(uncaught.count, "failure")}. Start with:` : "";
    return [{ title: "Add a signal", blocks: [(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(advice + start), ...(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .bullets */ .e5)(lines)] }];
}
function savedLine({ saved }) {
    return saved.state === "written"
        ? [`Wrote ${saved.file}. Review the change and commit it: \`tiergate run\` uses its thresholds.`]
        : [`Did not write ${saved.file}. ${saved.why}`];
}
function renderCalibration(result, style) {
    const { fit, evidence, warnings } = result;
    const lines = evidence.traces > 0 ? [sideLine("accept", fit.accept), sideLine("reject", fit.reject)] : [];
    const alerts = warnings.map((warning) => ({ kind: "warning", line: [warning] }));
    const details = () => [
        ...changeSection(result),
        ...(result.accept === null && result.reject === null ? [] : [confusionSection(result)]),
        ...(evidence.traces < FEWEST_TO_DRAW ? [] : [histogramSection(result, style)]),
        ...tradeSection(result),
        ...adviceSection(result),
    ];
    const sections = [{ blocks: [...(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .bullets */ .e5)(lines), ...alerts] }, ...(evidence.traces > 0 ? details() : [])];
    const tone = fit.accept.state === "found" ? "good" : "warn";
    return (0,_terminal_js__WEBPACK_IMPORTED_MODULE_1__.renderOutline)({
        tone,
        headline: result.message,
        lead: [evidenceLine(result)],
        sections: [...sections, { blocks: [(0,_outline_js__WEBPACK_IMPORTED_MODULE_3__/* .paragraph */ .FY)(...savedLine(result))] }],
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
