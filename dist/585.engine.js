export const id = 585;
export const ids = [585];
export const modules = {

/***/ 38216:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   G: () => (/* binding */ baselineTraces),
/* harmony export */   n: () => (/* binding */ pinPolicy)
/* harmony export */ });
/* harmony import */ var _cascade_cascade_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(57288);

/** The policy that `pin` evaluates under: every tier, for every trace that L1 does not reject. */
function pinPolicy({ tiers, thresholds, }) {
    return { configured: tiers, maxTier: "L3", mode: "full", thresholds, advisory: false, audit: 0, seed: 0 };
}
/** Every pinned trial, decided as it was when it was pinned. */
function baselineTraces({ header, cases }) {
    const policy = pinPolicy(header);
    return [...cases.values()].flatMap(({ trials }) => trials.map((evidence) => (0,_cascade_cascade_js__WEBPACK_IMPORTED_MODULE_0__/* .decide */ .LD)(evidence, policy)));
}


/***/ }),

/***/ 97475:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ol: () => (/* reexport safe */ _drift_js__WEBPACK_IMPORTED_MODULE_5__.Ol),
/* harmony export */   UL: () => (/* reexport safe */ _drift_js__WEBPACK_IMPORTED_MODULE_5__.UL),
/* harmony export */   ZU: () => (/* binding */ applyCalibration),
/* harmony export */   cU: () => (/* binding */ calibrationEvidence),
/* harmony export */   rm: () => (/* binding */ loadCalibration),
/* harmony export */   sR: () => (/* binding */ changesSince)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(16925);
/* harmony import */ var _calibration_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(74343);
/* harmony import */ var _file_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(75525);
/* harmony import */ var _drift_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(5922);






async function loadCalibration(project) {
    const file = (0,node_path__WEBPACK_IMPORTED_MODULE_1__.resolve)(project.dir, project.config.calibration);
    return (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(file) ? (0,_file_js__WEBPACK_IMPORTED_MODULE_4__/* .readCalibration */ .h)(file) : undefined;
}
/** What gives other confidences `now` than it gave `then`. A judge's fingerprint covers its rubric. */
function changesSince(then, now) {
    if (!then)
        return [];
    const changes = [];
    if (then.rubric_hash !== now.rubric_hash)
        changes.push("the rubric");
    else if (then.judge_fingerprint !== now.judge_fingerprint)
        changes.push("the judge");
    if (then.checks_fingerprint !== now.checks_fingerprint)
        changes.push("the checks");
    return changes;
}
/** The thresholds in force. Where the calibration does not apply, they are `configured` itself. */
function applyCalibration(calibration, configured, now) {
    const changes = changesSince(calibration.origin, now);
    if (changes.length > 0) {
        const warning = `The calibration is stale: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_2__/* .list */ .p_)(changes)} changed since it was made, so the configured thresholds ` +
            "apply, with no guarantee. Run `tiergate calibrate` on a new baseline or run.";
        return { thresholds: configured, warnings: [warning] };
    }
    const { accept, reject } = calibration;
    const warning = "The calibration found no safe threshold to accept at, so L2 passes nothing by itself.";
    const warnings = accept === null ? [warning] : [];
    return { thresholds: { ...configured, accept, reject }, warnings };
}
/** The calibration's verified traces, decided again under the thresholds in force. */
function calibrationEvidence(calibration, thresholds, now) {
    const then = calibration.origin?.agent_models ?? [];
    const newModel = then.length > 0 && now.agent_models.some((model) => !then.includes(model));
    return {
        source: "calibration",
        stale: [...changesSince(calibration.origin, now), ...(newModel ? ["the agent's model"] : [])],
        traces: calibration.points.map((point) => ({
            case_id: point.case_id,
            early: { decision: (0,_calibration_js__WEBPACK_IMPORTED_MODULE_3__/* .decisionOf */ .uv)(point, thresholds), confidence: point.confidence, tier: "L2" },
            truth: { good: point.good, probability: point.probability },
        })),
    };
}


/***/ }),

/***/ 69635:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  calibrate: () => (/* binding */ calibrate)
});

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/config/schema.ts + 5 modules
var schema = __webpack_require__(46877);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/text/mask.ts
var mask = __webpack_require__(72019);
// EXTERNAL MODULE: ./src/flywheel/saving.ts
var flywheel_saving = __webpack_require__(95316);
// EXTERNAL MODULE: ./src/flywheel/sources.ts
var flywheel_sources = __webpack_require__(25058);
// EXTERNAL MODULE: ./src/flywheel/calibration/apply.ts
var apply = __webpack_require__(97475);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: ./src/stats/binomial.ts
var binomial = __webpack_require__(63814);
;// CONCATENATED MODULE: ./src/stats/tolerance.ts

const CONFIDENCE = 0.95;
/** The share of a population at or over a cutoff, with its one-sided 95% Clopper-Pearson bound. */
function shareFrom(sample, cutoff) {
    const over = totalOf(sample.filter(({ value }) => value >= cutoff));
    const all = over + totalOf(sample.filter(({ value, doubtful }) => value < cutoff && !doubtful));
    return { share: all === 0 ? 0 : over / all, upper: (0,binomial/* upperBound */.rn)(over, all, CONFIDENCE) };
}
/**
 * A one-sided tolerance limit: with 95% confidence, at most `target` of the population lies over the value
 * returned. With weights of 1 it is an order statistic, and exact for any distribution, ties included. The bound
 * only grows as the cutoff falls, so trying every cutoff costs no confidence. Undefined if the sample is too small.
 */
