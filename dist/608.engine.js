export const id = 608;
export const ids = [608];
export const modules = {

/***/ 54231:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   w: () => (/* binding */ renderComment)
/* harmony export */ });
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(83147);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _markdown_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(54285);
/* harmony import */ var _wording_outlines_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5610);




/** GitHub refuses a comment of over 65,536 characters. */
const MAX_BYTES = 60_000;
/** How many cases a list describes, tried in turn until the comment fits. */
const CASES_SHOWN = [10, 5, 2, 1, 0];
const ICONS = { good: "✅", bad: "❌", warn: "⚠️", quiet: "" };
const REPORT_ONLY = "> [!NOTE]\n> Report only: this verdict does not fail the check.";
function opening({ tone, headline, lead }, marker) {
    // Two spaces end a line in a job summary too, where a bare line break does not.
    const lines = [`**${ICONS[tone]} ${(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .inertProse */ .CH)(headline)}**`, ...(0,_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .markdownLines */ .zQ)(lead)].join("  \n");
    return marker === undefined ? lines : `${marker}\n${lines}`;
}
function whole(outline, { marker, runUrl, reportOnly }) {
    const link = runUrl?.replace(/[\s<>]/g, encodeURIComponent);
    const parts = [
        opening(outline, marker),
        ...(reportOnly ? [REPORT_ONLY] : []),
        ...outline.sections.map(_markdown_js__WEBPACK_IMPORTED_MODULE_1__/* .markdownSection */ .dT),
        ...(link ? [`<sub>Tiergate · [the run, with its log and reports](<${link}>)</sub>`] : []),
    ];
    return `${parts.join("\n\n")}\n`;
}
/** The pull request comment and job summary. However small `maxBytes` is, the marker and verdict stay. */
function renderComment(record, options = {}) {
    const fits = (comment) => Buffer.byteLength(comment) <= (options.maxBytes ?? MAX_BYTES);
    for (const most of CASES_SHOWN) {
        const comment = whole((0,_wording_outlines_js__WEBPACK_IMPORTED_MODULE_2__/* .runOutline */ .cF)(record, most), options);
        if (fits(comment))
            return comment;
    }
    const outline = (0,_wording_outlines_js__WEBPACK_IMPORTED_MODULE_2__/* .runOutline */ .cF)(record, 0);
    const rest = [`${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(record.result.counts.reject, "trace")} rejected. The rest is in \`report.html\`.`];
    const brief = whole({ ...outline, lead: [...outline.lead, rest], sections: [] }, options);
    if (fits(brief))
        return brief;
    return `${opening({ ...outline, headline: (0,_text_cut_js__WEBPACK_IMPORTED_MODULE_3__/* .cut */ .Jj)(outline.headline, 100), lead: [rest] }, options.marker)}\n`;
}


/***/ }),

/***/ 54285:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   CH: () => (/* binding */ inertProse),
/* harmony export */   dT: () => (/* binding */ markdownSection),
/* harmony export */   zQ: () => (/* binding */ markdownLines)
/* harmony export */ });
/* unused harmony export inertCode */
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83147);
/* harmony import */ var _text_inert_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(68983);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(52596);



const LONGEST_PROSE = 1000;
const LONGEST_VERBATIM = 300;
const LONGEST_COMMAND = 2000;
const MARKS = { bad: "🔻 ", warn: "🔸 ", good: "🟢 ", quiet: "" };
/**
 * Words that GitHub does nothing with. This allows rather than forbids, because what it links keeps growing:
 * mentions, `#12`, `GH-12`, commit hashes, bare hosts, `:emoji:`, and each repository's own autolinks.
 */
const HARMLESS = new RegExp(`^(?:${[
    String.raw `(?![0-9a-f]{7,}$)[\p{L}\p{M}\p{N}]+(?:['’，。、-]\p{L}[\p{L}\p{M}]*)*`,
    String.raw `[+−$-]?\d{1,6}(?:[,.:/-]\d{1,6})*%?`,
    String.raw `pass\^[\dk]+|e\.g|i\.e`,
    "[+×·→–=]?",
].join("|")})$`, "iu");
/** A word, between the punctuation that may stand around it. */
const WORD = /^([("'“]{0,3})(.*?)([)"'”.,;:?!…。]{0,4})$/su;
/** Also harmless in the raw body, where our marker is looked for, and in a log that prints it. */
function defused(text) {
    return (0,_text_inert_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutCommands */ .Df)(text).replaceAll("<!--", "<! --");
}
function backticksFor(text, least) {
    const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
    return "`".repeat(Math.max(least, longest + 1));
}
/** Text as a code span. It is cut first, because cutting afterwards could take the closing fence. */
function inertCode(text) {
    const content = defused((0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)((0,_text_inert_js__WEBPACK_IMPORTED_MODULE_0__/* .oneLine */ .TN)((0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)(text, LONGEST_VERBATIM * 4)), LONGEST_VERBATIM)) || " ";
    const fence = backticksFor(content, 1);
    const room = fence.length > 1 ? " " : "";
    return fence + room + content + room + fence;
}
function inertWord(word) {
    const [, before = "", core = "", after = ""] = WORD.exec(word) ?? [];
    if (word === "<" || (HARMLESS.test(core) && !word.includes("::")))
        return [word];
    if (core === "")
        return [{ verbatim: word }];
    // A code span sets a name apart as its quotation marks did.
    const quoted = before.endsWith('"') && after.startsWith('"');
    return [quoted ? before.slice(0, -1) : before, { verbatim: core }, quoted ? after.slice(1) : after];
}
/** Prose and code, with code spans that touch made into one: their fences would run together. */
function fenced(spans) {
    let done = "";
    let code;
    for (const span of spans) {
        if (typeof span !== "string")
            code = (code ?? "") + ("verbatim" in span ? span.verbatim : span.text);
        else if (span !== "") {
            done += (code === undefined ? "" : inertCode(code)) + span;
            code = undefined;
        }
    }
    return done + (code === undefined ? "" : inertCode(code));
}
function wordsOf(prose) {
    return (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .spansOf */ .Ly)((0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)(prose, LONGEST_PROSE)).flatMap((span) => typeof span === "string"
        ? span.split(/(\s+)/).flatMap((word, at) => (at % 2 === 1 ? [" "] : inertWord(word)))
        : [span]);
}
function inertLine(line) {
    const spans = line.flatMap((span) => {
        if (typeof span === "string")
            return wordsOf(span);
        return "verbatim" in span ? [span] : [MARKS[span.tone], ...wordsOf(span.text)];
    });
    const text = fenced(spans).trim() || inertCode("");
    // At the start of a line, "1." and "+" would open a list, and "=" or an empty item would make a heading.
    return text.replace(/^(\d+(?=[.)](?: |$))|(?=[+=](?: |$)))/, "$1\\");
}
/** A sentence that may hold users' text, with every word that could act on GitHub in a code span. */
function inertProse(text) {
    return inertLine([text]);
}
/** A table is split at its pipes before code spans are read, and parsers differ on a backslash before one. */
function cell(span) {
    return inertLine([span]).replace(/(\\?)\|/g, (_, slash) => (slash ? "\\ \\|" : "\\|"));
}
function table({ head, align, rows }) {
    const rule = [...align].map((side) => (side === "r" ? "--:" : "---"));
    return [head, rule, ...rows.map((row) => row.map(cell))]
        .map((cells) => `| ${cells.join(" | ")} |`)
        .join("\n");
}
function block(content) {
    switch (content.kind) {
        case "table":
            return table(content);
        case "paragraph":
            return inertLine(content.line);
        case "warning":
            return `> [!WARNING]\n> ${inertLine(content.line)}`;
        case "list":
            return content.items
                .flatMap(({ line, details }) => [
                `- ${inertLine(line)}`,
                ...details.map((more) => `  - ${inertLine(more)}`),
            ])
                .join("\n");
        case "command": {
            const command = defused((0,_text_inert_js__WEBPACK_IMPORTED_MODULE_0__/* .oneLine */ .TN)((0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)(content.text, LONGEST_COMMAND)));
            const fence = backticksFor(command, 3);
            return `${fence}sh\n${command}\n${fence}`;
        }
    }
}
function markdownLines(lines) {
    return lines.map(inertLine);
}
function markdownSection({ title, folded, blocks }) {
    const body = blocks.map(block).join("\n\n");
    if (title === undefined)
        return body;
    return folded
        ? `<details><summary>${title}</summary>\n\n${body}\n\n</details>`
        : `#### ${title}\n\n${body}`;
}


