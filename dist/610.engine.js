export const id = 610;
export const ids = [610];
export const modules = {

/***/ 65863:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   IP: () => (/* binding */ describeP),
/* harmony export */   KN: () => (/* binding */ percent),
/* harmony export */   KT: () => (/* binding */ named),
/* harmony export */   TL: () => (/* binding */ quoted),
/* harmony export */   WR: () => (/* binding */ points),
/* harmony export */   uQ: () => (/* binding */ describeChange),
/* harmony export */   vj: () => (/* binding */ amount),
/* harmony export */   zZ: () => (/* binding */ apart)
/* harmony export */ });
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83147);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);


const LONGEST_NAME = 80;
/** Whole points, with decimals only where rounding would turn a little into nothing, or nearly all into all. */
function inPoints(share) {
    const value = Math.abs(share) * 100;
    const edge = Math.min(value, Math.abs(100 - value));
    const decimals = edge >= 0.95 || edge < 1e-9 ? 0 : edge >= 0.095 ? 1 : 3;
    return Math.sign(share) * Number(value.toFixed(decimals));
}
function inUnits(value) {
    return Number(Math.abs(value) < 1 ? value.toPrecision(2) : value.toFixed(Math.abs(value) < 100 ? 2 : 0));
}
function signed(value) {
    return value === 0 ? "0" : `${value > 0 ? "+" : "−"}${Math.abs(value)}`;
}
const percent = (share) => `${inPoints(share)}%`;
const amount = (value) => String(inUnits(value));
function points(share) {
    return `${inPoints(share)} ${inPoints(share) === 1 ? "point" : "points"}`;
}
/** A value beside the bound that it missed, with as many digits as it takes to tell them apart. */
function apart(value, bound, unit) {
    const [show, scale, sign] = unit === "share" ? [percent, 100, "%"] : [amount, 1, ""];
    return show(value) === show(bound) ? `${Number((value * scale).toPrecision(6))}${sign}` : show(value);
}
const quoted = (name) => `"${(0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)(name, LONGEST_NAME)}"`;
/** A few of many names. Only those that are shown are quoted, since there may be 100,000. */
function named(names) {
    const shown = 3;
    return (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .list */ .p_)(names.map((name, at) => (at < shown ? quoted(name) : name)), shown);
}
function subjectOf({ kind, name }) {
    if (kind === "primary")
        return "failures";
    if (kind === "scenario")
        return `failures in scenario ${quoted(name)}`;
    if (kind === "passed")
        return "the share passed";
    return kind === "handover" ? "hand-overs" : (0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)(name, LONGEST_NAME);
}
/** "failures rose from 9% to 21% (+12 points, 95% interval +6 to +18)". */
function describeChange(metric, comparison) {
    const ofFailures = metric.kind === "primary" || metric.kind === "scenario";
    const [show, round] = metric.unit === "share" ? [percent, inPoints] : [amount, inUnits];
    const level = (value) => show(ofFailures ? 1 - value : value);
    const turned = (change) => round(ofFailures ? -change : change);
    const delta = Math.abs(comparison.delta) < 1e-12 ? 0 : turned(comparison.delta);
    const move = delta === 0
        ? `stayed at ${level(metric.candidate)}`
        : `${delta > 0 ? "rose" : "fell"} from ${level(comparison.baseline)} to ${level(metric.candidate)}`;
    const unit = metric.unit !== "share" ? "" : Math.abs(delta) === 1 ? " point" : " points";
    const details = delta === 0 ? [] : [signed(delta) + unit];
    if (comparison.interval) {
        const ends = [comparison.interval.low, comparison.interval.high].map(turned).sort((a, b) => a - b);
        details.push(`95% interval ${ends.map(signed).join(" to ")}${delta === 0 ? unit : ""}`);
    }
    return `${subjectOf(metric)} ${move}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}
function describeP(p) {
    return p < 0.0001 ? "p < 0.0001" : `p = ${Number(p.toPrecision(2))}`;
}


/***/ }),

/***/ 52596:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Bj: () => (/* binding */ verbatim),
/* harmony export */   FY: () => (/* binding */ paragraph),
/* harmony export */   Ly: () => (/* binding */ spansOf),
/* harmony export */   b6: () => (/* binding */ textOf),
/* harmony export */   e5: () => (/* binding */ bullets),
/* harmony export */   oR: () => (/* binding */ joined)
/* harmony export */ });
/** What a report says, apart from how it is drawn. The comment, the terminal and the page each draw this. */
function verbatim(text) {
    return { verbatim: text };
}
function paragraph(...line) {
    return { kind: "paragraph", line };
}
function bullets(lines) {
    return lines.length === 0 ? [] : [{ kind: "list", items: lines.map((line) => ({ line, details: [] })) }];
}
function joined(lines, separator) {
    return lines.flatMap((line, at) => (at === 0 ? line : [separator, ...line]));
}
function textOf(span) {
    if (typeof span === "string")
        return span;
    return "verbatim" in span ? span.verbatim : span.text;
}
/** Prose, split so that what stood in backticks is verbatim. */
function spansOf(prose) {
    return prose.split(/(?<!`)`([^`]+)`(?!`)/).map((part, at) => (at % 2 === 1 ? verbatim(part) : part));
}


/***/ }),

/***/ 16104:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   PZ: () => (/* binding */ caseSections),
/* harmony export */   fd: () => (/* binding */ blamedCases),
/* harmony export */   kb: () => (/* binding */ KIND_MEANINGS),
/* harmony export */   pb: () => (/* binding */ unevaluated),
/* harmony export */   tG: () => (/* binding */ tallies)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(52596);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(49724);
/* harmony import */ var _findings_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(27583);
/* harmony import */ var _verdict_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(55116);