function toleranceLimit(sample, target) {
    let all = sizeOf(sample);
    if (all < sizeNeeded(target))
        return undefined;
    let over = 0;
    return sample
        .toSorted((a, b) => b.value - a.value)
        .find(({ weight, doubtful }) => {
        over += weight;
        if (doubtful)
            all += weight;
        return (0,binomial/* upperBound */.rn)(over, all, CONFIDENCE) > target;
    })?.value;
}
/** How many independent observations a sample is worth. */
function sizeOf(sample) {
    return totalOf(sample.filter(({ doubtful }) => !doubtful));
}
/** The size at which a sample that shows `share` would bound it by `target`. Infinite if no practical one would. */
function sizeNeeded(target, share = 0) {
    let size = Math.log(1 - CONFIDENCE) / Math.log1p(-target);
    while (share > 0 && (0,binomial/* upperBound */.rn)(share * size, size, CONFIDENCE) > target) {
        if (size > 100_000)
            return Number.POSITIVE_INFINITY;
        size *= 1.02;
    }
    return size;
}
function totalOf(sample) {
    return sample.reduce((sum, { weight }) => sum + weight, 0);
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/fit.ts

/** Thresholds have four decimals. */
const GRID = 10_000;
function viewOf({ verified, unknown }, side) {
    const turned = (confidence) => (side === "accept" ? confidence : -confidence);
    const isWrong = (good) => good === (side === "reject");
    return {
        wrong: [
            ...verified
                .filter(({ trace }) => isWrong(trace.good))
                .map(({ trace, weight }) => ({ value: turned(trace.confidence), weight })),
            ...unknown.map(({ trace, weight }) => ({ value: turned(trace.confidence), weight, doubtful: true })),
        ],
        best: verified.reduce((most, { trace }) => (isWrong(trace.good) ? most : Math.max(most, turned(trace.confidence))), Number.NEGATIVE_INFINITY),
        labels: verified.length,
    };
}
/** The lowest `accept` and the highest `reject` that keep their targets, each with 95% confidence. */
function fit(evidence, targets) {
    const views = { accept: viewOf(evidence, "accept"), reject: viewOf(evidence, "reject") };
    let accept = cutoffOf(views.accept, targets.false_pass);
    let reject = cutoffOf(views.reject, targets.false_reject);
    if (accept !== undefined && reject !== undefined && -reject >= accept) {
        // Good and bad are far apart, and any cut between the two keeps both targets.
        accept = Math.ceil((accept - reject) / 2);
        reject = 1 - accept;
    }
    return {
        accept: sideOf(views.accept, targets.false_pass, accept),
        reject: sideOf(views.reject, targets.false_reject, reject),
    };
}
/** In steps of the grid. Undefined where none is safe, or where the safe ones settle nothing. */
function cutoffOf({ wrong, best }, target) {
    const limit = toleranceLimit(wrong, target);
    if (limit === undefined)
        return undefined;
    const cutoff = Math.round(limit * GRID) + 1;
    return cutoff / GRID <= best ? cutoff : undefined;
}
function sideOf({ wrong, best, labels }, target, cutoff) {
    const size = sizeOf(wrong);
    const evidence = { target, cases: Number(size.toFixed(1)) };
    if (cutoff !== undefined) {
        const { share: error, upper: error_upper } = shareFrom(wrong, cutoff / GRID);
        return { state: "found", threshold: Math.abs(cutoff) / GRID, ...evidence, error, error_upper };
    }
    const shortfall = (needed) => {
        const more_cases = Math.max(1, Math.ceil(needed - size));
        return { more_cases, more_labels: size === 0 ? null : Math.ceil((more_cases * labels) / size) };
    };
    const least = sizeNeeded(target);
    if (size < least)
        return { state: "too_few", threshold: null, ...evidence, ...shortfall(least) };
    const { share } = shareFrom(wrong, best);
    const needed = share < target ? sizeNeeded(target, share) : Number.POSITIVE_INFINITY;
    const more = Number.isFinite(needed) ? shortfall(needed) : { more_cases: null, more_labels: null };
    return { state: "overlap", threshold: null, ...evidence, ...more };
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/sample.ts
/**
 * Turns traces into independent cases' worth of evidence, for the bounds.
 *
 * A sample is worth no more than its most thinly sampled part: where 1 early pass in 10 was audited, a deferred
 * trace that was sure to be verified counts a tenth. Counting it whole would let many verified deferrals hide that
 * few passes were looked at. Then a case's traces share one case's weight, as if they always went the same way.
 */
function pool(samples) {
    const parts = samples.map((sample) => {
        const verified = sample.verified.filter(({ held }) => held !== "reject");
        const rate = verified.reduce((least, { probability }) => Math.min(least, probability), 1);
        return { ...sample, verified, rate };
    });
    const expected = new Map();
    for (const { scored, rate } of parts) {
        for (const { case_id } of scored)
            expected.set(case_id, (expected.get(case_id) ?? 0) + rate);
    }
    const weigh = (trace, rate) => {
        const fellows = (expected.get(trace.case_id) ?? rate) - rate;
        return { trace, weight: rate / (trace.probability ?? 1) / (1 + fellows) };
    };
    return {
        verified: parts.flatMap(({ verified, rate }) => verified.map((trace) => weigh(trace, rate))),
        unknown: parts.flatMap(({ unknown, rate }) => unknown.map((trace) => weigh(trace, rate))),
    };
}

// EXTERNAL MODULE: ./src/flywheel/calibration/calibration.ts
var calibration = __webpack_require__(74343);
;// CONCATENATED MODULE: ./src/flywheel/calibration/summary.ts


const BINS = 10;
const OTHER_TARGETS = [0.01, 0.02, 0.05, 0.1, 0.2];
const UNCAUGHT_SHOWN = 20;
function splitOf(points) {
    const total = (wanted) => points.reduce((sum, { good, probability }) => sum + (good === wanted ? 1 / probability : 0), 0);
    return { good: total(true), bad: total(false) };
}
function confusionOf(points, cutoffs) {
    const decisions = points.map((point) => (0,calibration/* decisionOf */.uv)(point, { ...cutoffs, coverage: 0 }));
    const row = (decision) => splitOf(points.filter((_, at) => decisions[at] === decision));
    return { pass: row("pass"), defer: row("defer"), reject: row("reject") };
}
function effectOf(points, cutoffs) {
    const { pass, defer, reject } = confusionOf(points, cutoffs);
    const { good, bad } = splitOf(points);
    const share = (part, whole) => (whole === 0 ? null : part / whole);
    return {
        accept: cutoffs.accept,
        reject: cutoffs.reject,
        passed_among_bad: share(pass.bad, bad),
        bad_among_passed: share(pass.bad, pass.good + pass.bad),
        passed_among_good: share(pass.good, good),
        rejected_among_good: share(reject.good, good),
        deferred: share(defer.good + defer.bad, good + bad),
    };
}
function histogramOf(points) {
    const binOf = ({ confidence }) => Math.min(BINS - 1, Math.floor(confidence * BINS + 1e-9));
    return Array.from({ length: BINS }, (_, bin) => ({
        from: bin / BINS,
        to: (bin + 1) / BINS,
        ...splitOf(points.filter((point) => binOf(point) === bin)),
    }));
}
/** The trade between false passes and the share left for L3: what other targets would have given. */
function tradeOf(evidence, targets, band) {
    const points = evidence.verified.map(({ trace }) => trace);
    const all = [...new Set([...OTHER_TARGETS, targets.false_pass])].sort((a, b) => a - b);
    return all.map((false_pass) => {
        const { accept, reject } = fit(evidence, { ...targets, false_pass });
        return { false_pass, ...effectOf(points, { accept: accept.threshold, reject: reject.threshold, band }) };
    });
}
/**
 * The bad traces that no signal flagged, the most convincing first. A table has no signals: there they are the
 * bad rows that score as well as the median good one.
 */
function uncaughtOf(traces) {
    const best = traces.toSorted((a, b) => b.confidence - a.confidence);
    const goods = best.filter(({ good }) => good);
    const typical = goods[goods.length >> 1]?.confidence ?? 1;
    const found = best.filter(({ good, unflagged, confidence }) => !good && (unflagged ?? confidence >= typical));
    const shown = found.slice(0, UNCAUGHT_SHOWN);
    return {
        count: found.length,
        traces: shown.map(({ case_id, trial, confidence, detail }) => ({ case_id, trial, confidence, detail })),
    };
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/assess.ts




/** Thresholds that leave more than this share to L3 spare little of its cost. */
const MOSTLY_DEFERRED = 0.5;
/** Fits the thresholds, and shows what they would do beside those in force. */
function assess({ samples, warnings }, targets, band, old) {
    const evidence = pool(samples);
    const traces = evidence.verified.map(({ trace }) => trace);
    const fitted = fit(evidence, targets);
    const cutoffs = { accept: fitted.accept.threshold, reject: fitted.reject.threshold, band };
    const effect = effectOf(traces, cutoffs);
    const good = traces.filter((trace) => trace.good).length;
    const bothFitted = fitted.accept.state !== "too_few" && fitted.reject.state !== "too_few";
    return {
        accept: cutoffs.accept,
        reject: cutoffs.reject,
        message: messageOf(fitted),
        fit: fitted,
        evidence: {
            inputs: samples.filter(({ verified }) => verified.length > 0).map(({ name }) => name),
            traces: traces.length,
            cases: new Set(traces.map(({ case_id }) => case_id)).size,
            good,
            bad: traces.length - good,
            weighted: traces.some(({ probability }) => probability < 1),
            critical: splitOf(samples.flatMap(({ verified }) => verified.filter(({ held }) => held === "reject"))),
        },
        band,
        confusion: confusionOf(traces, cutoffs),
        histogram: histogramOf(traces),
        trade: tradeOf(evidence, targets, band),
        change: { old: old ? { from: old.from, ...effectOf(traces, { ...old, band }) } : null, new: effect },
        overlap: (good > 0 && fitted.accept.state === "overlap") ||
            (bothFitted && (effect.deferred ?? 0) > MOSTLY_DEFERRED),
        uncaught: uncaughtOf(traces),
        warnings,
    };
}
function messageOf({ accept }) {
    const goal = `false passes at or under ${Number((accept.target * 100).toPrecision(3))}%`;
    if (accept.state === "found")
        return `Accepting from ${accept.threshold} keeps ${goal}, with 95% confidence.`;
    if (accept.state === "overlap")
        return `No threshold that passes a good trace keeps ${goal}.`;
    return `There are too few labels to keep ${goal}: it takes at least ${(0,phrases/* count */.U9)(accept.more_cases, "more bad case")}.`;
}

// EXTERNAL MODULE: ./src/flywheel/calibration/drift.ts + 1 modules
var drift = __webpack_require__(5922);
// EXTERNAL MODULE: ./src/flywheel/calibration/file.ts
var calibration_file = __webpack_require__(75525);
// EXTERNAL MODULE: ./src/flywheel/labels/merge.ts
var merge = __webpack_require__(13642);
// EXTERNAL MODULE: ./src/flywheel/truth.ts
var truth = __webpack_require__(47833);
// EXTERNAL MODULE: ./src/cascade/ruling.ts
var ruling = __webpack_require__(75593);
;// CONCATENATED MODULE: ./src/flywheel/calibration/from-run.ts


const DOUBTS = ["judges_disagree", "quote_not_found", "judge_unsure"];
/** The share of a route that its sampled traces must account for, by their own probabilities, to stand for it. */
const LEAST_ACCOUNTED = 0.5;
function sampleOfRun(name, traces, truthOf) {
    const entries = traces.map((trace) => ({ trace, known: truthOf(trace) }));
    const open = entries.filter(({ trace }) => isOpen(trace));
    const routes = ["pass", "defer", "reject"].map((decision) => routeOf(decision, open.filter(({ trace }) => trace.early?.decision === decision)));
    const fault = faultOf(open, routes);
    if (fault)
        return { name, scored: [], verified: [], unknown: [], warnings: [`${name} is left out: ${fault}`] };
    const rejected = entries.flatMap(({ trace, known }) => isVetoed(trace) && known?.probability ? [verifiedOf(trace, known, known.probability)] : []);
    return {
        name,
        scored: open.map(({ trace }) => scoredOf(trace)),
        verified: [...routes.flatMap(({ verified }) => verified), ...rejected],
        unknown: routes.flatMap(({ unknown }) => unknown),
        warnings: routes.flatMap((route) => warningsOf(name, route)),
    };
}
function isVetoed({ early }) {
    return early?.reason === ruling/* CRITICAL_FAILURE */.NQ;
}
/** Whether thresholds apply to the trace: L2 scored it, and no critical signal rejected it. */
function isOpen(trace) {
    return trace.early?.tier === "L2" && trace.early.confidence !== null && !isVetoed(trace);
}
/**
 * A route that is verified whole needs no weights. Otherwise each sampled trace stands for 1 / its probability,
 * scaled so that together they stand for the route as it is, which also allows for a queue left half done.
 */
function routeOf(decision, entries) {
    const whole = entries.every(({ known }) => known);
    const sampled = entries.flatMap(({ trace, known }) => {
        const probability = whole ? 1 : known?.probability;
        return known && probability ? [verifiedOf(trace, known, probability)] : [];
    });
    const accounted = sampled.reduce((sum, { probability }) => sum + 1 / probability, 0);
    const found = entries.filter(({ known }) => known).length;
    if (accounted < LEAST_ACCOUNTED * entries.length) {
        return {
            decision,
            verified: [],
            unknown: entries.map(({ trace }) => scoredOf(trace)),
            unweighted: found,
        };
    }
    const scaled = (probability) => Math.min(1, Number(((probability * accounted) / entries.length).toPrecision(4)));
    const verified = sampled.map((trace) => ({ ...trace, probability: scaled(trace.probability) }));
    return { decision, verified, unknown: [], unweighted: found - sampled.length };
}
function faultOf(open, routes) {
    if (open.length === 0) {
        return "no trace in it has a confidence from L2. Thresholds are fitted to a judge's scores, on traces that no critical signal rejected.";
    }
    const mend = "Label the run's whole queue, give its stage an `audit`, or use a baseline or a release run with L3.";
    if (!open.some(({ known }) => known))
        return `none of its traces has a label or a finding from L3. ${mend}`;
    const passesUnseen = routes.some(({ decision, unknown }) => decision === "pass" && unknown.length > 0);
    return passesUnseen || routes.every(({ verified }) => verified.length === 0)
        ? `its verified traces are no random sample of those that L2 let through. ${mend}`
        : undefined;
}
function warningsOf(name, { decision, unknown, unweighted }) {
    const kind = `${{ pass: "passed", defer: "deferred", reject: "rejected", error: "failed" }[decision]} trace`;
    if (unknown.length > 0) {
        return [
            `${name}: no random sample stands for ${(0,phrases/* count */.U9)(unknown.length, kind)}. The bounds assume the worst of each.`,
        ];
    }
    return unweighted === 0
        ? []
        : [`${name}: the labels of ${(0,phrases/* count */.U9)(unweighted, kind)} are not counted, as no random draw picked them.`];
}
function scoredOf({ case_id, early }) {
    return { case_id, confidence: early?.confidence ?? 0 };
}
function verifiedOf(trace, { good, detail }, probability) {
    const doubted = DOUBTS.includes(trace.early?.reason ?? "");
    return {
        ...scoredOf(trace),
        good,
        probability,
        held: isVetoed(trace) ? "reject" : doubted ? "defer" : undefined,
        trial: trace.trial,
        unflagged: trace.signals.every(({ tier, passed }) => passed || tier === "L3"),
        detail,
    };
}

// EXTERNAL MODULE: ./src/io/table.ts
var table = __webpack_require__(32648);
// EXTERNAL MODULE: ./src/io/table-cells.ts
var table_cells = __webpack_require__(27672);
;// CONCATENATED MODULE: ./src/flywheel/calibration/from-table.ts




/** A row whose `pass` is blank was scored and not verified. */
async function sampleOfTable({ name, file }) {
    const { rows, columns } = await (0,table/* readTable */.xz)(file, { required: ["case_id", "confidence", "pass"] });
    const weighted = columns.includes("probability");
    const read = rows.map((row) => ({ row, scored: from_table_scoredOf(row), good: (0,table_cells/* cellBoolean */.dF)(row, "pass") }));
    const verified = read.flatMap(({ row, scored, good }) => good === undefined ? [] : [{ ...scored, good, probability: weighted ? probabilityOf(row) : 1 }]);
    const blank = rows.length - verified.length;
    const warning = `${name}: "pass" is blank in ${(0,phrases/* count */.U9)(blank, "row")}. The guarantee holds only if the others were picked at random; if not, give each one's chance in a "probability" column.`;
    return {
        name,
        scored: read.flatMap(({ scored, good }) => (weighted || good !== undefined ? [scored] : [])),
        verified,
        unknown: [],
        warnings: blank > 0 && !weighted ? [warning] : [],
    };
}
function from_table_scoredOf(row) {
    const [case_id, confidence] = [(0,table_cells/* cellText */.Ie)(row, "case_id"), (0,table_cells/* cellNumber */.W4)(row, "confidence")];
    if (case_id === undefined)
        throw new errors/* InputError */.dz('"case_id" is blank.', "Name the row's case.", row.place);
    if (confidence === undefined || confidence < 0 || confidence > 1) {
        const problem = `"confidence" is ${confidence ?? "blank"}, not a number from 0 to 1.`;
        throw new errors/* InputError */.dz(problem, "Scale the judge's score to that range, or remove the row.", row.place);
    }
    return { case_id, confidence };
}
function probabilityOf(row) {
    const probability = (0,table_cells/* cellNumber */.W4)(row, "probability");
    if (probability !== undefined && probability > 0 && probability <= 1)
        return probability;
    const problem = `"probability" is ${probability ?? "blank"}, not a number over 0 and up to 1.`;
    throw new errors/* InputError */.dz(problem, "Give the chance that this row was picked to be verified.", row.place);
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/gather.ts







/** Joins the labels to the runs, and takes a sample from each run and table. Truth from before `opening` is dropped. */
async function gather(sources, labels, opening) {
    const isRecent = (time) => time === undefined || Date.parse(time) >= opening;
    const all = (0,merge/* mergeLabels */.Mr)(labels);
    const recent = new Map([...all].filter(([, label]) => isRecent(label.labels.at(-1)?.time)));
    const truthIn = (run, trace) => {
        const hash = trace.trace_hash ?? "";
        return (all.has(hash) ? recent.has(hash) : isRecent(run.time)) ? (0,truth/* knownAbout */.l)(trace, recent) : undefined;
    };
    const samples = [];
    const runs = sources.filter((source) => source.kind === "run");
    for (const run of runs)
        samples.push(sampleOfRun(run.name, run.traces, (trace) => truthIn(run, trace)));
    const origin = originOf(runs.filter((_, at) => samples[at]?.verified.length));
    for (const source of sources)
        if (source.kind === "table")
            samples.push(await sampleOfTable(source));
    const undated = sources.filter((source) => source.kind === "table" || (source.kind === "run" && !source.time));
    const warnings = [...samples.flatMap((sample) => sample.warnings), ...labelWarnings(recent, runs)];
    if (Number.isFinite(opening) && undated.length > 0) {
        warnings.push(`The window does not apply to the findings in ${(0,phrases/* list */.p_)(undated.map(({ name }) => name))}, which have no dates.`);
    }
    return { samples, origin, warnings };
}
function originOf(runs) {
    const [first] = runs;
    if (!first)
        return null;
    const judge = (0,flywheel_sources/* commonJudge */.JP)(runs);
    const other = runs.find(({ checks }) => checks !== first.checks);
    if (other) {
        const problem = `${first.name} and ${other.name} were run with different checks.`;
        throw new errors/* InputError */.dz(problem, "Their confidences cannot be pooled. Leave out the older one.");
    }
    return {
        rubric_hash: judge?.rubric.hash ?? null,
        judge_fingerprint: judge?.fingerprint ?? null,
        checks_fingerprint: first.checks,
        agent_models: [...new Set(runs.flatMap(({ agentModels }) => agentModels))].sort(),
    };
}
function labelWarnings(labels, runs) {
    if (runs.length === 0)
        return [];
    const hashes = new Set(runs.flatMap(({ traces }) => traces.map(({ trace_hash }) => trace_hash)));
    const joined = [...labels.values()].filter(({ trace_hash }) => hashes.has(trace_hash));
    const [apart, disputed] = [labels.size - joined.length, joined.filter((label) => label.disputed).length];
    return [
        ...(apart > 0
            ? [
                `The inputs lack ${(0,phrases/* count */.U9)(apart, "labelled trace")}. To count those labels, add the runs that they were given on.`,
            ]
            : []),
        ...(disputed > 0 ? [`Reviewers disagree on ${(0,phrases/* count */.U9)(disputed, "trace")}, counted as bad.`] : []),
    ];
}

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(73024);
;// CONCATENATED MODULE: ./src/flywheel/calibration/previous.ts




async function previousCalibration(file, force) {
    if (!(0,external_node_fs_.existsSync)(file))
        return undefined;
    try {
        return await (0,calibration_file/* readCalibration */.h)(file);
    }
    catch (error) {
        if (!(error instanceof errors/* InputError */.dz))
            throw error;
        if (force)
            return undefined;
        throw new errors/* InputError */.dz(error.problem, "Choose another file with --out, or replace it with --force.", error.place);
    }
}
/**
 * Whether the new fit would lose a threshold only for want of labels. One that is lost to an overlap is evidence
 * against the old threshold, and so is a change of judge: those replace it.
 */
function wouldLose(previous, next, fitted) {
    if (!previous || (next.origin && (0,apply/* changesSince */.sR)(previous.origin, next.origin).length > 0))
        return false;
    const lostTo = (state) => ["accept", "reject"].some((side) => previous[side] !== null && fitted[side].state === state);
    return lostTo("too_few") && !lostTo("overlap");
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/window.ts

const DAY = 86_400_000;
/** When the window opens, in milliseconds. */
function openingOf(window, labels, now) {
    if (!window)
        return Number.NEGATIVE_INFINITY;
    if ("days" in window)
        return now.getTime() - window.days * DAY;
    const times = [...(0,merge/* mergeLabels */.Mr)(labels).values()].map((merged) => Date.parse(merged.labels.at(-1).time));
    return times.sort((a, b) => b - a)[window.labels - 1] ?? Number.NEGATIVE_INFINITY;
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/calibrate.ts














const DEFAULT_TARGET = 0.05;
/** Fits thresholds, and writes them for `run` to use. Paths are relative to the host's working directory. */
async function calibrate(request, host) {
    const { cwd } = host;
    const project = await (0,flywheel_sources/* projectIfAny */.Xl)(request.config, cwd);
    const file = fileOf(request, project, cwd);
    const previous = await previousCalibration(file, request.force === true);
    const targets = targetsOf(request, previous);
    const sources = await sourcesOf(request, project, cwd);
    const labels = await (0,flywheel_sources/* labelsFor */.dS)(sources, project, cwd);
    const gathered = await gather(sources, labels, openingOf(request.window, labels, host.now()));
    const band = project?.config.verify ? project.config.thresholds.band : 0;
    const assessed = assess(gathered, targets, band, inForce(previous, gathered, project));
    const next = calibrationOf(assessed, gathered, targets, host);
    const saving = async () => {
        if (request.dryRun)
            return (0,flywheel_saving/* skipped */.h)(file, cwd, "This was a dry run.");
        if (assessed.evidence.traces === 0)
            return (0,flywheel_saving/* skipped */.h)(file, cwd, "There is nothing to fit.");
        if (request.force || !wouldLose(previous, next, assessed.fit)) {
            return (0,flywheel_saving/* save */.U)(file, cwd, (to) => (0,calibration_file/* writeCalibration */.w)(to, next));
        }
        return (0,flywheel_saving/* skipped */.h)(file, cwd, "It holds a threshold that these few labels cannot replace. Use --force to replace it.");
    };
    const warnings = [...assessed.warnings, ...(project && !project.config.verify ? withoutL3(assessed) : [])];
    return { ...assessed, warnings, saved: await saving() };
}
/** Nothing settles what such a project's judge defers, which changes what the thresholds mean. */
function withoutL3({ accept, evidence }) {
    if (evidence.traces === 0)
        return [];
    const effect = accept === null
        ? "with no `accept`, nothing can pass a trace, and runs are gated on the share not rejected"
        : "what these thresholds defer is rejected, good traces too";
    return [`The config has no \`verify\`, so ${effect}.`];
}
function fileOf({ out }, project, cwd) {
    if (out !== undefined)
        return (0,external_node_path_.resolve)(cwd, out);
    return (0,external_node_path_.resolve)(project?.dir ?? cwd, schema/* configSchema */.Q.shape.calibration.parse(project?.config.calibration));
}
/** A recalibration keeps the targets that the team chose before. */
function targetsOf({ falsePass, falseReject }, previous) {
    const targets = {
        false_pass: falsePass ?? previous?.targets.false_pass ?? DEFAULT_TARGET,
        false_reject: falseReject ?? falsePass ?? previous?.targets.false_reject ?? DEFAULT_TARGET,
    };
    if (Object.values(targets).every((target) => target > 0 && target < 1))
        return targets;
    const mend = "No sample can prove a rate of 0, and a rate of 1 promises nothing. Give a share such as 0.05.";
    throw new errors/* InputError */.dz("A target must lie between 0 and 1.", mend);
}
async function sourcesOf({ inputs = [] }, project, cwd) {
    const mend = "Name run folders, a baseline, or a table of case_id, confidence and pass.";
    const sources = await (0,flywheel_sources/* readSources */.tW)((0,flywheel_sources/* inputsOrBaseline */.A6)(inputs, project, mend), cwd);
    if (sources.some(({ kind }) => kind !== "labels"))
        return sources;
    const join = "Also name the run folders or the baseline whose traces were labelled.";
    throw new errors/* InputError */.dz("Labels alone hold no confidence to fit thresholds to.", join);
}
function inForce(previous, { origin }, project) {
    const applies = previous && !(origin && (0,apply/* changesSince */.sR)(previous.origin, origin).length > 0);
    if (applies)
        return { from: "calibration", accept: previous.accept, reject: previous.reject };
    return project && { from: "config", ...project.config.thresholds };
}
function calibrationOf({ accept, reject }, { samples, origin }, targets, host) {
    const points = samples
        .flatMap(({ verified }) => verified)
        .map(({ case_id, confidence, good, probability, held }) => ({
        case_id,
        confidence,
        good,
        probability,
        held,
    }));
    return {
        version: calibration/* CALIBRATION_VERSION */.Og,
        accept,
        reject,
        targets,
        time: host.now().toISOString(),
        origin,
        distribution: (0,drift/* distributionOf */.AO)(samples.flatMap(({ scored }) => scored)),
        points: (0,mask/* maskDeep */.fI)(points, host.mask),
    };
}


/***/ }),

/***/ 74343:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Og: () => (/* binding */ CALIBRATION_VERSION),
/* harmony export */   Oq: () => (/* binding */ calibrationSchema),
/* harmony export */   uv: () => (/* binding */ decisionOf)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(92857);
/* harmony import */ var _cascade_ruling_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(75593);
/* harmony import */ var _config_fields_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(90081);



const CALIBRATION_VERSION = 1;
const pointSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({
    case_id: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    confidence: _config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM,
    good: zod__WEBPACK_IMPORTED_MODULE_1__/* .boolean */ .zMY(),
    /** The point stands for 1 / `probability` traces. */
    probability: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().gt(0).max(1),
    /** The decision, where no threshold could change it: a critical signal failed, or the judge was in doubt. */
    held: zod__WEBPACK_IMPORTED_MODULE_1__/* ["enum"] */ .k5n(["reject", "defer"]).optional(),
});
const originSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({
    rubric_hash: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().nullable(),
    judge_fingerprint: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().nullable(),
    checks_fingerprint: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    agent_models: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP()),
});
const calibrationSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({
    version: zod__WEBPACK_IMPORTED_MODULE_1__/* .literal */ .euz(CALIBRATION_VERSION),
    accept: _config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM.nullable(),
    reject: _config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM.nullable(),
    targets: zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({ false_pass: _config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM, false_reject: _config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM }),
    time: zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(),
    /** Null for a calibration from bare tables, which applies to any project. */
    origin: originSchema.nullable(),
    /** The confidences of all the traces, verified or not, which a run's are tested against for drift. */
    distribution: zod__WEBPACK_IMPORTED_MODULE_1__/* .object */ .Ikc({ cases: zod__WEBPACK_IMPORTED_MODULE_1__/* .int */ .Whr().min(1), shares: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_1__/* .tuple */ .PVZ([_config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM, _config_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM])) }),
    points: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(pointSchema),
});
/** What the cascade makes of a point under these thresholds. */
function decisionOf({ confidence, held }, thresholds) {
    return held ?? (0,_cascade_ruling_js__WEBPACK_IMPORTED_MODULE_2__/* .byConfidence */ .Yh)(confidence, thresholds, thresholds.band)[0];
}


/***/ }),