/***/ }),

/***/ 79608:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  writeReports: () => (/* binding */ writeReports)
});

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/io/read.ts
var read = __webpack_require__(99322);
// EXTERNAL MODULE: ./src/io/write.ts
var write = __webpack_require__(75419);
// EXTERNAL MODULE: ./src/package-root.ts
var package_root = __webpack_require__(54956);
// EXTERNAL MODULE: ./src/report/comment.ts
var comment = __webpack_require__(54231);
// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(77598);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
// EXTERNAL MODULE: ./src/report/outline.ts
var outline = __webpack_require__(52596);
;// CONCATENATED MODULE: ./src/report/html/markup.ts
const ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "'": "&#39;",
};
/** What XML 1.0 forbids even as an entity, lone surrogates among it, and the marks that reorder text. */
const UNSAFE = /[&<>"'\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069\p{Cs}]|[^\P{Cc}\t\n\r]/gu;
/** Text that stays text in HTML or XML, between tags or in a quoted attribute. */
function escapeMarkup(text) {
    return text.replace(UNSAFE, (found) => ENTITIES[found] ?? "\uFFFD");
}
/** Markup that is safe as it stands. Make it with `html`, and construct it only from the package's own files. */
class Markup {
    source;
    constructor(source) {
        this.source = source;
    }
}
function sourceOf(content) {
    if (content instanceof Markup)
        return content.source;
    if (typeof content === "string")
        return escapeMarkup(content);
    if (typeof content === "number")
        return String(content);
    return content ? content.map(sourceOf).join("") : "";
}
/** A template whose every value is escaped, unless it is `Markup` itself. Attributes must be quoted. */
function html(parts, ...values) {
    return new Markup(parts.reduce((source, part, at) => source + sourceOf(values[at - 1]) + part));
}

;// CONCATENATED MODULE: ./src/report/html/blocks.ts



const LONGEST_SPAN = 1000;
const LONGEST_COMMAND = 10_000;
/** Each tone has a shape too, so that nothing rests on colour. */
const GLYPHS = { good: "✓", bad: "✕", warn: "!", quiet: "" };
function glyph(tone) {
    return tone !== "quiet" && html `<span class="glyph" aria-hidden="true">${GLYPHS[tone]}</span>`;
}
function toned(tone, text) {
    return html `<span class="tone ${tone}">${glyph(tone)}${(0,cut/* cut */.Jj)(text, LONGEST_SPAN)}</span>`;
}
function spanHtml(span) {
    if (typeof span === "string")
        return span;
    return "verbatim" in span
        ? html `<code>${(0,cut/* cut */.Jj)(span.verbatim, LONGEST_SPAN)}</code>`
        : toned(span.tone, span.text);
}
function lineHtml(line) {
    return line
        .flatMap((span) => (typeof span === "string" ? (0,outline/* spansOf */.Ly)((0,cut/* cut */.Jj)(span, LONGEST_SPAN)) : [span]))
        .map(spanHtml);
}
/** A wide table scrolls inside this, and takes the focus so that a keyboard can scroll it. */
function scrolling(label, table) {
    return html `<div class="scroll" role="group" aria-label="${label}" tabindex="0">${table}</div>`;
}
/** `chart` is a last column, with a drawing for each row. */
function tableHtml({ head, align, rows }, chart) {
    const heads = head.map((text, at) => html `<th scope="col" class="${align[at]}">${text}</th>`);
    const body = rows.map(([name = "", ...cells], row) => {
        const data = cells.map((span, at) => html `<td class="${align[at + 1]}" data-head="${head[at + 1]}">${lineHtml([span])}</td>`);
        const drawing = chart && html `<td class="drawing">${chart.rows[row]}</td>`;
        return html `<tr><th scope="row">${lineHtml([name])}</th>${data}${drawing}</tr>`;
    });
    const chartHead = chart && html `<th scope="col" class="drawing">${chart.head}</th>`;
    return html `<table class="figures"><thead><tr>${heads}${chartHead}</tr></thead><tbody>${body}</tbody></table>`;
}
function blockHtml(block) {
    switch (block.kind) {
        case "table":
            return tableHtml(block);
        case "paragraph":
            return html `<p>${lineHtml(block.line)}</p>`;
        case "warning":
            return html `<p class="warning"><strong>Warning:</strong> ${lineHtml(block.line)}</p>`;
        case "command":
            return html `<pre class="command">${(0,cut/* cut */.Jj)(block.text, LONGEST_COMMAND)}</pre>`;
        case "list":
            return html `<ul>${block.items.map(({ line, details }) => html `<li>${lineHtml(line)}${details.map((more) => html `<p>${lineHtml(more)}</p>`)}</li>`)}</ul>`;
    }
}
function sectionHtml({ title, folded, blocks }) {
    if (blocks.length === 0)
        return null;
    const body = blocks.map(blockHtml);
    if (folded)
        return html `<details><summary>${title}</summary>${body}</details>`;
    return [title !== undefined && html `<h2>${title}</h2>`, body];
}
function card(title, content) {
    return html `<div class="card"><h3>${title}</h3>${content}</div>`;
}
function aside(text) {
    return html `<p class="aside">${lineHtml([text])}</p>`;
}

// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: ./src/report/wording/cases.ts
var cases = __webpack_require__(16104);
// EXTERNAL MODULE: ./src/report/wording/figures.ts
var figures = __webpack_require__(49724);
// EXTERNAL MODULE: ./src/report/wording/findings.ts
var findings = __webpack_require__(27583);
// EXTERNAL MODULE: ./src/report/wording/verdict.ts
var wording_verdict = __webpack_require__(55116);
;// CONCATENATED MODULE: ./src/report/html/case-rows.ts

/** In the order in which the page lists cases, and so the reverse of that in which it leaves them out. */
const STATUS_TONES = {
    broken: "bad",
    "not evaluated": "warn",
    rejected: "bad",
    flaky: "warn",
    failing: "warn",
    fixed: "good",
    changed: "quiet",
    new: "quiet",
    quarantined: "quiet",
    removed: "quiet",
    "not rejected": "quiet",
    passed: "good",
};
function isFailed({ decision }) {
    return decision === "reject" || decision === "error";
}
function statusOf(change, traces, compared) {
    if (change?.kind !== "broken" && traces.some(({ decision }) => decision === "error"))
        return "not evaluated";
    if (change && (compared || change.kind !== "new"))
        return change.kind;
    if (traces.some(isFailed))
        return "rejected";
    return traces.every(({ decision }) => decision === "pass") ? "passed" : "not rejected";
}
/** Every case of the run and of the baseline: those that the verdict rests on first, then by status. */
function caseRows({ result, decisions }) {
    const changes = new Map(result.changes.map((change) => [change.id, change]));
    const traces = new Map([...changes.keys()].map((id) => [id, []]));
    for (const trace of decisions) {
        const trials = traces.get(trace.case_id);
        if (trials)
            trials.push(trace);
        else
            traces.set(trace.case_id, [trace]);
    }
    const compared = result.metrics.some(({ comparison }) => comparison);
    const byStatus = new Map(Object.keys(STATUS_TONES).map((status) => [status, []]));
    for (const [id, trials] of traces) {
        const change = changes.get(id);
        const status = statusOf(change, trials, compared);
        byStatus
            .get(status)
            ?.push({ id, scenario: change?.scenario ?? trials[0]?.scenario, status, change, traces: trials });
    }
    const blamed = (0,cases/* blamedCases */.fd)(result);
    const rows = [...byStatus.values()].flat();
    return [...rows.filter(({ id }) => blamed.has(id)), ...rows.filter(({ id }) => !blamed.has(id))];
}

// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/traces/trace.ts
var traces_trace = __webpack_require__(11531);
;// CONCATENATED MODULE: ./src/report/html/quotes.ts
/** Where a judge skips ahead: at an ellipsis, or from one message to the next. */
const SKIP = /\.{3}|…|\n/;
/** A shorter piece of a quote would be found all over a trace. */
const SHORTEST_PIECE = 8;
/** A text without what a judge changes in quoting (case, spacing, punctuation), and where each unit came from. */
function skeleton(text) {
    const found = { letters: "", starts: [], ends: [] };
    for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
        const folded = character.normalize("NFKD").toLowerCase();
        found.letters += folded;
        for (let unit = 0; unit < folded.length; unit++) {
            found.starts.push(index);
            found.ends.push(index + character.length);
        }
    }
    return found;
}
function find(text, quote, label) {
    const exact = text.indexOf(quote);
    if (exact >= 0)
        return [{ start: exact, end: exact + quote.length, label }];
    // The skeleton is costly, so it is made only of a text that holds the quote's longest word.
    const words = quote.toLowerCase().match(/[a-z]+/g) ?? [];
    if (!text.toLowerCase().includes(words.sort((a, b) => b.length - a.length)[0] ?? ""))
        return [];
    const { letters, starts, ends } = skeleton(text);
    const wanted = skeleton(quote).letters;
    const at = wanted === "" ? -1 : letters.indexOf(wanted);
    return at < 0 ? [] : [{ start: starts[at] ?? 0, end: ends[at + wanted.length - 1] ?? 0, label }];
}
function findWholeOrPieces(text, { text: quote, label }) {
    if (quote.trim() === "")
        return [];
    const whole = find(text, quote, label);
    const pieces = quote.replaceAll("\\n", "\n").split(SKIP);
    if (whole.length > 0 || pieces.length === 1)
        return whole;
    return pieces
        .map((piece) => piece.trim())
        .flatMap((piece) => (piece.length < SHORTEST_PIECE ? [] : find(text, piece, label)));
}
/** In order, with ranges that overlap made into one that has both labels. */
function merged(ranges) {
    const done = [];
    for (const range of ranges.sort((a, b) => a.start - b.start)) {
        const last = done.at(-1);
        if (!last || range.start >= last.end)
            done.push({ ...range });
        else
            Object.assign(last, { end: Math.max(last.end, range.end), label: `${last.label}, ${range.label}` });
    }
    return done;
}
/** Where quotes stand in a text: in order, and never overlapping. */
function locate(text, quotes) {
    return merged(quotes.flatMap((quote) => findWholeOrPieces(text, quote)));
}