const MOST_FINDINGS = 2;
/** A name takes far less room than a row, so this many times more cases are named than described. */
const NAMES_FOR_A_ROW = 10;
const CASES_READ_FOR_A_ROW = 100;
const KIND_MEANINGS = {
    broken: "never rejected in the baseline, and rejected now",
    flaky: "rejected now, and in some baseline trials too",
    failing: "rejected in the baseline too",
    fixed: "always rejected in the baseline, and not now",
    new: "not in the baseline, so not compared",
    changed: "edited after pinning, so not compared",
    removed: "in the baseline, and no longer in the set",
    quarantined: "left out of the verdict",
};
function rejected({ kept, trials }) {
    return `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(trials - kept)} of ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(trials)}`;
}
function isRejected({ candidate }) {
    return candidate.kept < candidate.trials;
}
function tallies({ baseline, candidate }) {
    if (candidate.trials === 0)
        return "not run";
    const now = `rejected in ${rejected(candidate)} ${candidate.trials === 1 ? "trial" : "trials"}`;
    return baseline.trials === 0 ? now : `${now} (baseline: ${rejected(baseline)})`;
}
function idLine(ids) {
    return (0,_outline_js__WEBPACK_IMPORTED_MODULE_4__/* .joined */ .oR)(ids.map((id) => [(0,_outline_js__WEBPACK_IMPORTED_MODULE_4__/* .verbatim */ .Bj)(id)]), ", ");
}
function names(ids, most, opening) {
    const shown = ids.slice(0, most * NAMES_FOR_A_ROW);
    const named = shown.length > 0 ? [(0,_outline_js__WEBPACK_IMPORTED_MODULE_4__/* .paragraph */ .FY)(opening, ...idLine(shown))] : [];
    return [...named, ...(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .leftOut */ .ig)(ids.length, shown.length, "case")];
}
function describe(change, trace) {
    const scenario = change.scenario === undefined ? [] : [" in ", (0,_outline_js__WEBPACK_IMPORTED_MODULE_4__/* .verbatim */ .Bj)(change.scenario)];
    const note = change.note === undefined ? [] : [". ", (0,_verdict_js__WEBPACK_IMPORTED_MODULE_3__/* .sentence */ .em)(change.note)];
    return {
        ids: [change.id],
        rest: [...scenario, `: ${tallies(change)}`, ...note],
        details: trace ? (0,_findings_js__WEBPACK_IMPORTED_MODULE_2__/* .findings */ .Pg)(trace).slice(0, MOST_FINDINGS) : [],
    };
}
/** One fault often breaks many cases in the same way. They share a row, which leaves room for other faults. */
function grouped(cases) {
    const groups = new Map();
    for (const one of cases) {
        const key = JSON.stringify([one.rest, one.details]);
        const group = groups.get(key);
        if (group)
            group.ids.push(...one.ids);
        else
            groups.set(key, one);
    }
    return [...groups.values()];
}
/** The first few cases with why they were rejected, and the rest by name. */
function caseList(changes, traces, most) {
    const telling = changes.filter((change) => isRejected(change) || change.note !== undefined);
    const described = telling
        .slice(0, most * CASES_READ_FOR_A_ROW)
        .map((one) => describe(one, traces.get(one.id)));
    const rows = grouped(described)
        .slice(0, most)
        .map((row) => ({ ...row, ids: row.ids.slice(0, NAMES_FOR_A_ROW) }));
    const items = rows.map(({ ids, rest, details }) => ({ line: [...idLine(ids), ...rest], details }));
    const listed = new Set(rows.flatMap(({ ids }) => ids));
    const others = changes.map(({ id }) => id).filter((id) => !listed.has(id));
    if (items.length === 0)
        return names(others, most, "");
    return [{ kind: "list", items }, ...names(others, most, "Also ")];
}
function firstOfEachCase(decisions, wanted) {
    const first = new Map();
    for (const trace of decisions) {
        if (trace.decision === wanted && !first.has(trace.case_id))
            first.set(trace.case_id, trace);
    }
    return first;
}
/** The cases that a verdict other than a pass rests on. */
function blamedCases({ grounds }) {
    return new Set(grounds.flatMap((ground) => (ground.verdict === "pass" ? [] : ground.cases)));
}
function caseSections(result, decisions, most) {
    const traces = firstOfEachCase(decisions, "reject");
    const blamed = blamedCases(result);
    const compared = result.metrics.some(({ comparison }) => comparison);
    return Object.keys(KIND_MEANINGS).flatMap((kind) => {
        const all = result.changes.filter((change) => change.kind === kind);
        const onlyRejected = kind === "new" && !compared;
        const changes = onlyRejected ? all.filter(isRejected) : all;
        if (changes.length === 0)
            return [];
        changes.sort((a, b) => Number(blamed.has(b.id)) - Number(blamed.has(a.id)));
        const title = onlyRejected
            ? (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(changes.length, "rejected case")
            : `${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(changes.length, `${kind} case`)}: ${KIND_MEANINGS[kind]}`;
        const open = kind === "broken" || onlyRejected;
        if (open)
            return [{ title, blocks: caseList(changes, traces, most) }];
        const ids = changes.map(({ id }) => id);
        const blocks = caseList(changes, traces, Math.ceil(most / 2));
        const brief = kind === "quarantined" ? blocks : names(ids, Math.ceil(most / 4), "");
        return [{ title, folded: true, blocks, brief }];
    });
}
/** Traces that could not be evaluated, by cause: an outage gives hundreds the same one. */
function unevaluated(result, decisions, most) {
    const causes = new Map();
    for (const trace of decisions) {
        if (trace.decision !== "error")
            continue;
        const cause = causes.get(trace.reason) ?? { first: trace, traces: 0 };
        cause.traces += 1;
        causes.set(trace.reason, cause);
    }
    const items = [...causes.values()].slice(0, most).map(({ first, traces }) => ({
        line: [(0,_outline_js__WEBPACK_IMPORTED_MODULE_4__/* .verbatim */ .Bj)(first.case_id), traces > 1 ? ` and ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(traces - 1, "more trace")}` : ""],
        details: (0,_findings_js__WEBPACK_IMPORTED_MODULE_2__/* .findings */ .Pg)(first),
    }));
    const total = Object.values(result.counts).reduce((sum, traces) => sum + traces, 0);
    return {
        title: `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(result.counts.error)} of ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(total, "trace")} could not be evaluated`,
        blocks: items.length > 0 ? [{ kind: "list", items }] : [],
    };
}


/***/ }),