/***/ 5922:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  AO: () => (/* binding */ distributionOf),
  UL: () => (/* binding */ drift),
  Ol: () => (/* binding */ widestBand)
});

;// CONCATENATED MODULE: ./src/stats/distance.ts
function distance(a, b) {
    const steps = new Map();
    for (const [value, share] of a.shares)
        steps.set(value, (steps.get(value) ?? 0) + share);
    for (const [value, share] of b.shares)
        steps.set(value, (steps.get(value) ?? 0) - share);
    let [lead, gap, shift, last] = [0, 0, 0, 0];
    for (const [value, step] of [...steps].sort(([x], [y]) => x - y)) {
        shift += Math.abs(lead) * (value - last);
        lead += step;
        gap = Math.max(gap, Math.abs(lead));
        last = value;
    }
    const size = (a.cases * b.cases) / (a.cases + b.cases);
    return { gap, shift, p: Math.min(1, 2 * Math.exp(-2 * size * gap ** 2)) };
}
function meanOf({ shares }) {
    return shares.reduce((sum, [value, share]) => sum + value * share, 0);
}

;// CONCATENATED MODULE: ./src/flywheel/calibration/drift.ts

const SIGNIFICANCE = 0.01;
/** With thousands of cases, a gap under this is significant and of no consequence. */
const SMALLEST_GAP = 0.1;
const WIDENING = { least: 0.02, most: 0.1 };
/** Each case has an equal share, split among its trials. Confidences are rounded to keep the file small. */
function distributionOf(traces) {
    const trials = new Map();
    for (const { case_id } of traces)
        trials.set(case_id, (trials.get(case_id) ?? 0) + 1);
    const shares = new Map();
    for (const { case_id, confidence } of traces) {
        const value = Number(confidence.toFixed(2));
        shares.set(value, (shares.get(value) ?? 0) + 1 / (trials.size * trials.get(case_id)));
    }
    const sorted = [...shares].sort(([a], [b]) => a - b);
    return { cases: trials.size, shares: sorted.map(([value, share]) => [value, Number(share.toFixed(6))]) };
}
/** The most that drift can widen a band to. */
function widestBand(band) {
    return Math.min(1, band + WIDENING.most);
}
/**
 * The wider band, if a run's confidences depart from the calibration's. Like those, `confidences` are L2's, of
 * the traces that no critical signal rejected.
 */