;// CONCATENATED MODULE: ./src/report/html/transcript.ts




const UNLIMITED = { steps: Number.POSITIVE_INFINITY, characters: Number.POSITIVE_INFINITY };
const FOLDED_FROM = 300;
const PREVIEW = 110;
const LONGEST_NAME = 200;
const ROLES = { system: "System", user: "User", assistant: "Agent", tool: "Tool" };
/** Text between quotes loses its middle, so that a quote keeps what stands on either side of it. */
function shortened(text, most) {
    if (text.length <= most)
        return text;
    const gap = html `<span class="gap">${(0,phrases/* count */.U9)(text.length - most, "character")} left out</span>`;
    return [(0,cut/* head */.d5)(text, Math.ceil(most / 2)), gap, (0,cut/* tail */.RT)(text, Math.floor(most / 2))];
}
function marked(text, ranges, most) {
    const parts = ranges.map(({ start, end, label }, at) => [
        shortened(text.slice(ranges[at - 1]?.end ?? 0, start), most),
        html `<mark>${shortened(text.slice(start, end), most)}</mark><span class="cited">${label}</span>`,
    ]);
    return [parts, shortened(text.slice(ranges.at(-1)?.end ?? 0), most)];
}
/** A text with each of the quotes that it holds highlighted in place. */
function highlight(text, quotes, most = UNLIMITED.characters) {
    return marked(text, locate(text, quotes), most);
}
/** Long text that is seldom read is folded, unless it holds a quote. */
function foldable(text, quotes, most) {
    const ranges = locate(text, quotes);
    const body = html `<div class="text">${marked(text, ranges, most)}</div>`;
    if (text.length < FOLDED_FROM)
        return body;
    return html `<details class="long"${ranges.length > 0 && " open"}><summary>${(0,cut/* cut */.Jj)(text, PREVIEW)}</summary>${body}</details>`;
}
function asText(value) {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
/** For display only. What L1 counts as a tool error is configured, and its signal says so. */
function looksFailed({ result }) {
    return result !== undefined && (result.is_error || result.text.startsWith("Error"));
}
function callHtml(call, quotes, most) {
    const { name, args, args_error, result } = call;
    const line = highlight(`${name}(${asText(args)})`, quotes, most);
    const unparsed = args_error !== undefined && html `<p class="fault">Unreadable arguments: ${(0,cut/* cut */.Jj)(args_error, most)}</p>`;
    const answer = result ? foldable(result.text || "(empty)", quotes, most) : "(no result)";
    const label = looksFailed(call) ? html `<span class="fault">Error</span>` : html `<span>Result</span>`;
    return html `<div class="call"><div class="text">${line}</div>${unparsed}<div class="result">${label}${answer}</div></div>`;
}
function stepHtml({ role, text, calls, agent }, quotes, limits) {
    const spoken = role === "user" || role === "assistant";
    const words = spoken
        ? html `<div class="text">${highlight(text, quotes, limits.characters)}</div>`
        : foldable(text, quotes, limits.characters);
    const made = calls.slice(0, limits.steps).map((call) => callHtml(call, quotes, limits.characters));
    const more = calls.length > made.length &&
        html `<span class="gap">${(0,phrases/* count */.U9)(calls.length - made.length, "call")} left out</span>`;
    const who = agent === undefined ? ROLES[role] : (0,cut/* cut */.Jj)(agent, LONGEST_NAME);
    return html `<li class="step ${role}"><div class="who">${who}</div><div class="said">${text !== "" && words}${made}${more}</div></li>`;
}
/** A conversation with its calls and their results. Styled by `assets/report-transcript.css`. */
function transcriptHtml(steps, quotes, limits = UNLIMITED) {
    const draw = (some) => some.map((step) => stepHtml(step, quotes, limits));
    if (steps.length <= limits.steps)
        return html `<ol class="transcript">${draw(steps)}</ol>`;
    const half = Math.floor(limits.steps / 2);
    const gap = html `<li><span class="gap">${(0,phrases/* count */.U9)(steps.length - 2 * half, "step")} left out</span></li>`;
    return html `<ol class="transcript">${draw(steps.slice(0, half))}${gap}${draw(steps.slice(-half))}</ol>`;
}

;// CONCATENATED MODULE: ./src/report/html/calls.ts





const MOST_CALLS = 30;
const MOST_VALUES = 30;
const LONGEST_VALUE = 160;
const LONGEST_BRIEF = 60;
function leaves(value, path = "") {
    const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
    const pathTo = (key) => Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
    if (entries.length > 0)
        return entries.flatMap(([key, inner]) => leaves(inner, pathTo(key)));
    return path === "" && typeof value !== "string" ? [] : [[path, JSON.stringify(value)]];
}
/** For each tool, the values that each argument took in any of its calls. */
function valuesByTool(calls) {
    const tools = new Map();
    for (const { name, args } of calls) {
        const paths = tools.get(name) ?? new Map();
        tools.set(name, paths);
        for (const [path, json] of leaves(args))
            paths.set(path, (paths.get(path) ?? new Set()).add(json));
    }
    return tools;
}
function tagHtml(tag) {
    return tag && html `<span class="cited">${tag}</span>`;
}
function callItem({ name, args }, tag, differs) {
    const all = leaves(args);
    const values = all.slice(0, MOST_VALUES).map((leaf) => {
        const text = (0,cut/* cut */.Jj)(leaf[0] ? leaf.join(": ") : leaf[1], LONGEST_VALUE);
        return html `<div>${differs(leaf) ? html `<mark>${text}</mark>` : text}</div>`;
    });
    const more = all.length > values.length &&
        html `<span class="gap">${(0,phrases/* count */.U9)(all.length - values.length, "value")} left out</span>`;
    return html `<li><strong>${(0,cut/* cut */.Jj)(name, LONGEST_VALUE)}</strong>${tagHtml(tag)}${values}${more}</li>`;
}
/** A call with nothing to be held against takes one line. The transcript has it whole. */
function briefItem({ name, args }, tag) {
    const values = leaves(args)
        .slice(0, MOST_VALUES)
        .map(([, json]) => json);
    return html `<li>${(0,cut/* cut */.Jj)(name, LONGEST_VALUE)}${tagHtml(tag)} <span class="tone quiet">${(0,cut/* cut */.Jj)(values.join(", "), LONGEST_BRIEF)}</span></li>`;
}
function column(title, calls, draw, none) {
    const more = calls.length > MOST_CALLS && aside(`${(0,phrases/* count */.U9)(calls.length - MOST_CALLS, "call")} left out.`);
    const items = calls.length > 0 ? html `<ol>${calls.slice(0, MOST_CALLS).map(draw)}</ol>` : aside(none);
    return html `<div><h4>${title}</h4>${items}${more}</div>`;
}
/**
 * The two lists side by side, with values that the other side lacks marked. This is a reading aid that pairs
 * nothing: the signal's detail is what L1 found, under the config's matching rules.
 */
function callsSideBySide(expected, made) {
    const [wanted, given] = [valuesByTool(expected), valuesByTool(made.filter((call) => !looksFailed(call)))];
    const expectedItem = (call) => {
        const paths = given.get(call.name);
        const differs = ([path, json]) => paths !== undefined && !paths.get(path)?.has(json);
        const tried = made.some(({ name }) => name === call.name);
        return callItem(call, paths ? "" : tried ? "never succeeded" : "never called", differs);
    };
    const madeItem = (call) => {
        const differs = ([path, json]) => wanted.get(call.name)?.get(path)?.has(json) === false;
        if (looksFailed(call))
            return briefItem(call, "failed");
        return wanted.has(call.name) ? callItem(call, "", differs) : briefItem(call, "");
    };
    return html `<div class="calls">${[
        column("Expected calls", expected, expectedItem, "None: nothing may change."),
        column("Calls made", made, madeItem, "None."),
    ]}</div>`;
}

;// CONCATENATED MODULE: ./src/report/html/trace.ts










const LONGEST_DETAIL = 2000;
const MOST_SIGNALS = 40;
const TRANSCRIPT_LIMITS = { steps: 120, characters: 2000 };
const DECISION_TONES = { pass: "good", reject: "bad", defer: "quiet", error: "warn" };
function brief(text) {
    return (0,cut/* cut */.Jj)(text, LONGEST_DETAIL);
}
function signalItem({ name, tier, passed, critical, detail, judgement, agent }) {
    const facts = [
        tier,
        judgement ? (0,findings/* rating */.O0)(judgement.rating) : passed ? "passed" : "failed",
        judgement?.votes && `votes ${judgement.votes.join(", ")}`,
        critical && !passed && "critical",
        agent,
    ];
    const unfound = judgement?.quote_found === false && html ` <span class="fault">(not in the trace)</span>`;
    const quote = judgement?.quote && html `<blockquote>${brief(judgement.quote)}${unfound}</blockquote>`;
    const tone = passed ? "good" : critical ? "bad" : "warn";
    return html `<li>${toned(tone, (0,figures/* spaced */.ji)(name))} <span class="aside">${brief(facts.filter(Boolean).join(" · "))}</span>${detail && html `<div class="text">${brief(detail)}</div>`}${quote}</li>`;
}
/** Failed signals, then the judge's and L3's. The rules that passed say nothing more than their names. */
function signalList(signals) {
    const isRoutine = ({ passed, tier }) => passed && tier === "L1";
    const telling = signals
        .filter((signal) => !isRoutine(signal))
        .sort((a, b) => Number(a.passed) - Number(b.passed));
    const routine = signals.filter(isRoutine).map(({ name }) => (0,figures/* spaced */.ji)(name));
    return [
        telling.length > 0 && html `<ul class="signals">${telling.slice(0, MOST_SIGNALS).map(signalItem)}</ul>`,
        telling.length > MOST_SIGNALS && aside(`${(0,phrases/* count */.U9)(telling.length - MOST_SIGNALS, "signal")} left out.`),
        routine.length > 0 && html `<p class="aside">Passed at L1: ${brief(routine.join(", "))}.</p>`,
    ];
}
/** Where a dimension failed, only the failed ones: a quote in praise often covers the whole answer. */
function quotesOf({ signals }) {
    const failed = signals.filter(({ passed, judgement }) => judgement && !passed);
    return (failed.length > 0 ? failed : signals).flatMap(({ name, judgement }) => judgement ? [{ text: judgement.quote, label: `${(0,figures/* spaced */.ji)(name)}: ${(0,findings/* rating */.O0)(judgement.rating)}` }] : []);
}
function fact(name, text) {
    return text ? html `<dt>${name}</dt><dd>${brief(text)}</dd>` : null;
}
/** The case, its expected calls against those made, and the conversation. */
function evidenceHtml(trace, { input, expect, place, steps, crash }) {
    const facts = [
        fact("Case", (0,errors/* describePlace */.df)(place)),
        fact("Input", asText(input)),
        fact("Must say", expect.contains?.join(" · ")),
        fact("Reference answer", expect.answer),
        fact("The agent crashed", crash),
    ];
    return html `<dl>${facts}</dl>${expect.calls && callsSideBySide(expect.calls, (0,traces_trace/* callsOf */.p)({ steps }))}<h4>Transcript</h4>${steps.length > 0
        ? transcriptHtml(steps, quotesOf(trace), TRANSCRIPT_LIMITS)
        : aside("The trace has no steps.")}`;
}
/** One trial: its decision and signals, and `evidence` where the page has it. */
function traceHtml(trace, open, evidence) {
    const { trial, round, decision, reason, tiers, confidence, error, signals } = trace;
    const facts = [
        (0,findings/* reasonWords */.IK)(reason),
        tiers.join(" + "),
        confidence !== null && `confidence ${(0,figures/* fixed */.Zu)(confidence, 2)}`,
        round !== "first" && `${round} trial`,
    ];
    const summary = html `<summary>Trial ${trial} ${toned(DECISION_TONES[decision], findings/* DECISION_WORDS */.np[decision])} <span class="aside">${facts.filter(Boolean).join(" · ")}</span></summary>`;
    const fault = error !== undefined && html `<p class="warning">${brief(error)}</p>`;
    return html `<details class="trial"${open && " open"}>${summary}${fault}${signalList(signals)}${evidence}</details>`;
}

;// CONCATENATED MODULE: ./src/report/html/case-list.ts











const MB = 1_000_000;
/** With the rest of the page, whose tables are all capped, these keep the file under 10 MB. */
const PAGE_CAPS = { cases: 1000, trials: 12, caseBytes: 7 * MB, transcriptBytes: 4 * MB };
const case_list_LONGEST_NAME = 200;
const LONGEST_GIST = 240;
const MOST_SHORTCUTS = 12;
/** Hands out transcripts until the first that would pass the cap, so that none is made only to be dropped. */
class Evidence {
    shown = 0;
    room = PAGE_CAPS.transcriptBytes;
    transcripts;
    constructor(transcripts) {
        this.transcripts = new Map(transcripts.map((one) => [`${one.trial} ${one.case_id}`, one]));
    }
    of(trace) {
        const transcript = this.transcripts.get(`${trace.trial} ${trace.case_id}`);
        if (transcript && this.room > 0) {
            const evidence = evidenceHtml(trace, transcript);
            this.room -= Buffer.byteLength(evidence.source);
            if (this.room >= 0) {
                this.shown += 1;
                return evidence;
            }
        }
        return isFailed(trace) && aside("This page had no room for the transcript.");
    }
}
function gist({ change, traces }) {
    const failed = traces.find(isFailed);
    const text = failed
        ? ((0,findings/* findings */.Pg)(failed)[0] ?? []).map((span) => (0,cut/* cut */.Jj)((0,outline/* textOf */.b6)(span), LONGEST_GIST)).join("")
        : change?.note;
    return (0,cut/* cut */.Jj)(text ?? "", LONGEST_GIST);
}
function caseHtml(row, at, evidence) {
    const { id, scenario = "", status, change, traces } = row;
    const trials = [...traces.filter(isFailed), ...traces.filter((trace) => !isFailed(trace))].slice(0, PAGE_CAPS.trials);
    const name = (0,cut/* cut */.Jj)(scenario, case_list_LONGEST_NAME);
    const tally = change ? (0,cases/* tallies */.tG)(change) : (0,phrases/* count */.U9)(traces.length, "trial");
    const summary = html `<summary>${toned(STATUS_TONES[status], status)} <code>${(0,cut/* cut */.Jj)(id, case_list_LONGEST_NAME)}</code> <span class="aside">${name && `${name} · `}${tally}</span> <span class="gist">${gist(row)}</span></summary>`;
    const meaning = change?.kind === status &&
        aside(`This case is ${status}: ${cases/* KIND_MEANINGS */.kb[status]}. ${(0,wording_verdict/* sentence */.em)(change.note ?? "")}`);
    const body = trials.map((trace) => traceHtml(trace, trace === trials[0], evidence.of(trace)));
    const more = traces.length > trials.length && aside(`${(0,phrases/* count */.U9)(traces.length - trials.length, "more trial")} left out.`);
    return html `<details class="case" id="case-${at + 1}" data-kind="${status}" data-scenario="${name}">${summary}<div class="trials">${meaning}${body}${more}</div></details>\n`;
}
function choice(name, label, all, values) {
    const tally = new Map();
    for (const value of values)
        tally.set(value, (tally.get(value) ?? 0) + 1);
    const options = [...tally].map(([value, cases]) => html `<option value="${value}">${value} (${(0,figures/* fixed */.Zu)(cases)})</option>`);
    return html `<select name="${name}" aria-label="${label}"><option value="">${all}</option>${options}</select>`;
}
/** Hidden until the script runs, since it does nothing without it. */
function filters(rows) {
    const scenarios = rows.flatMap(({ scenario }) => (scenario ? [(0,cut/* cut */.Jj)(scenario, case_list_LONGEST_NAME)] : [])).sort();
    return html `<form id="filters" role="search" hidden>
<input type="search" name="search" aria-label="Search the cases" placeholder="Search ids, signals and transcripts ( / )" autocomplete="off">
${choice("kind", "Status", "Any status", rows.map(({ status }) => status))}
${scenarios.length > 0 && choice("scenario", "Scenario", "Any scenario", scenarios)}
<output name="shown" class="aside"></output></form>`;
}
function omissions(cases, transcripts) {
    const sentences = [
        cases.shown < cases.all &&
            `This page lists ${(0,figures/* fixed */.Zu)(cases.shown)} of ${(0,phrases/* count */.U9)(cases.all, "case")}, the most telling first: \`decisions.jsonl\` has them all.`,
        transcripts.shown < transcripts.all &&
            `It holds the transcripts of ${(0,figures/* fixed */.Zu)(transcripts.shown)} of the ${(0,phrases/* count */.U9)(transcripts.all, "trace")} that failed.`,
    ].filter(Boolean);
    return aside([...sentences, "Transcripts are kept only for traces that failed."].join(" "));
}
/** The list is far down the page, so the verdict links to the broken cases in it. */
function shortcuts(rows) {
    const broken = rows.flatMap(({ id, status }, at) => status === "broken" ? [html `<a href="#case-${at + 1}">${(0,cut/* cut */.Jj)(id, case_list_LONGEST_NAME)}</a> `] : []);
    const more = broken.length > MOST_SHORTCUTS && html `<a href="#cases">and more</a>`;
    return (broken.length > 0 &&
        html `<h2>Broken cases</h2><p class="shortcuts">${broken.slice(0, MOST_SHORTCUTS)}${more}</p>`);
}
function caseList(record) {
    const rows = caseRows(record);
    if (rows.length === 0)
        return { list: aside("This run has no cases."), shortcuts: null };
    const evidence = new Evidence(record.transcripts);
    const drawn = [];
    let room = PAGE_CAPS.caseBytes;
    let transcripts = 0;
    for (const row of rows.slice(0, PAGE_CAPS.cases)) {
        const markup = caseHtml(row, drawn.length, evidence);
        room -= Buffer.byteLength(markup.source);
        if (room < 0)
            break;
        drawn.push(markup);
        transcripts = evidence.shown;
    }
    const failed = record.decisions.filter(isFailed).length;
    const listed = rows.slice(0, drawn.length);
    const list = [
        omissions({ shown: listed.length, all: rows.length }, { shown: transcripts, all: failed }),
        filters(listed),
        html `<div class="case-list">${drawn}</div>`,
    ];
    return { list, shortcuts: shortcuts(listed) };
}

// EXTERNAL MODULE: ./src/report/wording/metrics.ts
var wording_metrics = __webpack_require__(432);
;// CONCATENATED MODULE: ./src/report/html/svg.ts

/** The height of a chart's plot in pixels. Its width is in percent, so text keeps its size on any screen. */
const PLOT = 150;
/** A position across a chart, from 0 to 1. */
function across(share) {
    return `${(Math.min(1, Math.max(0, share)) * 100).toFixed(2)}%`;
}
/** A position up a plot, from 0 to 1. */
function up(share) {
    return Math.round((1 - share) * PLOT * 10) / 10;
}
function rule(at, kind, from = 0, to = "100%") {
    return html `<line class="${kind}" x1="${across(at)}" x2="${across(at)}" y1="${from}" y2="${to}"/>`;
}
function axisLabel(at, text, y = PLOT + 18) {
    const anchor = at < 0.03 ? "start" : at > 0.97 ? "end" : "middle";
    return html `<text x="${across(at)}" y="${y}" text-anchor="${anchor}">${text}</text>`;
}
/** A plot with a grid line and a label at each of `ticks`, which are evenly spaced from bottom to top. */
function plot(description, ticks, marks) {
    const grid = ticks.map((text, at) => {
        const y = up(at / (ticks.length - 1));
        return html `<line class="grid" x1="0" x2="100%" y1="${y}" y2="${y}"/><text x="-6" y="${y + 4}" text-anchor="end">${text}</text>`;
    });
    return html `<div class="plot"><svg role="img" aria-label="${description}" height="${PLOT + 24}">${grid}${marks}</svg></div>`;
}
const PATTERNS = html `<svg class="patterns" aria-hidden="true"><defs>
<pattern id="hatched" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="2.5" height="5"/></pattern>
<pattern id="dotted" width="4" height="4" patternUnits="userSpaceOnUse"><circle cx="2" cy="2" r="1.2"/></pattern>
</defs></svg>`;
function legend(entries) {
    const items = entries.map(({ fill, label }) => html `<li><svg width="14" height="14" aria-hidden="true"><rect class="${fill}" width="14" height="14"/></svg>${label}</li>`);
    return html `<ul class="legend">${items}</ul>`;
}
/** A chart's figures, for a reader who cannot see it or wants them exact. */
function asTable(table) {
    return html `<details class="figures-of"><summary>As a table</summary>${table}</details>`;
}

;// CONCATENATED MODULE: ./src/report/html/deltas.ts





const MOST_ROWS = 200;
/** The least half-width of an axis, so that a trifling change does not fill it. */
const LEAST_REACH = { share: 0.1, score: 0.4, amount: 0 };
function extent({ delta, interval }) {
    return Math.max(Math.abs(delta), Math.abs(interval?.low ?? 0), Math.abs(interval?.high ?? 0));
}
/** Shares have one axis and scores another. An amount has a unit of its own, so its axis is its own size. */
function reachOf(metric, comparison, group) {
    if (metric.unit === "amount")
        return Math.max(extent(comparison), Math.abs(comparison.baseline)) || 1;
    const alike = group.flatMap((other) => (other.unit === metric.unit && other.comparison) || []);
    return Math.max(LEAST_REACH[metric.unit], ...alike.map(extent));
}
function whisker(metric, group) {
    const { comparison } = metric;
    if (!comparison)
        return null;
    const reach = reachOf(metric, comparison, group);
    const x = (value) => across(0.5 + (0.47 * value) / reach);
    const { delta, interval, reading } = comparison;
    const range = interval && html `<line class="range" x1="${x(interval.low)}" x2="${x(interval.high)}" y1="11" y2="11"/>`;
    return html `<svg class="${wording_metrics/* READING_TONES */.lc[reading]}" height="22" aria-hidden="true">${rule(0.5, "zero")}${range}<circle class="point" cx="${x(delta)}" cy="11" r="4"/></svg>`;
}
function groupCard(group, result) {
    const { metrics, noun, total } = group;
    const chart = metrics.some(({ comparison }) => comparison)
        ? { head: "lower · 0 · higher", rows: metrics.map((metric) => whisker(metric, metrics)) }
        : undefined;
    const below = [...(0,figures/* leftOut */.ig)(total, metrics.length, noun), ...(noun === "metric" ? (0,wording_metrics/* reliability */.P8)(result) : [])];
    const content = [tableHtml((0,wording_metrics/* metricTable */.Lc)(group, result), chart), below.map(blockHtml)];
    if (noun === "metric" || noun === "scenario" || group.concerns)
        return card(group.title, content);
    return html `<details class="card"><summary><h3>${group.title}</h3></summary>${content}</details>`;
}
/** Every metric, with its change and the interval drawn against zero. */
function deltas(result) {
    const groups = (0,wording_metrics/* metricGroups */.FE)(result, MOST_ROWS);
    if (groups.length === 0)
        return aside("No trace was evaluated, so there are no figures.");
    return groups.map((group) => groupCard(group, result));
}

// EXTERNAL MODULE: ./src/report/wording/run.ts
var run = __webpack_require__(53080);
;// CONCATENATED MODULE: ./src/report/html/funnel.ts







const PARTS = [
    { decision: "pass", fill: "solid" },
    { decision: "reject", fill: "hatched" },
    { decision: "error", fill: "dotted" },
    { decision: "defer", fill: "hollow" },
];
function tierBar(row, widest) {
    const parts = PARTS.filter(({ decision }) => row[decision] > 0);
    const bars = parts.map(({ decision, fill }, at) => {
        const before = parts.slice(0, at).reduce((sum, part) => sum + row[part.decision], 0);
        return html `<rect class="${fill}" x="${across(before / widest)}" width="${across(row[decision] / widest)}" height="18"/>`;
    });
    const words = parts.map(({ decision }) => `${(0,figures/* fixed */.Zu)(row[decision])} ${findings/* DECISION_WORDS */.np[decision]}`).join(", ");
    const bar = parts.length > 0 && html `<svg height="18" aria-hidden="true">${bars}</svg>`;
    return html `<p class="bar"><strong>${run/* TIER_NAMES */.Iu[row.tier]}</strong> ${(0,phrases/* count */.U9)(row.entered, "trace")}${words && `: ${words}`}${bar}</p>`;
}
/** How many traces each tier saw and settled, and what that cost. */
function funnel(result) {
    const widest = Math.max(1, ...result.funnel.map(({ entered }) => entered));
    const counted = Object.values(result.counts).reduce((sum, traces) => sum + traces, 0);
    const used = PARTS.filter(({ decision }) => result.funnel.some((row) => row[decision] > 0));
    return card("Through the tiers", [
        result.funnel.map((row) => tierBar(row, widest)),
        legend(used.map(({ decision, fill }) => ({ fill, label: findings/* DECISION_WORDS */.np[decision] }))),
        counted > 0 && widest > counted && aside("Confirming trials are counted here too."),
        (0,run/* spending */.XD)(result).map(blockHtml),
    ]);
}

;// CONCATENATED MODULE: ./src/report/html/heat.ts





const heat_MOST_ROWS = 40;
const MOST_DIMENSIONS = 16;
const heat_LONGEST_NAME = 80;
/** Ratings under each of these get a deeper shade. A rating passes from 3. */
const SHADES = [4.5, 4, 3.5, 3, 2];
function rowsBy(judged, namesOf) {
    const rows = new Map();
    for (const trace of judged) {
        for (const name of namesOf(trace)) {
            const row = rows.get(name) ?? { name, traces: 0, ratings: new Map() };
            rows.set(name, row);
            row.traces += 1;
            for (const [dimension, rating] of Object.entries(trace.dimensions)) {
                const { sum, traces } = row.ratings.get(dimension) ?? { sum: 0, traces: 0 };
                row.ratings.set(dimension, { sum: sum + rating, traces: traces + 1 });
            }
        }
    }
    return [...rows.values()];
}
function lowestMean({ ratings }) {
    return Math.min(...[...ratings.values()].map(({ sum, traces }) => sum / traces));
}
function cell({ ratings }, dimension) {
    const rated = ratings.get(dimension);
    if (!rated)
        return html `<td>–</td>`;
    const mean = rated.sum / rated.traces;
    return html `<td class="shade-${SHADES.filter((bound) => mean < bound).length}">${(0,figures/* fixed */.Zu)(mean, 1)}</td>`;
}
function heatMap(noun, all) {
    if (all.length === 0)
        return null;
    const dimensions = [...new Set(all.flatMap(({ ratings }) => [...ratings.keys()]))].slice(0, MOST_DIMENSIONS);
    const rows = all.sort((a, b) => lowestMean(a) - lowestMean(b)).slice(0, heat_MOST_ROWS);
    const head = dimensions.map((name) => html `<th scope="col">${(0,cut/* cut */.Jj)((0,figures/* spaced */.ji)(name), heat_LONGEST_NAME)}</th>`);
    const body = rows.map((row) => html `<tr><th scope="row"><code>${(0,cut/* cut */.Jj)(row.name, heat_LONGEST_NAME)}</code></th>${dimensions.map((name) => cell(row, name))}<td class="aside">${(0,figures/* fixed */.Zu)(row.traces)}</td></tr>`);
    const title = `Mean rating by ${noun}`;
    const omitted = all.length > rows.length ? ` ${(0,phrases/* count */.U9)(all.length - rows.length, `higher-rated ${noun}`)} left out.` : "";
    return card(title, [
        scrolling(title, html `<table class="heat"><thead><tr><th scope="col">${noun}</th>${head}<th scope="col">traces</th></tr></thead><tbody>${body}</tbody></table>`),
        aside(`From 1 to 5, lowest first, over the traces that the judge rated.${omitted}`),
    ]);
}
/** Each dimension by scenario, and by the tools that a trace called. Confirming trials are a biased sample. */
function heatMaps(decisions) {
    const judged = decisions.filter(({ round, dimensions }) => round !== "confirming" && Object.keys(dimensions).length > 0);
    return [
        heatMap("scenario", rowsBy(judged, ({ scenario }) => [scenario ?? "no scenario"])),
        heatMap("tool", rowsBy(judged, ({ tools }) => tools ?? [])),
    ];
}

;// CONCATENATED MODULE: ./src/report/html/histogram.ts





const BINS = 20;
/** The thresholds act on the confidence that a trace had before L3, so that is the one drawn. */
function confidenceOf({ early, confidence }) {
    return early ? early.confidence : confidence;
}
/** By what L3 found where it ran, since that shows whether confidence tells good from bad. Else by decision. */
function binned(traces) {
    const verified = traces.some(({ tiers }) => tiers.includes("L3"));
    const series = (fill, label) => ({ fill, label, bins: new Array(BINS).fill(0) });
    const bad = series("hatched", verified ? "found bad" : "rejected");
    const open = series("hollow", verified ? "not verified" : "deferred");
    const good = series("solid", verified ? "found good" : "passed");
    for (const trace of traces) {
        const isGood = verified ? trace.truth?.good : { pass: true, reject: false }[trace.decision];
        const { bins } = isGood === undefined ? open : isGood ? good : bad;
        const bin = Math.min(BINS - 1, Math.floor((confidenceOf(trace) ?? 0) * BINS + 1e-9));
        bins[bin] = (bins[bin] ?? 0) + 1;
    }
    return [bad, open, good].filter(({ bins }) => bins.some(Boolean));
}
function heightAt(series, bin) {
    return series.reduce((sum, { bins }) => sum + (bins[bin] ?? 0), 0);
}
/** The next even, round number, so that the middle tick is whole too. */
function axisTop(tallest) {
    const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(tallest / 2)));
    return Math.ceil(tallest / step) * step;
}
function binName(bin) {
    return `${(0,figures/* fixed */.Zu)(bin / BINS, 2)} to ${(0,figures/* fixed */.Zu)((bin + 1) / BINS, 2)}`;
}
function bars(series, top) {
    return series.map(({ fill, label, bins }, at) => bins.map((traces, bin) => {
        const y = up(heightAt(series.slice(0, at + 1), bin) / top);
        const box = html `x="${across((bin + 0.08) / BINS)}" width="${across(0.84 / BINS)}" y="${y}" height="${((traces / top) * PLOT).toFixed(1)}"`;
        return (traces > 0 &&
            html `<rect class="${fill}" ${box}><title>${binName(bin)}: ${traces} ${label}</title></rect>`);
    }));
}
function thresholdMarks({ accept, reject }) {
    const mark = (name, at, y) => at !== null && [rule(at, "threshold", y + 4, PLOT), axisLabel(at, `${name} ${(0,figures/* fixed */.Zu)(at, 2)}`, y)];
    const crowded = accept !== null && reject !== null && accept - reject < 0.3;
    return [mark("reject", reject, crowded ? -20 : -8), mark("accept", accept, -8)];
}
function histogram({ decisions, result }) {
    const sample = decisions.filter(({ round }) => round !== "confirming");
    const judged = sample.filter(({ tiers }) => tiers.includes("L2"));
    const traces = (judged.length > 0 ? judged : sample).filter((trace) => confidenceOf(trace) !== null);
    const title = `Confidence after ${judged.length > 0 ? "L2" : "L1"}`;
    if (traces.length === 0)
        return card(title, aside("No trace has a confidence."));
    const series = binned(traces);
    const bins = [...Array(BINS).keys()].filter((bin) => heightAt(series, bin) > 0);
    const top = axisTop(Math.max(...bins.map((bin) => heightAt(series, bin))));
    const { thresholds } = result.provenance;
    const axis = [0, 0.25, 0.5, 0.75, 1].map((at) => axisLabel(at, String(at)));
    const rows = bins.map((bin) => [binName(bin), ...series.map((one) => (0,figures/* fixed */.Zu)(one.bins[bin] ?? 0))]);
    const head = ["confidence", ...series.map(({ label }) => label)];
    const unsafe = thresholds.accept === null ? " No threshold is safe to accept at, so L2 passes nothing early." : "";
    return card(title, [
        plot(`${title}, as a histogram`, ["0", (0,figures/* fixed */.Zu)(top / 2), (0,figures/* fixed */.Zu)(top)], [bars(series, top), thresholdMarks(thresholds), axis]),
        legend(series),
        aside(`${(0,phrases/* count */.U9)(traces.length, "trace")}. A failed critical signal rejects a trace at any confidence.${unsafe}`),
        asTable(tableHtml({ kind: "table", head, align: "lrrr", rows })),
    ]);
}