/***/ 49724:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   E9: () => (/* binding */ dollars),
/* harmony export */   KN: () => (/* reexport safe */ _gate_wording_js__WEBPACK_IMPORTED_MODULE_0__.KN),
/* harmony export */   Rc: () => (/* binding */ level),
/* harmony export */   WR: () => (/* reexport safe */ _gate_wording_js__WEBPACK_IMPORTED_MODULE_0__.WR),
/* harmony export */   Zg: () => (/* binding */ change),
/* harmony export */   Zu: () => (/* binding */ fixed),
/* harmony export */   ig: () => (/* binding */ leftOut),
/* harmony export */   ji: () => (/* binding */ spaced)
/* harmony export */ });
/* harmony import */ var _gate_wording_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(65863);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(52596);



// Rounded as the gate rounds them, so that a table never differs from the headline above it.

/** With separators and a true minus sign. `toLocaleString` would load ICU data on every push. */
function fixed(value, digits = 0) {
    const [whole = "", fraction] = Math.abs(value).toFixed(digits).split(".");
    const size = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
    return value < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}
function signed(value, digits) {
    const text = fixed(value, digits);
    return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}
function dollars(usd) {
    return `$${fixed(usd, usd > 0 && usd < 0.01 ? 4 : 2)}`;
}
/** One precision for all of a metric's figures, so that they can be read against each other. */
function digitsOf({ unit, candidate, comparison }) {
    const size = Math.max(Math.abs(candidate), Math.abs(comparison?.baseline ?? 0));
    if (size >= 100)
        return 0;
    if (size > 0 && size < 0.1)
        return 4;
    return unit === "score" || size < 1 ? 2 : 1;
}
function level(metric, value) {
    return metric.unit === "share" ? (0,_gate_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .percent */ .KN)(value) : fixed(value, digitsOf(metric));
}
function signedPoints(share) {
    const size = (0,_gate_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .points */ .WR)(Math.abs(share));
    return size.startsWith("0 ") ? size : (share > 0 ? "+" : "−") + size;
}
/** "−12 points (−18 to −6)" for a share, "−0.70 (−0.90 to −0.50)" for the rest. */
function change(metric, { delta, interval }) {
    const step = (value) => metric.unit === "share" ? signedPoints(value) : signed(value, digitsOf(metric));
    const end = (value) => step(value).replace(/ points?$/, "");
    return step(delta) + (interval ? ` (${end(interval.low)} to ${end(interval.high)})` : "");
}
/** "information_faithfulness" as words. */
function spaced(name) {
    return name.replaceAll("_", " ").trim() || name;
}
/** Says how many of `total` rows were not shown, if any. */
function leftOut(total, shown, noun) {
    if (total <= shown)
        return [];
    return [(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)(`${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .count */ .U9)(total - shown, `more ${noun}`)} not shown: \`result.json\` has them all.`)];
}


/***/ }),

/***/ 27583:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   IK: () => (/* binding */ reasonWords),
/* harmony export */   O0: () => (/* binding */ rating),
/* harmony export */   Pg: () => (/* binding */ findings),
/* harmony export */   np: () => (/* binding */ DECISION_WORDS)
/* harmony export */ });
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(52596);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(49724);