function drift(calibration, confidences, band) {
    if (confidences.length === 0)
        return undefined;
    const [then, now] = [calibration.distribution, distributionOf(confidences)];
    const { gap, shift, p } = distance(then, now);
    if (p >= SIGNIFICANCE || gap < SMALLEST_GAP)
        return undefined;
    const wider = Math.min(widestBand(band), Number((band + Math.max(WIDENING.least, shift)).toFixed(3)));
    const warning = `Drift: confidence is not distributed as it was at calibration (mean ${meanOf(now).toFixed(2)}, then ` +
        `${meanOf(then).toFixed(2)}; the distributions are up to ${Math.round(gap * 100)} points apart). The band ` +
        `is widened from ${band} to ${wider}, so that more is deferred. Label recent traces, and run ` +
        "`tiergate calibrate` again.";
    return { band: wider, warning };
}


/***/ }),

/***/ 75525:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   h: () => (/* binding */ readCalibration),
/* harmony export */   w: () => (/* binding */ writeCalibration)
/* harmony export */ });
/* harmony import */ var _io_write_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(75419);
/* harmony import */ var _versioned_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(27817);
/* harmony import */ var _calibration_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(74343);



function readCalibration(file) {
    const format = { schema: _calibration_js__WEBPACK_IMPORTED_MODULE_2__/* .calibrationSchema */ .Oq, version: _calibration_js__WEBPACK_IMPORTED_MODULE_2__/* .CALIBRATION_VERSION */ .Og };
    return (0,_versioned_js__WEBPACK_IMPORTED_MODULE_1__/* .readVersioned */ .O)(file, { ...format, what: "calibration", command: "calibrate" });
}
/** A line for each key and each point, with the thresholds first, so that the change can be reviewed as a diff. */
function writeCalibration(file, { points, ...rest }) {
    const keys = Object.entries(rest).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
    const lines = points.map((point) => `    ${JSON.stringify(point)}`).join(",\n");
    return (0,_io_write_js__WEBPACK_IMPORTED_MODULE_0__/* .writeWhole */ .f8)(file, `{\n${keys.join("")}  "points": [\n${lines}\n  ]\n}\n`);
}