;// CONCATENATED MODULE: ./src/report/html/kappa.ts







const USABLE = 0.6;
const TRUSTED = 0.75;
const kappa_LONGEST_NAME = 80;
/** The judge's agreement with people on each dimension, against the bounds that set its standing. */
function judgeAgainstPeople(result) {
    const standing = result.judge_standing;
    if (standing === null)
        return null;
    const bars = ("dimensions" in standing ? standing.dimensions : []).map(({ name, kappa, items }) => {
        const figure = kappa === null ? "no kappa" : `kappa ${(0,figures/* fixed */.Zu)(kappa, 2)}`;
        const bar = html `<rect class="track" y="3" width="100%" height="12"/><rect class="level" y="3" width="${across(kappa ?? 0)}" height="12"/>`;
        return html `<p class="bar"><strong>${(0,cut/* cut */.Jj)((0,figures/* spaced */.ji)(name), kappa_LONGEST_NAME)}</strong> ${figure} on ${(0,phrases/* count */.U9)(items, "label")}<svg height="18" aria-hidden="true">${bar}${rule(USABLE, "threshold")}${rule(TRUSTED, "threshold")}</svg></p>`;
    });
    return card("The judge against people", [
        (0,run/* judgeStanding */.Ci)(result).map(blockHtml),
        bars,
        bars.length > 0 && aside(`Dashed lines: unusable under ${USABLE}, trusted over ${TRUSTED}.`),
    ]);
}