const REASONS = new Map([
    ["critical_signal_failed", "a critical signal failed"],
    ["verified", "L3 found it good"],
    ["verification_failed", "L3 found it bad"],
    ["coverage_too_low", "too few signals were checked to pass it"],
    ["near_threshold", "its confidence is near a threshold"],
    ["confidence_high", "its confidence is high"],
    ["confidence_low", "its confidence is low"],
    ["need_deeper_check", "its confidence is between the thresholds"],
    ["all_tiers_exhausted", "no tier could settle it"],
    ["judges_disagree", "the judges disagree"],
    ["quote_not_found", "the judge's quote is not in the trace"],
    ["judge_unsure", "the judge is unsure"],
]);
const DECISION_WORDS = {
    pass: "passed",
    reject: "rejected",
    defer: "deferred",
    error: "not evaluated",
};
function reasonWords(reason) {
    return REASONS.get(reason) ?? (0,_figures_js__WEBPACK_IMPORTED_MODULE_0__/* .spaced */ .ji)(reason);
}
function rating(value) {
    return `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_0__/* .fixed */ .Zu)(value, Number.isInteger(value) ? 0 : 1)} of 5`;
}
/** A rule's detail has a line for each difference that it found. One is enough to say why. */
function signalLine({ name, detail, judgement, agent }) {
    const who = agent === undefined ? [] : [" (", (0,_outline_js__WEBPACK_IMPORTED_MODULE_1__/* .verbatim */ .Bj)(agent), ")"];
    if (judgement) {
        const { quote, quote_found } = judgement;
        const evidence = quote_found && quote ? [" The judge quotes ", (0,_outline_js__WEBPACK_IMPORTED_MODULE_1__/* .verbatim */ .Bj)(quote)] : [];
        return [
            `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_0__/* .spaced */ .ji)(name)}, ${rating(judgement.rating)}`,
            ...who,
            ": ",
            { tone: "quiet", text: detail },
            ...evidence,
        ];
    }
    const [first, ...rest] = detail.trim().split("\n");
    return [
        (0,_figures_js__WEBPACK_IMPORTED_MODULE_0__/* .spaced */ .ji)(name),
        ...who,
        ...(first ? [": ", (0,_outline_js__WEBPACK_IMPORTED_MODULE_1__/* .verbatim */ .Bj)(first)] : []),
        rest.length > 0 ? " (and more)" : "",
    ];
}
/** Why a trace was rejected or not evaluated: what differed, or the judge's reason and quote. Never empty. */
function findings(trace) {
    if (trace.decision === "error")
        return [[trace.error ?? reasonWords(trace.reason)]];
    const failed = trace.signals.filter((signal) => !signal.passed);
    const decisive = failed.filter((signal) => signal.critical || signal.tier !== "L1");
    if (decisive.length > 0) {
        return decisive.sort((a, b) => Number(b.critical) - Number(a.critical)).map(signalLine);
    }
    return [[reasonWords(trace.reason)], ...failed.map(signalLine)];
}


/***/ }),

/***/ 432:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   FE: () => (/* binding */ metricGroups),
/* harmony export */   Lc: () => (/* binding */ metricTable),
/* harmony export */   P8: () => (/* binding */ reliability),
/* harmony export */   Sg: () => (/* binding */ metricSection),
/* harmony export */   lc: () => (/* binding */ READING_TONES)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(52596);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(49724);



const READING_TONES = {
    worse: "bad",
    "lower, not significant": "warn",
    better: "good",
    "within noise": "quiet",
    "not tested": "quiet",
};
const CONCERN = { worse: 2, "lower, not significant": 1 };
function concernOf(metric) {
    return metric.comparison ? (CONCERN[metric.comparison.reading] ?? 0) : 0;
}
function isTested({ comparison }) {
    return comparison !== null && comparison.reading !== "not tested";
}
function worstFirst(a, b) {
    const size = (metric) => metric.comparison?.delta ?? metric.candidate;
    return concernOf(b) - concernOf(a) || size(a) - size(b);
}
/** The primary metric is the share not rejected, which is the share passed unless that has a row of its own. */
function primaryName({ metrics, rate_of }) {
    return metrics.some(({ kind }) => kind === "passed") ? "not rejected" : rate_of;
}
function nameOf({ kind, name }, result) {
    if (kind === "scenario" || kind === "tool")
        return (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(name);
    if (kind === "passed")
        return "passed";
    if (kind === "handover")
        return "handed over";
    return kind === "primary" ? primaryName(result) : (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .spaced */ .ji)(name);
}
function sliceTitle(noun, metrics) {
    const readings = ["worse", "lower, not significant", "better"].flatMap((reading) => {
        const found = metrics.filter((metric) => metric.comparison?.reading === reading).length;
        return found > 0 ? [`${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(found)} ${reading}`] : [];
    });
    const summary = readings.join("; ") || (metrics.some(isTested) ? "none worse" : "");
    return (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(metrics.length, noun) + (summary && `: ${summary}`);
}
function pathTitle(metrics) {
    const brief = metrics
        .filter(({ name }) => name === "turns" || name === "tool_calls")
        .map((metric) => {
        const before = metric.comparison ? `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .level */ .Rc)(metric, metric.comparison.baseline)} → ` : "";
        return `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .spaced */ .ji)(metric.name)} ${before}${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .level */ .Rc)(metric, metric.candidate)}`;
    });
    return brief.length > 0 ? `Path: ${brief.join(", ")}` : "Path";
}
/** The overall metrics and dimensions, then scenarios, tools and path measures. Empty groups are left out. */
function metricGroups(result, most) {
    const of = (...kinds) => kinds.flatMap((kind) => result.metrics.filter((metric) => metric.kind === kind));
    const group = (noun, all, title) => ({
        noun,
        metrics: all.slice(0, Math.max(1, most)),
        total: all.length,
        title,
        concerns: all.some((metric) => concernOf(metric) > 0),
    });
    return [
        group("metric", of("primary", "passed", "handover", "dimension"), "Overall"),
        group("scenario", of("scenario").sort(worstFirst), sliceTitle("scenario", of("scenario"))),
        group("tool", of("tool").sort(worstFirst), sliceTitle("tool", of("tool"))),
        group("measure", of("measure"), pathTitle(of("measure"))),
    ].filter(({ total }) => total > 0);
}
function firstHeading(noun, result) {
    if (noun === "metric")
        return noun;
    return noun === "measure" ? "mean of a trace" : `${primaryName(result)}, by ${noun}`;
}
function metricTable({ noun, metrics }, result) {
    const compared = metrics.some(({ comparison }) => comparison);
    const rows = metrics.map((metric) => {
        const { comparison } = metric;
        const start = [nameOf(metric, result), (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(metric.cases)];
        const now = (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .level */ .Rc)(metric, metric.candidate);
        if (!compared)
            return [...start, now];
        if (!comparison)
            return [...start, "–", now, "–", { tone: "quiet", text: "not compared" }];
        const reading = { tone: READING_TONES[comparison.reading], text: comparison.reading };
        return [...start, (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .level */ .Rc)(metric, comparison.baseline), now, (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .change */ .Zg)(metric, comparison), reading];
    });
    const first = firstHeading(noun, result);
    if (!compared)
        return { kind: "table", head: [first, "cases", "this run"], align: "lrr", rows };
    const head = [first, "cases", "baseline", "this run", "change (95% interval)", "reading"];
    if (metrics.some(isTested))
        return { kind: "table", head, align: "lrrrrl", rows };
    return {
        kind: "table",
        head: head.slice(0, -1),
        align: "lrrrr",
        rows: rows.map((row) => row.slice(0, -1)),
    };
}
/** pass^k, where there is more than one trial to reckon it from. */
function reliability({ pass_k, rate_of }) {
    if (pass_k.length < 2)
        return [];
    const figures = pass_k.slice(0, 8).map((share, at) => `pass^${at + 1} ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .percent */ .KN)(share)}`);
    return [(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)(`Chance that all of k trials are ${rate_of}: ${figures.join(" · ")}`)];
}
/** The overall table stands open, and so does any other that has something to show. */
function metricSection(group, result) {
    const blocks = [metricTable(group, result), ...(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .leftOut */ .ig)(group.total, group.metrics.length, group.noun)];
    if (group.noun === "metric")
        return { blocks: [...blocks, ...reliability(result)] };
    const open = group.noun === "scenario" && (group.concerns || result.verdict === "block");
    return { title: group.title, folded: !open, blocks };
}


/***/ }),

/***/ 5610:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ax: () => (/* binding */ gateOutline),
/* harmony export */   cF: () => (/* binding */ runOutline),
/* harmony export */   d7: () => (/* binding */ summaryOutline)
/* harmony export */ });
/* harmony import */ var _cases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16104);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(49724);
/* harmony import */ var _metrics_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(432);
/* harmony import */ var _risk_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(42142);
/* harmony import */ var _run_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(53080);
/* harmony import */ var _verdict_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(55116);