/***/ }),

/***/ 95316:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   U: () => (/* binding */ save),
/* harmony export */   h: () => (/* binding */ skipped)
/* harmony export */ });
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83916);


function skipped(file, cwd, why) {
    return { state: "skipped", file: (0,node_path__WEBPACK_IMPORTED_MODULE_0__.relative)(cwd, file), why };
}
/** A file that cannot be written must not take the result with it, so the failure is returned and not thrown. */
async function save(file, cwd, write) {
    try {
        await write(file);
        return { state: "written", file: (0,node_path__WEBPACK_IMPORTED_MODULE_0__.relative)(cwd, file) };
    }
    catch (error) {
        if (!(error instanceof _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz))
            throw error;
        return { state: "failed", file: (0,node_path__WEBPACK_IMPORTED_MODULE_0__.relative)(cwd, file), why: `${error.problem} Name another with --out.` };
    }
}


/***/ }),

/***/ 25058:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   A6: () => (/* binding */ inputsOrBaseline),
/* harmony export */   JP: () => (/* binding */ commonJudge),
/* harmony export */   Xl: () => (/* binding */ projectIfAny),
/* harmony export */   dS: () => (/* binding */ labelsFor),
/* harmony export */   tW: () => (/* binding */ readSources)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(51455);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs_promises__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_2__);
/* harmony import */ var _baseline_read_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(51126);
/* harmony import */ var _baseline_replay_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(38216);
/* harmony import */ var _config_load_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(61036);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(83916);
/* harmony import */ var _io_globs_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(24799);
/* harmony import */ var _io_read_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(99322);
/* harmony import */ var _store_run_folder_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(39089);
/* harmony import */ var _labels_files_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(1333);
/* harmony import */ var _labels_store_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(39813);