;// CONCATENATED MODULE: ./src/report/html/trend.ts








const MOST_RUNS = 60;
const LONGEST_VERSION = 40;
const SYMBOLS = { block: "✕", error: "!", inconclusive: "?" };
function day({ time }) {
    return time.slice(0, 10);
}
function version({ agent_version }) {
    return (0,cut/* cut */.Jj)((0,wording_verdict/* shortVersion */.Li)(agent_version ?? "–"), LONGEST_VERSION);
}
/** Scores of different judges are never compared, so no line joins them. */
function trend_link(before, run, x, step) {
    if (!before)
        return null;
    if (before.judge_fingerprint !== run.judge_fingerprint)
        return rule(x - step / 2, "threshold", 0, PLOT);
    if (before.pass_rate === null || run.pass_rate === null)
        return null;
    return html `<line class="series" x1="${across(x - step)}" y1="${up(before.pass_rate)}" x2="${across(x)}" y2="${up(run.pass_rate)}"/>`;
}
function point(run, x) {
    if (run.pass_rate === null)
        return null;
    const y = up(run.pass_rate);
    const title = html `<title>${day(run)}, ${version(run)}: ${(0,figures/* percent */.KN)(run.pass_rate)}, ${run.verdict}</title>`;
    if (run.verdict === "pass")
        return html `<circle class="run" cx="${across(x)}" cy="${y}" r="3.5">${title}</circle>`;
    return html `<text class="symbol ${run.verdict}" x="${across(x)}" y="${y + 5}" text-anchor="middle">${title}${SYMBOLS[run.verdict]}</text>`;
}
function trend_figures(runs, rate) {
    const rows = runs.map((run) => [
        day(run),
        (0,outline/* verbatim */.Bj)(version(run)),
        run.pass_rate === null ? "–" : (0,figures/* percent */.KN)(run.pass_rate),
        run.verdict,
    ]);
    return asTable(tableHtml({ kind: "table", head: ["day", "agent", rate, "verdict"], align: "llrl", rows }));
}
function trend({ trend: history = [], result }) {
    const title = `Share ${result.rate_of}, run by run`;
    const runs = history.slice(-MOST_RUNS);
    const [first, last] = [runs[0], runs.at(-1)];
    if (!first || !last || runs.length < 2) {
        return card(title, aside("No earlier run of this stage is in the history. Keep it between runs to see a trend."));
    }
    const step = 1 / (runs.length - 1);
    const marks = [
        runs.map((run, at) => trend_link(runs[at - 1], run, at * step, step)),
        runs.map((run, at) => point(run, at * step)),
        axisLabel(0, day(first)),
        axisLabel(1, "this run"),
    ];
    const broken = runs.some((run) => run.judge_fingerprint !== first.judge_fingerprint);
    const key = [
        "● passed, ✕ blocked, ? inconclusive, ! error.",
        broken ? " At a dashed line the rubric or the judge changed, so the two sides do not compare." : "",
        history.length > runs.length ? ` ${(0,phrases/* count */.U9)(history.length - runs.length, "earlier run")} left out.` : "",
    ];
    return card(title, [
        plot(`${title}, from ${day(first)} to ${day(last)}`, ["0%", "25%", "50%", "75%", "100%"], marks),
        aside(key.join("")),
        trend_figures(runs, result.rate_of),
    ]);
}