/** A table's row or a sentence is shorter than a case with its findings, so more of them are shown. */
const ROWS_FOR_A_CASE = 2;
/** A reviewer approves a moved bar by this list, so it is the last to be cut short. */
const BAR_CHANGES_FOR_A_CASE = 20;
/** Open sections first, so that the folds stand together at the end. */
function openFirst(sections) {
    return sections
        .filter(({ blocks }) => blocks.length > 0)
        .sort((a, b) => Number(a.folded ?? false) - Number(b.folded ?? false));
}
function tables(result, most) {
    return (0,_metrics_js__WEBPACK_IMPORTED_MODULE_2__/* .metricGroups */ .FE)(result, most * ROWS_FOR_A_CASE).map((group) => (0,_metrics_js__WEBPACK_IMPORTED_MODULE_2__/* .metricSection */ .Sg)(group, result));
}
/** The verdict and what a reader must not miss, with `figures` between the warnings and what to do next. */
function summaryOutline(result, most, figures = []) {
    const standing = (0,_run_js__WEBPACK_IMPORTED_MODULE_4__/* .judgeStanding */ .Ci)(result).filter(({ kind }) => kind === "warning");
    return {
        tone: (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .verdictTone */ ._P)(result),
        headline: (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .headline */ .Pl)(result),
        lead: [(0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .comparisonLine */ .iF)(result), [(0,_risk_js__WEBPACK_IMPORTED_MODULE_3__/* .riskLine */ .Y)(result)]],
        sections: openFirst([
            (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .override */ .$Z)(result),
            (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .warnings */ .AR)(result.warnings, most * ROWS_FOR_A_CASE),
            { blocks: standing },
            ...figures,
            ...(0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .nextSteps */ .Zn)(result, most),
            (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .movedBar */ .fF)(result.bar, most * BAR_CHANGES_FOR_A_CASE),
        ]),
    };
}
/** All that is said of a run. `most` is how many cases a list describes; other limits follow from it. */
function runOutline({ result, decisions }, most) {
    const figures = tables(result, most);
    const summary = summaryOutline(result, most, figures.slice(0, 1));
    const standing = (0,_run_js__WEBPACK_IMPORTED_MODULE_4__/* .judgeStanding */ .Ci)(result).filter(({ kind }) => kind !== "warning");
    const price = result.cost.usd ? ` (${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .dollars */ .E9)(result.cost.usd)})` : "";
    const sections = openFirst([
        ...summary.sections,
        ...figures.slice(1),
        (0,_cases_js__WEBPACK_IMPORTED_MODULE_0__/* .unevaluated */ .pb)(result, decisions, most),
        ...(0,_cases_js__WEBPACK_IMPORTED_MODULE_0__/* .caseSections */ .PZ)(result, decisions, most),
        (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .notes */ .Q2)(result.notes, most * ROWS_FOR_A_CASE),
        { blocks: standing },
        (0,_risk_js__WEBPACK_IMPORTED_MODULE_3__/* .riskDetail */ .L)(result),
        {
            title: `Tiers, spend${price} and how to reproduce`,
            folded: true,
            blocks: [(0,_run_js__WEBPACK_IMPORTED_MODULE_4__/* .funnelTable */ .vg)(result), ...(0,_run_js__WEBPACK_IMPORTED_MODULE_4__/* .spending */ .XD)(result), ...(0,_run_js__WEBPACK_IMPORTED_MODULE_4__/* .provenance */ .aH)(result)],
        },
    ]);
    return { ...summary, sections };
}
/** What is said of two tables, which have no tiers and no traces. */
function gateOutline(result, most) {
    const figures = tables(result, most);
    return {
        tone: (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .verdictTone */ ._P)(result),
        headline: (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .headline */ .Pl)(result),
        lead: [[(0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .casesRun */ .bQ)(result)], [(0,_risk_js__WEBPACK_IMPORTED_MODULE_3__/* .riskLine */ .Y)(result)]],
        sections: openFirst([
            ...figures.slice(0, 1),
            ...(0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .nextSteps */ .Zn)(result, most),
            ...figures.slice(1),
            ...(0,_cases_js__WEBPACK_IMPORTED_MODULE_0__/* .caseSections */ .PZ)(result, [], most),
            (0,_verdict_js__WEBPACK_IMPORTED_MODULE_5__/* .notes */ .Q2)(result.notes, most * ROWS_FOR_A_CASE),
        ]),
    };
}