/** These commands also work on bare tables, so a config is needed only if one was named. */
async function projectIfAny(config, cwd) {
    return config !== undefined || (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.resolve)(cwd, _config_load_js__WEBPACK_IMPORTED_MODULE_5__/* .CONFIG_FILE */ .g2)) ? (0,_config_load_js__WEBPACK_IMPORTED_MODULE_5__/* .loadProject */ .gi)(config, cwd) : undefined;
}
/** The project's labels, and any among the sources. */
async function labelsFor(sources, project, cwd) {
    const named = sources.flatMap((source) => (source.kind === "labels" ? source.labels : []));
    return [...(await (0,_labels_store_js__WEBPACK_IMPORTED_MODULE_11__/* .readLabels */ .k2)(await (0,_labels_files_js__WEBPACK_IMPORTED_MODULE_10__/* .labelFiles */ .U$)(project, cwd))), ...named];
}
/** The inputs that were named or, with none, the project's baseline. */
function inputsOrBaseline(inputs, project, mend) {
    if (inputs.length > 0)
        return [...inputs];
    const baseline = project && (0,node_path__WEBPACK_IMPORTED_MODULE_2__.resolve)(project.dir, project.config.baseline);
    if (baseline && (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(baseline))
        return [baseline];
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_6__/* .InputError */ .dz("No input was named, and there is no baseline to use instead.", mend);
}
/** Reads what paths or globs name, telling each one's kind by its content. */
async function readSources(patterns, cwd) {
    const found = await (0,_io_globs_js__WEBPACK_IMPORTED_MODULE_7__/* .findFiles */ .l)(patterns, cwd, "traces, ratings or labels");
    const sources = [];
    for (const path of new Set(found.map(withRunAsFolder))) {
        sources.push(await readSource(path, (0,node_path__WEBPACK_IMPORTED_MODULE_2__.relative)(cwd, path) || "."));
    }
    return sources;
}
/** A run's own files stand for the run. */
function withRunAsFolder(path) {
    const own = [_store_run_folder_js__WEBPACK_IMPORTED_MODULE_9__/* .RUN_FILES */ .al.result, _store_run_folder_js__WEBPACK_IMPORTED_MODULE_9__/* .RUN_FILES */ .al.decisions];
    const inRun = own.includes((0,node_path__WEBPACK_IMPORTED_MODULE_2__.basename)(path)) && own.every((file) => (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.dirname)(path), file)));
    return inRun ? (0,node_path__WEBPACK_IMPORTED_MODULE_2__.dirname)(path) : path;
}
async function readSource(path, name) {
    if ((await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.stat)(path)).isDirectory())
        return readFolder(path, name);
    const first = await firstRecord(path);
    if ("tiers" in first && "checks" in first)
        return fromBaseline(path, name);
    if (isLabel(first))
        return { kind: "labels", name, labels: await (0,_labels_store_js__WEBPACK_IMPORTED_MODULE_11__/* .readLabels */ .k2)([path]) };
    return { kind: "table", name, file: path };
}
async function readFolder(dir, name) {
    if ((0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, _store_run_folder_js__WEBPACK_IMPORTED_MODULE_9__/* .RUN_FILES */ .al.result)))
        return fromRun(dir, name);
    const files = await (0,_labels_files_js__WEBPACK_IMPORTED_MODULE_10__/* .findLabelFiles */ .l7)([dir], dir);
    if (!(await Promise.all(files.map(firstRecord))).some(isLabel)) {
        const mend = "Name a folder that `tiergate run` or `tiergate review` wrote, or a file.";
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_6__/* .InputError */ .dz("This folder holds neither a run nor labels.", mend, { file: dir });
    }
    return { kind: "labels", name, labels: await (0,_labels_store_js__WEBPACK_IMPORTED_MODULE_11__/* .readLabels */ .k2)(files) };
}
function isLabel(record) {
    return "trace_hash" in record && "by" in record && "version" in record;
}
async function firstRecord(file) {
    if ((0,node_path__WEBPACK_IMPORTED_MODULE_2__.extname)(file).toLowerCase() !== ".jsonl")
        return {};
    for await (const { text, place } of (0,_io_read_js__WEBPACK_IMPORTED_MODULE_8__/* .readLines */ .Se)(file)) {
        if (!(0,_labels_store_js__WEBPACK_IMPORTED_MODULE_11__/* .isTorn */ .aI)(text.trim()))
            return Object((0,_io_read_js__WEBPACK_IMPORTED_MODULE_8__/* .parseJson */ .qF)(text, place));
    }
    return {};
}
async function fromBaseline(file, name) {
    const baseline = await (0,_baseline_read_js__WEBPACK_IMPORTED_MODULE_3__/* .readBaseline */ .m)(file);
    const { judge, checks, agent_models: agentModels } = baseline.header;
    return { kind: "run", name, traces: (0,_baseline_replay_js__WEBPACK_IMPORTED_MODULE_4__/* .baselineTraces */ .G)(baseline), judge, checks, agentModels };
}
async function fromRun(dir, name) {
    const { result, decisions } = await (0,_store_run_folder_js__WEBPACK_IMPORTED_MODULE_9__/* .readRunFolder */ .MW)(dir);
    const { rubric, judge_model: model, judge_fingerprint: fingerprint, time } = result.provenance;
    return {
        kind: "run",
        name,
        // Confirming trials are run only for cases that wavered, so they would overweight those.
        traces: decisions.filter(({ round }) => round !== "confirming"),
        judge: rubric && model !== null && fingerprint !== null ? { model, rubric, fingerprint } : null,
        checks: result.provenance.checks_fingerprint,
        agentModels: result.provenance.agent_models,
        time,
    };
}
/** The one judge behind some runs. Null if none of them had one. */
function commonJudge(runs) {
    const [first, ...rest] = runs.filter(({ judge }) => judge !== null);
    const other = rest.find(({ judge }) => judge?.fingerprint !== first?.judge?.fingerprint);
    if (first && other) {
        const problem = `${first.name} and ${other.name} were scored by different judges or rubrics.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_6__/* .InputError */ .dz(problem, "Their scores cannot be pooled. Leave out the older one.");
    }
    return first?.judge ?? null;
}


/***/ }),

/***/ 47833:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   l: () => (/* binding */ knownAbout)
/* harmony export */ });
/** What is true of a trace: by people's label, or else by L3. */
function knownAbout(trace, labels) {
    const l3 = trace.signals.filter(({ tier }) => tier === "L3");
    // Where L3 only read out a label, the label's route to the reviewer is what counts, not the trace's route to L3.
    const own = l3.some(({ name }) => name === "label") ? undefined : trace.truth;
    const label = trace.trace_hash === undefined ? undefined : labels.get(trace.trace_hash);
    const detail = l3.find(({ passed }) => !passed)?.detail || undefined;
    if (!label)
        return trace.truth && { good: trace.truth.good, probability: own?.probability, detail };
    const chances = [own?.probability, ...label.labels.map(({ picked }) => picked?.probability)];
    const known = chances.filter((chance) => chance !== undefined);
    return {
        good: label.pass,
        probability: known.length > 0 ? Math.max(...known) : undefined,
        detail: label.labels.findLast(({ note }) => note)?.note,
    };
}


/***/ }),

/***/ 27817:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   O: () => (/* binding */ readVersioned)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _io_read_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(99322);
/* harmony import */ var _io_validate_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(25528);
/* harmony import */ var _io_version_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(79288);




/** Reads a JSON file that Tiergate wrote. Nobody edits one, so the mend for a damaged one is to write it anew. */
async function readVersioned(file, format) {
    const value = (0,_io_read_js__WEBPACK_IMPORTED_MODULE_1__/* .parseJson */ .qF)(await (0,_io_read_js__WEBPACK_IMPORTED_MODULE_1__/* .readText */ .yR)(file), { file });
    (0,_io_version_js__WEBPACK_IMPORTED_MODULE_3__/* .checkVersion */ .p)(value, format.version, format.what, { file });
    try {
        return (0,_io_validate_js__WEBPACK_IMPORTED_MODULE_2__/* .validate */ .t)(format.schema, value, { file });
    }
    catch (error) {
        if (!(error instanceof _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz))
            throw error;
        const mend = `Restore the file, or delete it and run \`tiergate ${format.command}\` again.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`This is no valid ${format.what}. ${error.problem}`, mend, { file });
    }
}


/***/ }),

/***/ 63814:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Oo: () => (/* binding */ logChoose),
/* harmony export */   rn: () => (/* binding */ upperBound)
/* harmony export */ });
/* unused harmony exports binomialAtMost, binomialAtLeast, lowerBound */
/* harmony import */ var jstat__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(32453);
/* harmony import */ var jstat__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(jstat__WEBPACK_IMPORTED_MODULE_0__);

function logChoose(n, k) {
    return jstat__WEBPACK_IMPORTED_MODULE_0___default().gammaln(n + 1) - jstat__WEBPACK_IMPORTED_MODULE_0___default().gammaln(k + 1) - jstat__WEBPACK_IMPORTED_MODULE_0___default().gammaln(n - k + 1);
}
/** The chance of at most `k` successes in `n` tries. It sums the terms, so a tiny tail does not become 0. */
function binomialAtMost(k, n, p) {
    if (k < 0)
        return 0;
    if (k >= n || p <= 0)
        return 1;
    if (p >= 1)
        return 0;
    return k < n * p ? tailBelow(k, n, p) : 1 - tailBelow(n - k - 1, n, 1 - p);
}
/** The chance of at least `k` successes in `n` tries. */
function binomialAtLeast(k, n, p) {
    return binomialAtMost(n - k, n, 1 - p);
}
/** `k` is under the mean, so the terms only shrink on the way down to 0. */
function tailBelow(k, n, p) {
    let term = Math.exp(logChoose(n, k) + k * Math.log(p) + (n - k) * Math.log1p(-p));
    let sum = 0;
    for (let at = k; at >= 0 && term > sum * Number.EPSILON; at--) {
        sum += term;
        term *= (at * (1 - p)) / ((n - at + 1) * p);
    }
    return sum;
}
/** The one-sided Clopper-Pearson upper bound on a share seen `k` times in `n`. Neither need be whole. */
function upperBound(k, n, confidence = 0.95) {
    return k >= n ? 1 : jstat__WEBPACK_IMPORTED_MODULE_0___default().beta.inv(confidence, k + 1, n - k);
}
/** The one-sided Clopper-Pearson lower bound. */
function lowerBound(k, n, confidence = 0.95) {
    return 1 - upperBound(n - k, n, confidence);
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