// EXTERNAL MODULE: ./src/report/wording/outlines.ts
var outlines = __webpack_require__(5610);
// EXTERNAL MODULE: ./src/report/wording/risk.ts
var wording_risk = __webpack_require__(42142);
;// CONCATENATED MODULE: ./src/report/html.ts
















/** In `assets/`. Joined in this order, the style files are `PageAssets.css`. */
const STYLE_FILES = [
    "report-theme.css",
    "report-transcript.css",
    "report.css",
    "report-charts.css",
    "report-cases.css",
];
const SCRIPT_FILE = "report.js";
const MOST_SENTENCES = 20;
const LONGEST_TITLE = 120;
/** A browser hashes an element's text after turning CRLF into LF, and a checkout may have done the reverse. */
function allowed(source) {
    return `'sha256-${(0,external_node_crypto_.createHash)("sha256").update(source.replaceAll("\r\n", "\n")).digest("base64")}'`;
}
/** Nothing loads, and only our own style and script apply, even if some text were to escape its escaping. */
function policy({ css, script }) {
    return `default-src 'none'; style-src ${allowed(css)}; script-src ${allowed(script)}; base-uri 'none'; form-action 'none'`;
}
function banner(result, shortcuts) {
    const { tone, headline: verdict, lead, sections } = (0,outlines/* summaryOutline */.d7)(result, MOST_SENTENCES);
    return html `<header class="card verdict ${tone}"><h1>${glyph(tone)} ${lineHtml([verdict])}</h1>
${lead.map((line) => html `<p>${lineHtml(line)}</p>`)}
${sections.map(sectionHtml)}${shortcuts}${sectionHtml((0,wording_verdict/* notes */.Q2)(result.notes, MOST_SENTENCES))}</header>`;
}
function parts(record, cases) {
    const { result } = record;
    const risk = (0,wording_risk/* riskDetail */.L)(result).blocks;
    const charts = [funnel(result), histogram(record), trend(record), judgeAgainstPeople(result)];
    const evidence = [
        html `<div class="pairs">${charts}</div>`,
        risk.length > 0 && card("False-pass risk", risk.map(blockHtml)),
        card("Provenance", (0,run/* provenance */.aH)(result).map(blockHtml)),
    ];
    return [
        { id: "changes", title: "Changes", content: [deltas(result), heatMaps(record.decisions)] },
        { id: "evidence", title: "Evidence", content: evidence },
        { id: "cases", title: "Cases", content: cases },
    ];
}
/** `report.html`: one file that loads nothing, and is whole without its script. */
function renderHtml(record, assets) {
    const { list, shortcuts } = caseList(record);
    const body = parts(record, list);
    return html `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy(assets))}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${(0,cut/* cut */.Jj)((0,wording_verdict/* headline */.Pl)(record.result), LONGEST_TITLE)} · Tiergate</title>
<style>${new Markup(assets.css)}</style>
</head>
<body>
<nav aria-label="Sections"><strong>Tiergate</strong>${body.map(({ id, title }) => html `<a href="#${id}">${title}</a>`)}</nav>
<main>
${PATTERNS}
${banner(record.result, shortcuts)}
${body.map(({ id, title, content }) => html `<section id="${id}"><h2>${title}</h2>\n${content}</section>\n`)}
</main>
<script>${new Markup(assets.script)}</script>
</body>
</html>
`.source;
}