/***/ }),

/***/ 42142:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   L: () => (/* binding */ riskDetail),
/* harmony export */   Y: () => (/* binding */ riskLine)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(52596);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(49724);



const SOURCES = {
    audit: "this run's audit",
    calibration: "the calibration",
    baseline: "the baseline",
};
const GROUPS = [
    { key: "passed", one: "early pass", many: "early passes" },
    { key: "deferred", one: "deferred trace", many: "deferred traces" },
];
function badAmong(group, one, many) {
    const traces = (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(group.let_through, one, many);
    const rate = group.bad_among_let_through;
    if (!rate)
        return `unknown for ${traces}`;
    const most = Math.min(group.let_through, Math.ceil(rate.upper * group.let_through));
    return `about ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(rate.estimate * group.let_through)} of ${traces} may be bad (at most ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(most)})`;
}
function measured(risk) {
    const groups = GROUPS.filter(({ key }) => risk[key].let_through > 0);
    if (groups.length === 0)
        return "no trace was let through without L3.";
    const bad = groups.map(({ key, one, many }) => badAmong(risk[key], one, many));
    const missed = groups.flatMap(({ key }) => {
        const rate = risk[key].let_through_among_bad;
        return rate ? [`${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .percent */ .KN)(rate.estimate)} were ${key}`] : [];
    });
    const otherRate = missed.length > 0 ? [`of bad traces, ${missed.join(" and ")}`] : [];
    const source = risk.source === "audit" ? " in this run's audit" : ", measured on an earlier agent";
    return `${[...bad, ...otherRate].join("; ")} (${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(risk.verified_traces, "verified trace")}${source}).`;
}
function letThrough(risk) {
    switch (risk.state) {
        case "verified":
            return "no trace was let through without L3.";
        case "unknown":
            return `unknown for the ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(risk.let_through, "trace")} let through without L3.`;
        case "measured":
            return measured(risk);
        case "stale":
            return `stale, since ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .list */ .p_)(risk.changed)} changed. Before that, ${measured(risk)}`;
    }
}
function missedDrop({ verdict, false_pass: { missed_drop } }) {
    if (missed_drop === null)
        return "With no comparison, a drop of any size could be missed.";
    if (missed_drop <= 0)
        return "The interval rules out any drop.";
    if (verdict === "block")
        return `The drop could be as large as ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .points */ .WR)(missed_drop)}.`;
    return `A drop of up to ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .points */ .WR)(missed_drop)} could have been missed.`;
}
/** Both questions: how many of the traces let through are bad, and how large a drop could be hiding. */
function riskLine(result) {
    return `False-pass risk: ${letThrough(result.false_pass)} ${missedDrop(result)}`;
}
function bounded(rate) {
    if (!rate)
        return "unknown";
    return `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .percent */ .KN)(rate.estimate)} (at most ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .percent */ .KN)(rate.upper)}; ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(rate.cases, "case")})`;
}
function evidence(risk) {
    const rows = GROUPS.map(({ key, many }) => [
        many,
        (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(risk[key].let_through),
        bounded(risk[key].bad_among_let_through),
        bounded(risk[key].let_through_among_bad),
    ]);
    const head = ["let through", "this run", "bad among them", "share of all bad traces"];
    const caveat = risk.source === "audit"
        ? ""
        : " They were measured on an earlier agent: the worse this one is, the more of what gets through is bad.";
    const source = `${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(risk.verified_traces, "verified trace")} in ${SOURCES[risk.source]}`;
    return [
        { kind: "table", head, align: "lrrr", rows },
        (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)(`The rates come from ${source}, with 95% upper bounds over cases.${caveat}`),
    ];
}
function riskBlocks(risk) {
    switch (risk.state) {
        case "verified":
            return [];
        case "unknown":
            return [
                (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)("No verified trace shows how often a bad one gets through. `tiergate pin` measures it, given `verify` in the config."),
            ];
        case "measured":
            return evidence(risk);
        case "stale":
            return [
                ...evidence(risk),
                (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)("To renew these figures, run `tiergate pin` or `tiergate calibrate`."),
            ];
    }
}
function riskDetail({ false_pass }) {
    return { title: "Behind the false-pass risk", folded: true, blocks: riskBlocks(false_pass) };
}


/***/ }),

/***/ 53080:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ci: () => (/* binding */ judgeStanding),
/* harmony export */   Iu: () => (/* binding */ TIER_NAMES),
/* harmony export */   XD: () => (/* binding */ spending),
/* harmony export */   aH: () => (/* binding */ provenance),
/* harmony export */   vg: () => (/* binding */ funnelTable)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(52596);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(49724);



const TIER_NAMES = { L1: "L1 rules", L2: "L2 judge", L3: "L3 verification" };
function standingWords(standing) {
    const kappa = "kappa" in standing ? `kappa ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(standing.kappa, 2)}` : "";
    switch (standing.state) {
        case "trusted":
            return `is trusted: it agrees with people's labels (${kappa}).`;
        case "needs_work":
            return `agrees only in part with people's labels (${kappa}). Sharpen the rubric's anchors where \`tiergate agree\` shows disagreement.`;
        case "unusable":
            return `is unusable (${kappa} against people's labels), so it is only advisory: it passes nothing and vetoes nothing. Mend the rubric or change the model, then run \`tiergate agree\`.`;
        case "stale":
            return "or its rubric changed after it was checked against people. Run `tiergate agree` again.";
        case "never_checked":
            return "was never checked against people: label with `tiergate review`, then run `tiergate agree`.";
    }
}
function judgeStanding({ judge_standing: standing, provenance: { judge_model } }) {
    if (standing === null)
        return [];
    const name = judge_model === null ? [] : [(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(judge_model), " "];
    const line = ["The judge ", ...name, standingWords(standing)];
    return [{ kind: standing.state === "unusable" ? "warning" : "paragraph", line }];
}
function funnelTable({ funnel }) {
    return {
        kind: "table",
        head: ["tier", "traces", "passed", "rejected", "deferred", "errors"],
        align: "lrrrrr",
        rows: funnel.map((row) => [
            TIER_NAMES[row.tier],
            ...[row.entered, row.pass, row.reject, row.defer, row.error].map((traces) => (0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(traces)),
        ]),
    };
}
function spendLine(tier, spend) {
    const retries = spend.retries > 0 ? ` (${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(spend.retries, "retry", "retries")})` : "";
    const tokens = `${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(spend.input_tokens)} tokens in and ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(spend.output_tokens)} out`;
    const price = spend.usd === null ? "" : `, ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .dollars */ .E9)(spend.usd)}`;
    const cached = (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(spend.cached, "cached reply", "cached replies");
    return `${tier}: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(spend.requests, "request")}${retries}, ${cached}, ${tokens}${price}.`;
}
function savingLines({ judgements, verifications, usd }) {
    const spared = [
        ...(judgements > 0 ? [(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(judgements, "judgement")] : []),
        ...(verifications > 0 ? [(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(verifications, "verification")] : []),
    ];
    if (spared.length === 0)
        return [];
    return [`Saved against a full evaluation: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .list */ .p_)(spared)}${usd ? `, about ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .dollars */ .E9)(usd)}` : ""}.`];
}
function spending({ cost }) {
    const lines = [
        ...(cost.agent_runs > 0 ? [`The agent ran ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(cost.agent_runs, "time")}.`] : []),
        ...["L2", "L3"].flatMap((tier) => (cost[tier] ? [spendLine(tier, cost[tier])] : [])),
        ...savingLines(cost.saving),
    ];
    return (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .bullets */ .e5)(lines.map((line) => [line]));
}
function thresholdLine({ thresholds }) {
    const parts = Object.entries(thresholds).map(([name, value]) => `${name} ${value === null ? "none" : Number(value.toFixed(3))}`);
    return [`Thresholds: ${parts.join(", ")}`];
}
function agentLines({ agent_version, agent_models }) {
    const parts = [...(agent_version === null ? [] : [agent_version]), ...agent_models.slice(0, 5)];
    const named = parts.map((part) => [(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(part)]);
    return parts.length > 0 ? [["Agent: ", ...(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .joined */ .oR)(named, ", ")]] : [];
}
function judgeLines({ judge_model, rubric }) {
    if (judge_model === null || rubric === null)
        return [];
    const name = (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(`${rubric.name} ${rubric.version}`);
    return [["Judge: ", (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(judge_model), " with the rubric ", name, " (", (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(rubric.hash), ")"]];
}
function provenance({ provenance: source }) {
    const time = source.time.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC");
    return [
        ...(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .bullets */ .e5)([
            ...agentLines(source),
            ...judgeLines(source),
            thresholdLine(source),
            [`Tiergate ${source.tiergate_version}, `, (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(source.config), `, seed ${source.seed}, ${time}`],
        ]),
        (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)("To reproduce this run:"),
        { kind: "command", text: source.command },
    ];
}


/***/ }),

/***/ 55116:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $Z: () => (/* binding */ override),
/* harmony export */   AR: () => (/* binding */ warnings),
/* harmony export */   Li: () => (/* binding */ shortVersion),
/* harmony export */   Pl: () => (/* binding */ headline),
/* harmony export */   Q2: () => (/* binding */ notes),
/* harmony export */   Zn: () => (/* binding */ nextSteps),
/* harmony export */   _G: () => (/* binding */ VERDICT_WORDS),
/* harmony export */   _P: () => (/* binding */ verdictTone),
/* harmony export */   bQ: () => (/* binding */ casesRun),
/* harmony export */   em: () => (/* binding */ sentence),
/* harmony export */   fF: () => (/* binding */ movedBar),
/* harmony export */   iF: () => (/* binding */ comparisonLine)
/* harmony export */ });
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _outline_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(52596);
/* harmony import */ var _figures_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(49724);



const VERDICT_WORDS = {
    pass: "Passed",
    block: "Blocked",
    inconclusive: "Inconclusive",
    error: "Error",
};
function verdictTone({ verdict, exit_code }) {
    if (exit_code !== 0)
        return "bad";
    return verdict === "pass" ? "good" : "warn";
}
/** The verdict and its first ground, as plain text that may hold users' names. */
function headline({ verdict, grounds, overridden_by }) {
    const word = VERDICT_WORDS[verdict] + (overridden_by === undefined ? "" : ", but overridden");
    return grounds[0] ? `${word}: ${grounds[0].message}` : word;
}
function casesRun({ cases_used, cases_total, stopped_early }) {
    if (!stopped_early)
        return (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(cases_total, "case");
    return `Stopped early after ${(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .fixed */ .Zu)(cases_used)} of ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(cases_total, "case")}`;
}
/** A full commit hash is shortened as git does it. */
function shortVersion(version) {
    return version.replace(/^([0-9a-f]{7})[0-9a-f]{33}\b/, "$1");
}
function sides({ provenance: { agent_version, baseline } }) {
    const agent = agent_version === null ? "this run" : (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(shortVersion(agent_version));
    if (baseline === null)
        return agent_version === null ? ["no baseline"] : [agent, " with no baseline"];
    const pinned = baseline.agent_version;
    const name = pinned === null ? ["the baseline"] : ["baseline ", (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(shortVersion(pinned))];
    return [agent, " against ", ...name, ` (${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(baseline.trials, "trial")})`];
}
/** What was run, and against what. */
function comparisonLine(result) {
    const { shard, stage, tiers, trials } = result;
    const size = `${casesRun(result)} × ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(trials, "trial")}`;
    const part = shard ? [[`shard ${shard.index} of ${shard.count}`]] : [];
    return (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .joined */ .oR)([[size], [`${tiers.join(" + ")} at `, (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(stage)], sides(result), ...part], " · ");
}
/** A message or a note as a sentence. A first word that is not all letters is a name, and keeps its case. */
function sentence(message) {
    return message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.!?。]$/u, "$&.");
}
function groundList(grounds, most) {
    const lines = grounds.slice(0, most).map((ground) => [sentence(ground.message)]);
    return [...(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .bullets */ .e5)(lines), ...(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .leftOut */ .ig)(grounds.length, most, "reason")];
}
/** One fault often shows as a drop in several metrics, and the first one's advice covers the rest. */
function advice(grounds, most) {
    const firstDrop = grounds.find(isDrop);
    const distinct = grounds.filter((ground) => ground.verdict !== "pass" && (!isDrop(ground) || ground === firstDrop));
    const steps = [...new Set(distinct.map(({ next }) => next))].filter(Boolean).slice(0, Math.max(1, most));
    return steps.length === 1 ? [(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)(...steps)] : (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .bullets */ .e5)(steps.map((step) => [step]));
}
function isDrop({ code }) {
    return code === "significant_drop";
}
/** The grounds that the headline had no room for, and what to do. Drops are folded: the tables show them. */
function nextSteps({ verdict, grounds }, most) {
    const others = grounds.slice(1);
    const drops = others.filter(isDrop);
    return [
        {
            title: "Other reasons",
            blocks: groundList(others.filter((ground) => !isDrop(ground)), most),
        },
        { title: verdict === "pass" ? "Worth a look" : "What to do next", blocks: advice(grounds, most) },
        { title: (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(drops.length, "more significant drop"), folded: true, blocks: groundList(drops, most) },
    ];
}
function warnings(sentences, most) {
    const shown = sentences.slice(0, Math.max(1, most));
    const blocks = shown.map((text) => ({ kind: "warning", line: [text] }));
    return { blocks: [...blocks, ...(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .leftOut */ .ig)(sentences.length, shown.length, "warning")] };
}
function override({ overridden_by }) {
    if (overridden_by === undefined)
        return { blocks: [] };
    const line = ["The label ", (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(overridden_by), " let this run through. Without it, the check fails."];
    return { blocks: [{ kind: "warning", line }] };
}
function movedBar(bar, most) {
    if (!bar || bar.changes.length === 0)
        return { blocks: [] };
    const label = (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .verbatim */ .Bj)(bar.label);
    const state = bar.approved
        ? (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)("Approved by the label ", label, ", so this pull request's own baseline and config apply.")
        : (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .paragraph */ .FY)("Not approved. The check stays red until the pull request has the label ", label, ".");
    const changes = (0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .bullets */ .e5)(bar.changes.slice(0, most).map((text) => [text]));
    return {
        title: "This pull request moves the bar",
        blocks: [...changes, ...(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .leftOut */ .ig)(bar.changes.length, most, "change"), state],
    };
}
function notes(sentences, most) {
    const lines = sentences.slice(0, most).map((text) => [text]);
    return { title: "Notes", blocks: [...(0,_outline_js__WEBPACK_IMPORTED_MODULE_2__/* .bullets */ .e5)(lines), ...(0,_figures_js__WEBPACK_IMPORTED_MODULE_1__/* .leftOut */ .ig)(sentences.length, most, "note")] };
}


/***/ }),

/***/ 83147:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Jj: () => (/* binding */ cut),
/* harmony export */   RT: () => (/* binding */ tail),
/* harmony export */   d5: () => (/* binding */ head)
/* harmony export */ });
/** The first `length` UTF-16 units of a text, or one fewer where that would split a character. */
function head(text, length) {
    return text.slice(0, Math.max(0, length)).replace(/[\uD800-\uDBFF]$/, "");
}
/** The last `length` UTF-16 units of a text, or one fewer where that would split a character. */
function tail(text, length) {
    return length <= 0 ? "" : text.slice(-length).replace(/^[\uDC00-\uDFFF]/, "");
}
/** A text of at most `length` units, ending in "…" if it was cut. */
function cut(text, length) {
    return text.length <= length ? text : `${head(text, length - 1)}…`;
}


/***/ })

};