// EXTERNAL MODULE: ./src/text/inert.ts
var inert = __webpack_require__(68983);
;// CONCATENATED MODULE: ./src/report/junit.ts






const LONGEST_MESSAGE = 300;
const LONGEST_BODY = 4000;
function gotWorse({ kind, baseline, candidate }) {
    return kind !== "quarantined" && candidate.kept * baseline.trials < baseline.kept * candidate.trials;
}
/** The rejected traces that a ground for blocking rests on. */
function culprits(ground, rejected, result) {
    const unnamedDrop = ground.code === "significant_drop" && ground.cases.length === 0;
    const cases = new Set(unnamedDrop ? result.changes.filter(gotWorse).map(({ id }) => id) : ground.cases);
    return rejected.filter((trace) => cases.has(trace.case_id) && (ground.code !== "hard_error" || trace.hard_errors.length > 0));
}
function explain(trace) {
    return (0,findings/* findings */.Pg)(trace).map((line) => line.map(outline/* textOf */.b6).join(""));
}
function traceOutcome(trace, ground) {
    if (trace.decision === "pass" || trace.decision === "defer")
        return undefined;
    const why = explain(trace);
    const message = why[0] ?? "";
    if (trace.decision === "error")
        return { element: "error", type: trace.reason, message, body: message };
    if (!ground)
        return { element: "skipped", type: trace.reason, message: `Rejected, not blocking: ${message}` };
    const details = trace.signals.flatMap(({ passed, detail }) => passed || !detail.includes("\n") ? [] : ["", detail]);
    const body = [...why, ...details, "", `Blocked: ${ground.message}`, ground.next].join("\n");
    return { element: "failure", type: ground.code, message, body };
}
function groundOutcome({ verdict, code, message, next }) {
    const element = verdict === "error" ? "error" : "failure";
    return { element, type: code, message: `${wording_verdict/* VERDICT_WORDS */._G[verdict]}: ${message}`, body: next };
}
function outcomeXml({ element, type, message, body = "" }) {
    const text = `message="${escapeMarkup((0,inert/* oneLine */.TN)((0,cut/* cut */.Jj)(message, LONGEST_MESSAGE)))}"`;
    if (element === "skipped")
        return `<skipped ${text}/>`;
    return `<${element} type="${escapeMarkup(type)}" ${text}>${escapeMarkup((0,cut/* cut */.Jj)(body, LONGEST_BODY))}</${element}>`;
}
function addTest(suites, group, name, outcome) {
    const suite = suites.get(group) ?? { tests: [], failure: 0, error: 0, skipped: 0 };
    suites.set(group, suite);
    const start = `    <testcase classname="${escapeMarkup(group)}" name="${escapeMarkup(name)}"`;
    suite.tests.push(outcome ? `${start}>${outcomeXml(outcome)}</testcase>` : `${start}/>`);
    if (outcome)
        suite[outcome.element] += 1;
}
function totals(suites) {
    const sum = (of) => suites.reduce((total, suite) => total + of(suite), 0);
    const failed = `failures="${sum(({ failure }) => failure)}" errors="${sum(({ error }) => error)}"`;
    return `tests="${sum(({ tests }) => tests.length)}" ${failed} skipped="${sum(({ skipped }) => skipped)}"`;
}
/**
 * A test for each trace, in a suite for each scenario. A red run always has a failure or an error: a ground
 * that no trace stands for is a test of its own. A rejection that does not block is `skipped`.
 */
function renderJunit({ result, decisions }) {
    const suites = new Map();
    const rejected = decisions.filter(({ decision }) => decision === "reject");
    const blame = new Map();
    const failing = result.exit_code === 0 ? [] : result.grounds.filter(({ verdict }) => verdict === result.verdict);
    for (const ground of failing) {
        const traces = ground.verdict === "block" ? culprits(ground, rejected, result) : [];
        for (const trace of traces)
            if (!blame.has(trace))
                blame.set(trace, ground);
        if (traces.length === 0)
            addTest(suites, "tiergate", `gate: ${ground.code}`, groundOutcome(ground));
    }
    for (const trace of decisions) {
        const name = `${trace.case_id} (trial ${trace.trial})`;
        addTest(suites, trace.scenario ?? "cases", name, traceOutcome(trace, blame.get(trace)));
    }
    const body = [...suites].map(([name, suite]) => `  <testsuite name="${escapeMarkup(name)}" ${totals([suite])}>\n${suite.tests.join("\n")}\n  </testsuite>\n`);
    const root = `<testsuites name="tiergate ${result.stage}" ${totals([...suites.values()])}>`;
    return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n${body.join("")}</testsuites>\n`;
}

// EXTERNAL MODULE: ./src/store/run-folder.ts
var run_folder = __webpack_require__(39089);
;// CONCATENATED MODULE: ./src/store/reports.ts








/** Renders a record's reports into `dir`, and returns their paths. */
async function writeReports(dir, record) {
    const asset = (name) => (0,read/* readText */.yR)((0,package_root/* packagePath */.C0)("assets", name));
    const css = (await Promise.all(STYLE_FILES.map(asset))).join("");
    const script = await asset(SCRIPT_FILE);
    const reports = [
        [(0,external_node_path_.join)(dir, run_folder/* RUN_FILES */.al.comment), (0,comment/* renderComment */.w)(record)],
        [(0,external_node_path_.join)(dir, run_folder/* RUN_FILES */.al.report), renderHtml(record, { css, script })],
        [(0,external_node_path_.join)(dir, run_folder/* RUN_FILES */.al.junit), renderJunit(record)],
    ];
    await Promise.all(reports.map(([file, text]) => (0,write/* writeWhole */.f8)(file, text)));
    return reports.map(([file]) => file);
}


/***/ })

};
