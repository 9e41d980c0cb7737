export const id = 456;
export const ids = [456];
export const modules = {

/***/ 26360:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   _: () => (/* binding */ pinnedTrials),
/* harmony export */   d: () => (/* binding */ BASELINE_VERSION)
/* harmony export */ });
const BASELINE_VERSION = 1;
/** The most trials that a case has. */
function pinnedTrials({ cases }) {
    return [...cases.values()].reduce((most, { trials }) => Math.max(most, trials.length), 0);
}


/***/ }),

/***/ 51126:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  n: () => (/* binding */ parseBaseline),
  m: () => (/* binding */ readBaseline)
});

// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/io/read.ts
var read = __webpack_require__(99322);
// EXTERNAL MODULE: ./src/io/validate.ts
var validate = __webpack_require__(25528);
// EXTERNAL MODULE: ./src/io/version.ts
var version = __webpack_require__(79288);
// EXTERNAL MODULE: ./src/baseline/baseline.ts
var baseline_baseline = __webpack_require__(26360);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
// EXTERNAL MODULE: ./src/cascade/signal.ts
var signal = __webpack_require__(36108);
;// CONCATENATED MODULE: ./src/baseline/format.ts



const share = schemas/* number */.aig().min(0).max(1);
const judgeIdentity = schemas/* object */.Ikc({
    model: schemas/* string */.YjP(),
    rubric: schemas/* object */.Ikc({ name: schemas/* string */.YjP(), version: schemas/* string */.YjP(), hash: schemas/* string */.YjP() }),
    fingerprint: schemas/* string */.YjP(),
});
const headerSchema = schemas/* object */.Ikc({
    version: schemas/* literal */.euz(baseline_baseline/* BASELINE_VERSION */.d),
    agent_version: schemas/* string */.YjP().nullable(),
    agent_models: schemas/* array */.YOg(schemas/* string */.YjP()),
    tiers: schemas/* array */.YOg(schemas/* enum */.k5n(signal/* TIERS */.i)).min(1),
    checks: schemas/* string */.YjP(),
    judge: judgeIdentity.nullable(),
    verify: schemas/* object */.Ikc({ fingerprint: schemas/* string */.YjP(), judge: judgeIdentity.nullable() }).nullable(),
    policy: schemas/* string */.YjP(),
    thresholds: schemas/* object */.Ikc({ accept: share.nullable(), reject: share.nullable(), coverage: share, band: share }),
});
const storedSignal = schemas/* object */.Ikc({
    name: schemas/* string */.YjP(),
    passed: schemas/* boolean */.zMY(),
    score: share,
    critical: schemas/* boolean */.zMY(),
    weight: schemas/* number */.aig().min(0).optional(),
    yields_to_l3: schemas/* boolean */.zMY().optional(),
    agent: schemas/* string */.YjP().optional(),
    detail: schemas/* string */.YjP().optional(),
    rating: schemas/* number */.aig().optional(),
    quote_found: schemas/* boolean */.zMY().optional(),
    votes: schemas/* array */.YOg(schemas/* number */.aig()).optional(),
});
const storedFinding = schemas/* object */.Ikc({
    /** Signals that passed with a full score and no weight, by name: nothing else about them bears on a decision. */
    passed: schemas/* array */.YOg(schemas/* string */.YjP()).optional(),
    signals: schemas/* array */.YOg(storedSignal).optional(),
    unchecked: schemas/* int */.Whr().min(0).optional(),
    doubt: schemas/* enum */.k5n(["judges_disagree", "quote_not_found", "judge_unsure"]).optional(),
    judge_confidence: share.optional(),
    verified: schemas/* boolean */.zMY().optional(),
});
/** Every line after the first: one trial. Lines are sorted by case and trial, so a diff shows just what moved. */
const trialSchema = schemas/* object */.Ikc({
    case_id: schemas/* string */.YjP(),
    trial: schemas/* int */.Whr().min(0),
    scenario: schemas/* string */.YjP().optional(),
    L1: storedFinding,
    L2: storedFinding.optional(),
    L3: storedFinding.optional(),
    measures: schemas/* object */.Ikc({
        turns: schemas/* number */.aig(),
        tool_calls: schemas/* number */.aig(),
        repeated_calls: schemas/* number */.aig(),
        tool_errors: schemas/* number */.aig(),
        tokens: schemas/* number */.aig().optional(),
        cost: schemas/* number */.aig().optional(),
        seconds: schemas/* number */.aig().optional(),
    }),
    tools: schemas/* array */.YOg(schemas/* string */.YjP()),
    handed_over: schemas/* boolean */.zMY().optional(),
    case_hash: schemas/* string */.YjP(),
    trace_hash: schemas/* string */.YjP().optional(),
});

;// CONCATENATED MODULE: ./src/baseline/read.ts






const MEND = "Restore the baseline from git, or write it again with `tiergate pin`.";
async function readBaseline(file) {
    let baseline;
    for await (const { text, place } of (0,read/* readLines */.Se)(file))
        baseline = withLine(baseline, text, place);
    return whole(baseline, file);
}
function parseBaseline(text, file) {
    let baseline;
    for (const [at, line] of text.split("\n").entries()) {
        if (line.trim() !== "")
            baseline = withLine(baseline, line.trim(), { file, line: at + 1 });
    }
    return whole(baseline, file);
}
function whole(baseline, file) {
    if (!baseline?.cases.size)
        throw new errors/* InputError */.dz("The baseline holds no trial.", MEND, { file });
    return baseline;
}
function parseLine(schema, text, place) {
    try {
        return (0,validate/* validate */.t)(schema, (0,read/* parseJson */.qF)(text, place), place);
    }
    catch (error) {
        if (!(error instanceof errors/* InputError */.dz))
            throw error;
        const problem = /^[<=>]{7}/.test(text) ? "It holds a merge conflict." : error.problem;
        throw new errors/* InputError */.dz(`The baseline is damaged. ${problem}`, MEND, place);
    }
}
function withLine(baseline, text, place) {
    if (!baseline) {
        (0,version/* checkVersion */.p)(parseLine(headerSchema.pick({}).loose(), text, place), baseline_baseline/* BASELINE_VERSION */.d, "baseline", place);
        return { header: parseLine(headerSchema, text, place), cases: new Map() };
    }
    const stored = parseLine(trialSchema, text, place);
    const { case_id, trial, scenario, measures, tools, handed_over, case_hash, trace_hash } = stored;
    const pinned = baseline.cases.get(case_id) ?? { fingerprint: case_hash, trials: [] };
    if (pinned.fingerprint !== case_hash || pinned.trials.some((other) => other.trial === trial)) {
        throw new errors/* InputError */.dz(`The baseline is damaged. It holds case "${case_id}" twice.`, MEND, place);
    }
    const findings = findingsOf(stored, baseline.header);
    const facts = { measures, tools, handed_over };
    pinned.trials.push({ case_id, trial, round: "first", scenario, findings, facts, trace_hash });
    baseline.cases.set(case_id, pinned);
    return baseline;
}
function findingsOf({ L1, L2, L3 }, header) {
    return {
        L1: findingOf(L1, "L1", null),
        L2: L2 && findingOf(L2, "L2", header.judge),
        L3: L3 && findingOf(L3, "L3", header.verify?.judge ?? null),
    };
}
function findingOf(stored, tier, judge) {
    const { passed = [], signals = [], unchecked, doubt, judge_confidence: confidence, verified } = stored;
    return {
        status: "checked",
        signals: [
            ...passed.map((name) => ({ name, tier, passed: true, score: 1, critical: false, detail: "" })),
            ...signals.map((signal) => signalOf(signal, tier, judge)),
        ],
        unchecked,
        doubt,
        judge: confidence === undefined ? undefined : { request: "", confidence },
        verified,
    };
}
function signalOf(stored, tier, judge) {
    const { rating, quote_found = false, votes, detail = "", ...rest } = stored;
    if (rating === undefined || !judge)
        return { ...rest, tier, detail };
    const source = { rubric_version: judge.rubric.version, rubric_hash: judge.rubric.hash, model: judge.model };
    return { ...rest, tier, detail, judgement: { rating, quote: "", quote_found, votes, ...source } };
}


/***/ }),

/***/ 57288:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   D: () => (/* binding */ truthOf),
/* harmony export */   LD: () => (/* binding */ decide),
/* harmony export */   RW: () => (/* binding */ dueTier)
/* harmony export */ });
/* harmony import */ var _text_fingerprint_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(10739);
/* harmony import */ var _policy_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(96202);
/* harmony import */ var _ruling_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(75593);
/* harmony import */ var _signal_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(36108);




function goesOn({ decision, reason, tiers }, { mode }) {
    if (mode === "cascade" || decision === "error")
        return decision === "defer";
    return tiers.length > 1 || reason !== _ruling_js__WEBPACK_IMPORTED_MODULE_1__/* .CRITICAL_FAILURE */ .NQ;
}
/**
 * The draw depends on the trace alone. A decision therefore does too, and an unchanged agent's trials stay
 * exchangeable with the baseline's, on which the audit is replayed.
 */
function isAudited({ decision, tiers }, evidence, policy) {
    if (!(0,_policy_js__WEBPACK_IMPORTED_MODULE_2__/* .audits */ .xs)(policy) || tiers.includes("L3") || decision === "reject" || decision === "error")
        return false;
    return (0,_text_fingerprint_js__WEBPACK_IMPORTED_MODULE_0__/* .draw */ .$)(policy.seed, "audit", evidence.trace_hash ?? evidence.case_id) < policy.audit;
}
function route(evidence, policy) {
    const { findings } = evidence;
    let final = (0,_ruling_js__WEBPACK_IMPORTED_MODULE_1__/* .rule */ .Hu)(findings, ["L1"], policy);
    let early = final;
    for (const tier of (0,_policy_js__WEBPACK_IMPORTED_MODULE_2__/* .allowedTiers */ .kr)(policy).slice(1)) {
        if (!goesOn(final, policy))
            break;
        if (!findings[tier])
            return { final, early, audited: false, due: tier };
        final = (0,_ruling_js__WEBPACK_IMPORTED_MODULE_1__/* .rule */ .Hu)(findings, [...final.tiers, tier], policy);
        if (tier === "L2" && early.decision === "defer")
            early = final;
    }
    if (!isAudited(final, evidence, policy))
        return { final, early, audited: false };
    if (!findings.L3)
        return { final, early, audited: false, due: "L3" };
    return { final: (0,_ruling_js__WEBPACK_IMPORTED_MODULE_1__/* .rule */ .Hu)(findings, [...final.tiers, "L3"], policy), early, audited: true };
}
/** The next tier that a trace must go through, or undefined once the policy needs no more. */
function dueTier(evidence, policy) {
    return evidence.findings.L1 ? route(evidence, policy).due : "L1";
}
/** The full record of a trace's decision. Findings of tiers that the policy does not reach have no part in it. */
function decide(evidence, policy) {
    const { case_id, trial, round, scenario, findings, facts, trace_hash } = evidence;
    const { final, early, audited } = route(evidence, policy);
    const signals = (0,_ruling_js__WEBPACK_IMPORTED_MODULE_1__/* .signalsOf */ .B7)(findings, final.tiers);
    const reached = (tier) => final.tiers.includes(tier) ? findings[tier] : undefined;
    const judged = reached("L2");
    const failure = final.tiers.map(reached).find((finding) => finding?.status === "failed");
    return {
        case_id,
        trial,
        scenario,
        round,
        decision: final.decision,
        reason: final.reason,
        error: final.decision === "error" ? failure?.detail : undefined,
        tiers: final.tiers,
        confidence: final.confidence,
        coverage: final.coverage,
        signals,
        judge: judged?.status === "checked" ? judged.judge : undefined,
        dimensions: ratingsOf(judged?.signals ?? []),
        hard_errors: signals.filter(isHardError).map(({ name }) => name),
        measures: facts.measures,
        tools: facts.tools,
        handed_over: facts.handed_over,
        early: {
            decision: early.decision,
            reason: early.reason,
            confidence: early.confidence,
            tier: early.tiers.at(-1),
        },
        truth: truthOf({ L1: findings.L1, L3: reached("L3") }, audited ? policy.audit : 1),
        trace_hash,
    };
}
function ratingsOf(signals) {
    return Object.fromEntries(signals.flatMap(({ name, judgement }) => (judgement ? [[name, judgement.rating]] : [])));
}
/** A check that the user made not critical is no hard error either. */
function isHardError({ name, passed, critical, judgement }) {
    return !passed && critical && !judgement && _signal_js__WEBPACK_IMPORTED_MODULE_3__/* .HARD_ERRORS */ .W.includes(name);
}
/** What is known to be true of a trace from these findings, whatever the judge made of it. */
function truthOf({ L1, L3 }, probability = 1) {
    const failsCritically = (finding) => finding?.signals?.some(({ critical, passed }) => critical && !passed) ?? false;
    if (failsCritically(L1))
        return { good: false, probability: 1 };
    if (failsCritically(L3))
        return { good: false, probability };
    return L3?.status === "checked" && L3.verified !== undefined
        ? { good: L3.verified, probability }
        : undefined;
}


/***/ }),

/***/ 57988:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   W: () => (/* binding */ rounded),
/* harmony export */   i: () => (/* binding */ confidenceOf)
/* harmony export */ });
const PASSED_PART = 0.6;
const EARLIER_FAILURE_WEIGHT = 0.1;
/** Six decimals, so that a sum which should land on a threshold does not miss it by a rounding error. */
function rounded(value) {
    return Math.round(value * 1e6) / 1e6;
}
/**
 * How good a trace looks, from 0 to 1, by the deepest tier's signals and the failures before it. Earlier passes
 * are left out: a row of trivial ones would drown a poor score from the judge.
 */
function confidenceOf(deepest, earlierFailures = []) {
    const weightOf = (signal) => signal.weight ?? 1 / deepest.length;
    const worth = ({ passed, score }) => (passed ? PASSED_PART : 0) + (1 - PASSED_PART) * score;
    const weights = deepest.reduce((sum, signal) => sum + weightOf(signal), 0);
    if (weights === 0)
        return 0;
    const own = deepest.reduce((sum, signal) => sum + weightOf(signal) * worth(signal), 0) / weights;
    const earlier = earlierFailures.reduce((sum, signal) => sum + EARLIER_FAILURE_WEIGHT * worth(signal), 0);
    return rounded((own + earlier) / (1 + EARLIER_FAILURE_WEIGHT * earlierFailures.length));
}


/***/ }),

/***/ 96202:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   CJ: () => (/* binding */ withBand),
/* harmony export */   QL: () => (/* binding */ canPass),
/* harmony export */   kr: () => (/* binding */ allowedTiers),
/* harmony export */   pq: () => (/* binding */ usedTiers),
/* harmony export */   xs: () => (/* binding */ audits)
/* harmony export */ });
function allowedTiers({ configured, maxTier }) {
    return configured.filter((tier) => tier <= maxTier);
}
function audits({ audit, configured }) {
    return audit > 0 && configured.includes("L3");
}
/** The tiers that may run: the allowed ones, and L3 for an audit. */
function usedTiers(policy) {
    return policy.configured.filter((tier) => tier <= policy.maxTier || (tier === "L3" && audits(policy)));
}
/** Whether any allowed tier can pass a trace. If none can, a run is measured by the traces not rejected. */
function canPass(policy) {
    const allowed = allowedTiers(policy);
    if (allowed.includes("L3"))
        return true;
    if (policy.thresholds.accept === null || (policy.advisory && allowed.includes("L2")))
        return false;
    return allowed.length / policy.configured.length >= policy.thresholds.coverage;
}
function withBand(policy, band) {
    return { ...policy, thresholds: { ...policy.thresholds, band } };
}


/***/ }),

/***/ 75593:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   B7: () => (/* binding */ signalsOf),
/* harmony export */   Hu: () => (/* binding */ rule),
/* harmony export */   NQ: () => (/* binding */ CRITICAL_FAILURE),
/* harmony export */   Yh: () => (/* binding */ byConfidence),
/* harmony export */   Zj: () => (/* binding */ isClose)
/* harmony export */ });
/* harmony import */ var _confidence_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(57988);

const CRITICAL_FAILURE = "critical_signal_failed";
function signalsOf(findings, tiers) {
    const signals = [];
    for (const tier of tiers)
        signals.push(...(findings[tier]?.signals ?? []));
    return signals;
}
/** Applies the decision table to the findings of `tiers`, which are in order and have all run. */
function rule(findings, tiers, policy) {
    const deepest = tiers.findLast((tier) => findings[tier]?.signals?.length) ?? "L1";
    const expected = policy.configured.filter((tier) => !tiers.includes(tier) || expectsSignals(findings[tier]));
    const isLast = expected.every((tier) => tier <= deepest);
    const checked = tiers.reduce((sum, tier) => sum + checkedShare(findings[tier]), 0);
    const coverage = (0,_confidence_js__WEBPACK_IMPORTED_MODULE_0__/* .rounded */ .W)(checked / Math.max(1, expected.length));
    const confidence = confidenceAt(deepest, signalsOf(findings, tiers), isLast);
    const [decision, reason] = byFindings(findings, tiers, policy) ??
        byDoubt(findings, deepest, coverage, policy) ??
        byConfidence(confidence, policy.thresholds, isLast ? 0 : policy.thresholds.band);
    const ruling = { decision, reason, confidence: decision === "error" ? null : confidence, coverage, tiers };
    return decision === "defer" && isExhausted(tiers, policy)
        ? { ...ruling, decision: "reject", reason: "all_tiers_exhausted" }
        : ruling;
}
/** A tier whose checks do not apply to a trace counts as not configured for it. */
function expectsSignals(finding) {
    return finding?.status !== "checked" || finding.signals.length + (finding.unchecked ?? 0) > 0;
}
function checkedShare(finding) {
    if (finding?.status !== "checked" || finding.signals.length === 0)
        return 0;
    return finding.signals.length / (finding.signals.length + (finding.unchecked ?? 0));
}
/** With no later tier to clear it, a failed L1 signal that is not critical would reject a trace by itself. */
function confidenceAt(deepest, signals, isLast) {
    const counted = isLast
        ? signals.filter(({ tier, passed, critical }) => tier !== "L1" || passed || critical)
        : signals;
    return (0,_confidence_js__WEBPACK_IMPORTED_MODULE_0__/* .confidenceOf */ .i)(counted.filter(({ tier }) => tier === deepest), counted.filter(({ tier, passed }) => tier < deepest && !passed));
}
function byFindings(findings, tiers, policy) {
    const l3 = tiers.includes("L3") ? findings.L3 : undefined;
    const l3Outranks = l3 !== undefined && (l3.status === "failed" || l3.verified !== undefined);
    const vetoes = (signal) => signal.critical &&
        !signal.passed &&
        !(signal.tier === "L2" && ((policy.advisory && signal.judgement) || (l3Outranks && signal.yields_to_l3)));
    if (tiers.some((tier) => findings[tier]?.signals?.some(vetoes)))
        return ["reject", CRITICAL_FAILURE];
    const failure = tiers.map((tier) => findings[tier]).find((finding) => finding?.status === "failed");
    if (failure)
        return ["error", failure.cause];
    if (l3?.status !== "checked" || l3.verified === undefined)
        return undefined;
    return l3.verified ? ["pass", "verified"] : ["reject", "verification_failed"];
}
function byDoubt(findings, deepest, coverage, policy) {
    if (coverage < policy.thresholds.coverage)
        return ["defer", "coverage_too_low"];
    if (deepest === "L2" && policy.advisory)
        return ["defer", "judge_advisory"];
    const finding = findings[deepest];
    return finding?.status === "checked" && finding.doubt ? ["defer", finding.doubt] : undefined;
}
function byConfidence(confidence, { accept, reject }, band) {
    const isNear = (threshold) => threshold !== null && band > 0 && (0,_confidence_js__WEBPACK_IMPORTED_MODULE_0__/* .rounded */ .W)(Math.abs(confidence - threshold)) <= band;
    if (isNear(accept) || isNear(reject))
        return ["defer", "near_threshold"];
    if (accept !== null && confidence >= accept)
        return ["pass", "confidence_high"];
    if (reject !== null && confidence <= reject)
        return ["reject", "confidence_low"];
    return ["defer", "need_deeper_check"];
}
/** Where the last tier is a judge that may pass nothing, rejecting what it leaves would reject every trace. */
function isExhausted(tiers, { configured, advisory, thresholds }) {
    const last = configured.at(-1);
    return tiers.at(-1) === last && !(last === "L2" && (advisory || thresholds.accept === null));
}
const CLOSE = 0.1;
/** Whether a second opinion on a judge's signals could well change the decision. */
function isClose(signals, { accept, reject, band }) {
    const confidence = (0,_confidence_js__WEBPACK_IMPORTED_MODULE_0__/* .confidenceOf */ .i)(signals);
    const isNear = (threshold) => threshold !== null && (0,_confidence_js__WEBPACK_IMPORTED_MODULE_0__/* .rounded */ .W)(Math.abs(confidence - threshold)) <= Math.max(band, CLOSE);
    return isNear(accept) || isNear(reject) || signals.some(({ critical, passed }) => critical && !passed);
}


/***/ }),

/***/ 1333:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   U$: () => (/* binding */ labelFiles),
/* harmony export */   l7: () => (/* binding */ findLabelFiles)
/* harmony export */ });
/* unused harmony export LABELS_FOLDER */
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(51455);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs_promises__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var tinyglobby__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(73382);



/** Where labels are kept, beside the config, unless `verify.labels` says otherwise. */
const LABELS_FOLDER = "tiergate.labels";
/** The project's label files or, with no project, those in the usual folder of `cwd`. There may be none yet. */
function labelFiles(project, cwd) {
    return findLabelFiles(project?.config.verify?.labels ?? [LABELS_FOLDER], project?.dir ?? cwd);
}
async function findLabelFiles(patterns, from) {
    const found = await Promise.all(patterns.map((pattern) => filesOf(pattern, from)));
    return [...new Set(found.flat())];
}
/** A folder stands for the JSONL files in it. */
async function filesOf(pattern, from) {
    const path = (0,node_path__WEBPACK_IMPORTED_MODULE_1__.resolve)(from, pattern);
    const literal = await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_0__.stat)(path).catch(() => undefined);
    if (literal?.isFile())
        return [path];
    const [wanted, cwd] = literal ? ["*.jsonl", path] : [pattern, from];
    return (await (0,tinyglobby__WEBPACK_IMPORTED_MODULE_2__/* .glob */ .TI)(wanted, { cwd, absolute: true, dot: true, expandDirectories: false })).sort();
}


/***/ }),

/***/ 13642:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Dp: () => (/* binding */ mergedRatings),
/* harmony export */   Mr: () => (/* binding */ mergeLabels),
/* harmony export */   yP: () => (/* binding */ decidedBy)
/* harmony export */ });
/** By trace hash. The result does not depend on the order of the reviewers' files. */
function mergeLabels(labels) {
    const latest = new Map();
    for (const label of labels.toSorted(byTime)) {
        const reviewers = latest.get(label.trace_hash) ?? new Map();
        latest.set(label.trace_hash, reviewers.set(label.by, label));
    }
    return new Map([...latest].map(([hash, reviewers]) => [hash, merge([...reviewers.values()].sort(byTime))]));
}
/** The sort is stable, so of one reviewer's two labels at one instant the later line stands. */
function byTime(a, b) {
    return Date.parse(a.time) - Date.parse(b.time) || Number(a.by > b.by) - Number(a.by < b.by);
}
function merge(labels) {
    const { case_id, trace_hash } = labels[0];
    const pass = labels.every((label) => label.pass);
    return { case_id, trace_hash, pass, disputed: !pass && labels.some((label) => label.pass), labels };
}
/** The reviewers whose finding stands. */
function decidedBy({ labels, pass }) {
    return labels.filter((label) => label.pass === pass).map((label) => label.by);
}
/** The median rating on each dimension, or the lower of two middle ones, so that it stays on the scale. */
function mergedRatings(labels) {
    const ratings = new Map();
    for (const [name, rating] of labels.flatMap((label) => Object.entries(label.dimensions ?? {}))) {
        ratings.set(name, [...(ratings.get(name) ?? []), rating]);
    }
    const lowMedian = (all) => all.sort((a, b) => a - b)[(all.length - 1) >> 1];
    return new Map([...ratings].map(([name, all]) => [name, lowMedian(all)]));
}


/***/ }),

/***/ 39813:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  aI: () => (/* binding */ isTorn),
  k2: () => (/* binding */ readLabels)
});

// UNUSED EXPORTS: LABEL_VERSION, appendLabel

// EXTERNAL MODULE: external "node:fs/promises"
var promises_ = __webpack_require__(51455);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/io/read.ts
var read = __webpack_require__(99322);
// EXTERNAL MODULE: ./src/io/validate.ts
var io_validate = __webpack_require__(25528);
// EXTERNAL MODULE: ./src/io/version.ts
var version = __webpack_require__(79288);
// EXTERNAL MODULE: ./src/io/write.ts
var write = __webpack_require__(75419);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/iso.js
var iso = __webpack_require__(64377);
;// CONCATENATED MODULE: ./src/flywheel/labels/label.ts

const LABEL_VERSION = 1;
const label_labelSchema = schemas/* object */.Ikc({
    version: schemas/* literal */.euz(LABEL_VERSION),
    case_id: schemas/* string */.YjP().min(1),
    /** For people who read the file. A label is tied to its trace by the hash alone. */
    trial: schemas/* int */.Whr().min(0).optional(),
    trace_hash: schemas/* string */.YjP().min(1),
    pass: schemas/* boolean */.zMY(),
    /** Ratings from 1 to 5, on the dimensions of `rubric`. */
    dimensions: schemas/* record */.g1P(schemas/* string */.YjP(), schemas/* number */.aig().min(1).max(5)).optional(),
    /** Null where the run had no judge. */
    rubric: schemas/* object */.Ikc({ name: schemas/* string */.YjP(), version: schemas/* string */.YjP(), hash: schemas/* string */.YjP() }).nullable().default(null),
    by: schemas/* string */.YjP().min(1),
    time: iso/* datetime */.w$({ offset: true }),
    note: schemas/* string */.YjP().optional(),
    /** Whether the judge's scores were hidden from the reviewer. */
    blind: schemas/* boolean */.zMY().default(false),
    /**
     * Why the trace was queued, and its chance of being queued by any rule at all. Null where the reviewer chose
     * it, which gives it no weight in an estimate.
     */
    picked: schemas/* object */.Ikc({ reason: schemas/* string */.YjP(), probability: schemas/* number */.aig().gt(0).max(1) })
        .nullable()
        .default(null),
});

;// CONCATENATED MODULE: ./src/flywheel/labels/store.ts









/** Every label in the files, in order. A line that a kill cut short is skipped: it was never reported saved. */
async function readLabels(files) {
    const labels = [];
    for (const file of files) {
        for await (const { text, place } of (0,read/* readLines */.Se)(file)) {
            if (isTorn(text.trim()))
                continue;
            const value = (0,read/* parseJson */.qF)(text, place);
            (0,version/* checkVersion */.p)(value, LABEL_VERSION, "label", place);
            labels.push((0,io_validate/* validate */.t)(label_labelSchema, value, place));
        }
    }
    return labels;
}
/** Whether a line is sound JSON as far as it goes, and then stops. A slip within a line is an error instead. */
function isTorn(line) {
    try {
        JSON.parse(line);
        return false;
    }
    catch (error) {
        const cause = (0,errors/* messageOf */.bD)(error);
        const endsEarly = cause.startsWith("Unexpected end") || cause.includes(`at position ${line.length}`);
        return line.startsWith("{") && endsEarly;
    }
}
/** Adds a label to a file, which it makes if need be. The label is on the disk once this resolves. */
async function appendLabel(file, label) {
    const line = asciiJson(validate(labelSchema, label, { file }));
    try {
        await mkdir(dirname(file), { recursive: true });
        const handle = await open(file, "a+");
        try {
            await handle.appendFile(`${(await endsMidLine(handle)) ? "\n" : ""}${line}\n`);
            await handle.sync();
        }
        finally {
            await handle.close();
        }
    }
    catch (error) {
        throw unwritable(file, error);
    }
}
/** A cut inside a character of several bytes would leave a file that is not UTF-8, so there are none. */
function asciiJson(label) {
    const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(label).replace(/[\u0080-\uffff]/g, escaped);
}
async function endsMidLine(handle) {
    const { size } = await handle.stat();
    if (size === 0)
        return false;
    const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, size - 1);
    return buffer.toString() !== "\n";
}


/***/ }),

/***/ 24799:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   l: () => (/* binding */ findFiles)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var tinyglobby__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(73382);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(83916);




/** The files that paths or globs name, each once, in a fixed order. One that names no file is an error. */
async function findFiles(patterns, from, what) {
    const files = [];
    for (const pattern of patterns) {
        const found = await filesOf(pattern, from);
        if (found.length === 0) {
            const problem = `No file of ${what} matches "${pattern}" in ${from}.`;
            throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(problem, `Check the path, or write the ${what} there first.`);
        }
        files.push(...found);
    }
    return [...new Set(files)];
}
async function filesOf(pattern, from) {
    const literal = (0,node_path__WEBPACK_IMPORTED_MODULE_1__.resolve)(from, pattern);
    if ((0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(literal))
        return [literal];
    if (!(0,tinyglobby__WEBPACK_IMPORTED_MODULE_3__/* .isDynamicPattern */ .ey)(pattern))
        return [];
    return (await (0,tinyglobby__WEBPACK_IMPORTED_MODULE_3__/* .glob */ .TI)(pattern, { cwd: from, absolute: true, dot: true, expandDirectories: false })).sort();
}


/***/ }),

/***/ 27672:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ie: () => (/* binding */ cellText),
/* harmony export */   SF: () => (/* binding */ booleanOf),
/* harmony export */   W4: () => (/* binding */ cellNumber),
/* harmony export */   dF: () => (/* binding */ cellBoolean)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83147);


const TRUE = "true t yes y 1 1.0 1,0 x ✓ ✔ pass passed success succeeded ok wahr vrai verdadero ja oui";
const FALSE = "false f no n 0 0.0 0,0 ✗ ✘ fail failed failure falsch faux falso nein non";
const BOOLEANS = new Map([
    ...TRUE.split(" ").map((word) => [word, true]),
    ...FALSE.split(" ").map((word) => [word, false]),
]);
/** How spreadsheets, R and pandas write a value that is not there. */
const NO_VALUE = /^(#?n\/?a|nan|null|none|[-–—])$/i;
const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** True or false, in any of the ways that people and spreadsheets write them. */
function booleanOf(value) {
    if (typeof value === "boolean")
        return value;
    if (typeof value !== "string" && typeof value !== "number")
        return undefined;
    return BOOLEANS.get(String(value).trim().toLowerCase());
}
function unreadable(row, column, fault, mend) {
    const value = (0,_text_cut_js__WEBPACK_IMPORTED_MODULE_1__/* .cut */ .Jj)(JSON.stringify(row.values[column]), 60);
    return new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`"${column}" is ${value}, which ${fault}.`, mend, row.place);
}
function cellText(row, column) {
    const value = Object.hasOwn(row.values, column) ? row.values[column] : undefined;
    if (value === undefined || value === null)
        return undefined;
    if (typeof value === "object")
        throw unreadable(row, column, "is not a single value", "Write one value.");
    return String(value).trim() || undefined;
}
function cellBoolean(row, column) {
    const text = cellText(row, column);
    if (text === undefined)
        return undefined;
    const value = booleanOf(text);
    if (value !== undefined || NO_VALUE.test(text))
        return value;
    throw unreadable(row, column, "is neither true nor false", "Write true or false, yes or no, or 1 or 0.");
}
function cellNumber(row, column) {
    const text = cellText(row, column);
    if (text === undefined)
        return undefined;
    if (PLAIN_NUMBER.test(text) && Number.isFinite(Number(text)))
        return Number(text);
    if (NO_VALUE.test(text))
        return undefined;
    const digits = text.replace("−", "-").replace(/\s?%$/, "");
    if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) {
        const mend = `Write ${digits.replace(",", "")} or ${digits.replace(",", ".")}.`;
        throw unreadable(row, column, "could be thousands or a decimal", mend);
    }
    const plain = withoutGroups(digits).replace(",", ".");
    if (!PLAIN_NUMBER.test(plain) || !Number.isFinite(Number(plain))) {
        throw unreadable(row, column, "is not a number", "Write a number such as 4 or 0.8, or leave it empty.");
    }
    return text.endsWith("%") ? Number((Number(plain) / 100).toPrecision(15)) : Number(plain);
}
/** Drops the marks between thousands, as in `1,234.5`, `1.234,5` and `1 234`. */
function withoutGroups(digits) {
    const [, mark, point] = /^[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?:([.,])\d+)?$/.exec(digits) ?? [];
    const isDecimal = mark === "." && PLAIN_NUMBER.test(digits);
    return mark === undefined || mark === point || isDecimal ? digits : digits.replaceAll(mark, "");
}


/***/ }),

/***/ 43046:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Cq: () => (/* binding */ requireDistinct),
/* harmony export */   LW: () => (/* binding */ snakeCase),
/* harmony export */   fe: () => (/* binding */ requireColumns),
/* harmony export */   lo: () => (/* binding */ columnNames)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(83147);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(16925);



/** `Case ID`, `caseId` and `case-id` are all `case_id`. The result never starts with `_`, so it is a safe key. */
function snakeCase(name) {
    return name
        .normalize("NFKC")
        .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
        .toLowerCase()
        .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
        .replace(/^_|_$/g, "");
}
/** Headings in snake_case. An alias takes its column's name only where no heading has that name already. */
function columnNames(headings, aliases) {
    const names = headings.map(snakeCase);
    return names.map((name) => {
        const meant = aliases?.get(name);
        return meant === undefined || names.includes(meant) ? name : meant;
    });
}
function requireColumns(columns, required, place) {
    const missing = required.find((name) => !columns.includes(name));
    if (missing === undefined)
        return;
    const found = columns.filter((column) => column !== "").map((column) => (0,_text_cut_js__WEBPACK_IMPORTED_MODULE_2__/* .cut */ .Jj)(column, 40));
    const problem = `There is no column "${missing}". Found: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .list */ .p_)(found, 10) || "none"}.`;
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(problem, `Name the columns; needed: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .list */ .p_)(required)}.`, place);
}
function requireDistinct(columns, place) {
    const seen = new Set();
    for (const column of columns) {
        if (seen.has(column))
            throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`Two columns are named "${column}".`, "Rename one.", place);
        seen.add(column);
    }
}


/***/ }),

/***/ 18317:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   W: () => (/* binding */ parseCsv)
/* harmony export */ });
/* harmony import */ var csv_parse_sync__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(25175);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83916);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(16925);
/* harmony import */ var _table_columns_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(43046);




const SEPARATORS = [",", ";", "\t", "|"];
/** A title, notes and empty rows may stand above the header. */
const MOST_ROWS_ABOVE = 50;
function parseCsv(saved, file, options) {
    const text = saved.replace(/\r\n?/g, "\n");
    const header = findHeader(text, file, options);
    const columns = header.columns.filter((column) => column !== "");
    const records = split(text, header.separator, file);
    const headings = records[header.index];
    const rows = [];
    let line = 1;
    for (const [index, cells] of records.entries()) {
        if (index === header.index)
            (0,_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .requireDistinct */ .Cq)(columns, { file, line });
        // Files that were joined end to end repeat their header.
        const isData = index > header.index && !cells.every((cell, at) => cell === headings[at]);
        if (isData && !cells.every(isBlank))
            rows.push(rowOf(cells, header, { file, line }));
        line += cells.reduce((lines, cell) => lines + (cell.includes("\n") ? cell.split("\n").length - 1 : 0), 1);
    }
    return { columns, rows };
}
function isBlank(cell) {
    return cell.trim() === "";
}
function split(text, separator, file, most) {
    try {
        return (0,csv_parse_sync__WEBPACK_IMPORTED_MODULE_0__/* .parse */ .qg)(text, {
            delimiter: separator,
            record_delimiter: "\n",
            relax_column_count: true,
            relax_quotes: true,
            ltrim: separator !== "\t",
            skip_records_with_error: most !== undefined,
            to: most,
        });
    }
    catch (error) {
        if (!(error instanceof csv_parse_sync__WEBPACK_IMPORTED_MODULE_0__/* .CsvError */ .J$))
            throw error;
        const read = split(text, separator, file, Number(error.records) + 1).slice(0, Number(error.records));
        const line = read.reduce((lines, cells) => lines + cells.join("").split("\n").length, 1);
        const mend = 'Close the quote. Inside a quoted cell, write a quote twice: "".';
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz("A quoted cell is not closed properly.", mend, { file, line });
    }
}
/** The first row that has the required columns, under the separator that gives it the most columns. */
function findHeader(text, file, options) {
    const rows = SEPARATORS.flatMap((separator) => split(text, separator, file, MOST_ROWS_ABOVE).map((cells, index) => {
        const columns = (0,_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .columnNames */ .lo)(cells, options.aliases);
        return { separator, index, columns, named: columns.filter((column) => column !== "").length };
    }));
    const found = ({ columns }) => options.required.filter((name) => columns.includes(name)).length;
    const isWide = ({ named }) => Math.min(named, 2);
    const [best] = rows.sort((a, b) => found(b) - found(a) || isWide(b) - isWide(a) || a.index - b.index || b.named - a.named);
    if (best === undefined || best.named === 0) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz("The file has no header row.", "Name the columns in its first row.", { file });
    }
    (0,_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .requireColumns */ .fe)(best.columns, options.required, { file, line: best.index + 1 });
    return best;
}
function rowOf(cells, { columns, separator }, place) {
    const width = columns.findLastIndex((column) => column !== "") + 1;
    if (cells.length < width || (cells.length > width && !cells.slice(width).every(isBlank))) {
        const problem = `The row has ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_2__/* .count */ .U9)(cells.length, "cell")}, and the header has ${width}.`;
        const mend = `Give it one cell a column, and quote any cell that holds ${JSON.stringify(separator)}.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz(problem, mend, place);
    }
    const values = {};
    for (const [index, column] of columns.entries())
        if (column !== "")
            values[column] = cells[index];
    return { values, place };
}


/***/ }),

/***/ 94863:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Lx: () => (/* binding */ parseJsonLines),
/* harmony export */   Of: () => (/* binding */ listIn),
/* harmony export */   Pf: () => (/* binding */ fieldsOf),
/* harmony export */   S3: () => (/* binding */ itemsOf),
/* harmony export */   hH: () => (/* binding */ numberAsWritten),
/* harmony export */   u0: () => (/* binding */ parseJsonValues)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _traces_shape_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(44683);
/* harmony import */ var _read_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(99322);



function parseJsonLines(text, file) {
    return text.split(/\r\n|[\r\n]/).flatMap((line, index) => {
        const place = { file, line: index + 1 };
        return line.trim() === "" ? [] : [{ value: (0,_read_js__WEBPACK_IMPORTED_MODULE_2__/* .parseJson */ .qF)(line, place), text: line, place }];
    });
}
/** The values of a JSON text: one, or several objects that follow one another as exporters print them. */
function parseJsonValues(text, file) {
    if (text.trim() === "")
        return [];
    const objects = /^\s*\{/.test(text) ? objectsAt(0, text, 1) : [];
    const inside = objects.reduce((sum, object) => sum + visibleLength(object.text), 0);
    if (objects.length < 2 || inside !== visibleLength(text)) {
        return [{ value: (0,_read_js__WEBPACK_IMPORTED_MODULE_2__/* .parseJson */ .qF)(text, { file }), text, place: { file, line: 1 } }];
    }
    return objects.map(({ text, line }) => ({
        value: (0,_read_js__WEBPACK_IMPORTED_MODULE_2__/* .parseJson */ .qF)(text, { file, line }),
        text,
        place: { file, line },
    }));
}
function visibleLength(text) {
    return text.replace(/\s+/g, "").length;
}
/** The items of a list, or of a list under one of the keys `wrappers`. Any other value is its own one item. */
function itemsOf(record, wrappers) {
    const { value, text, place } = record;
    const items = listIn(value, wrappers);
    if (items === undefined)
        return [record];
    const objects = objectsAt(items === value ? 1 : 2, text, place.line ?? 1);
    return items.map((item, index) => {
        const found = objects.length === items.length ? objects[index] : undefined;
        return { value: item, text: found?.text ?? "", place: { file: place.file, line: found?.line } };
    });
}
function listIn(value, wrappers) {
    if (Array.isArray(value))
        return value;
    return (0,_traces_shape_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(value) ? wrappers.map((key) => value[key]).find(Array.isArray) : undefined;
}
/** The text and first line of each object that stands inside `depth` brackets. `JSON.parse` gives neither. */
function objectsAt(depth, text, firstLine) {
    const objects = [];
    const marks = /["[\]{}\n]/g;
    let line = firstLine;
    let level = 0;
    let start = { index: 0, line };
    for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
        if (mark[0] === '"')
            marks.lastIndex = endOfString(text, mark.index);
        else if (mark[0] === "\n")
            line++;
        else if ("[{".includes(mark[0]))
            start = level++ === depth ? { index: mark.index, line } : start;
        else if (--level === depth && mark[0] === "}") {
            objects.push({ text: text.slice(start.index, mark.index + 1), line: start.line });
        }
    }
    return objects;
}
function endOfString(text, opening) {
    let index = opening + 1;
    while (index < text.length && text[index] !== '"')
        index += text[index] === "\\" ? 2 : 1;
    return index + 1;
}
/** A number as `text` spells it under `key`. Parsing makes 1.1 of `1.10`, and rounds a 19-digit id. */
function numberAsWritten(value, key, text) {
    for (const [, name, written] of text.matchAll(/"([^"\\]{1,80})"\s*:\s*(-?\d[\d.eE+-]*)/g)) {
        if (name === key && Number(written) === value)
            return written;
    }
    return String(value);
}
/** A record's object, in which a number under one of `idKeys` has become the text that was written. */
function fieldsOf({ value, text, place }, idKeys) {
    if (!(0,_traces_shape_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(value)) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz("This is not a JSON object.", 'Write each record as {"name": value, ...}.', place);
    }
    for (const key of idKeys) {
        const id = value[key];
        if (typeof id === "number")
            value[key] = numberAsWritten(id, key, text);
    }
    return value;
}


/***/ }),

/***/ 32648:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   lo: () => (/* binding */ refuseWorkbook),
/* harmony export */   xz: () => (/* binding */ readTable),
/* harmony export */   z6: () => (/* binding */ endingOf)
/* harmony export */ });
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83916);
/* harmony import */ var _read_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(99322);
/* harmony import */ var _table_columns_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(43046);
/* harmony import */ var _table_csv_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(18317);
/* harmony import */ var _table_json_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(94863);






const WRAPPERS = ["rows", "results", "data", "records"];
const ID_KEYS = ["case_id", "id"];
/** A file's ending in lower case, without the dot. */
function endingOf(file) {
    return (0,node_path__WEBPACK_IMPORTED_MODULE_0__.extname)(file).slice(1).toLowerCase();
}
function refuseWorkbook(file) {
    if (!["xlsx", "xls", "ods", "numbers"].includes(endingOf(file)))
        return;
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz("This is a spreadsheet's own format.", 'Save the sheet as "CSV UTF-8".', { file });
}
/** Reads JSON and JSONL by their endings, and any other file as text with separators. */
async function readTable(file, options) {
    refuseWorkbook(file);
    const text = await (0,_read_js__WEBPACK_IMPORTED_MODULE_2__/* .readText */ .yR)(file);
    const ending = endingOf(file);
    if (ending === "jsonl" || ending === "ndjson")
        return tableOf((0,_table_json_js__WEBPACK_IMPORTED_MODULE_5__/* .parseJsonLines */ .Lx)(text, file), file, options);
    if (ending !== "json")
        return (0,_table_csv_js__WEBPACK_IMPORTED_MODULE_4__/* .parseCsv */ .W)(text, file, options);
    const values = (0,_table_json_js__WEBPACK_IMPORTED_MODULE_5__/* .parseJsonValues */ .u0)(text, file);
    return tableOf(values.length === 1 ? (0,_table_json_js__WEBPACK_IMPORTED_MODULE_5__/* .itemsOf */ .S3)(values[0], WRAPPERS) : values, file, options);
}
function tableOf(records, file, options) {
    // Rows nearly always share their keys, so each list of keys is named once.
    const layouts = new Map();
    const rows = records.map((record) => {
        const fields = (0,_table_json_js__WEBPACK_IMPORTED_MODULE_5__/* .fieldsOf */ .Pf)(record, ID_KEYS);
        const keys = Object.keys(fields);
        const layout = JSON.stringify(keys);
        let names = layouts.get(layout);
        if (names === undefined) {
            names = (0,_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .columnNames */ .lo)(keys, options.aliases);
            (0,_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .requireDistinct */ .Cq)(names, record.place);
            layouts.set(layout, names);
        }
        const values = {};
        for (const [index, name] of names.entries())
            values[name] = fields[keys[index]];
        return { values, place: record.place };
    });
    const columns = [...new Set([...layouts.values()].flat())].filter((column) => column !== "");
    (0,_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .requireColumns */ .fe)(columns, options.required, { file });
    return { columns, rows };
}


/***/ }),

/***/ 44683:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ce: () => (/* binding */ isFields),
/* harmony export */   DD: () => (/* binding */ asList),
/* harmony export */   KZ: () => (/* binding */ unpacked),
/* harmony export */   e1: () => (/* binding */ asText),
/* harmony export */   fK: () => (/* binding */ valueAt),
/* harmony export */   qI: () => (/* binding */ asFields),
/* harmony export */   uP: () => (/* binding */ asName),
/* harmony export */   vJ: () => (/* binding */ describeShape)
/* harmony export */ });
/* harmony import */ var _limits_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(30351);
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(83147);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(16925);



function isFields(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}
const NOTHING = Object.freeze({});
/** The value if it is an object, and otherwise one with no fields. */
function asFields(value) {
    return isFields(value) ? value : NOTHING;
}
function asList(value) {
    return Array.isArray(value) ? value : [];
}
/** A name or an id: text that is not empty, or a number. */
function asName(value) {
    if (typeof value === "string")
        return value === "" ? undefined : value;
    return typeof value === "number" ? String(value) : undefined;
}
/** Text as it is, nothing as "", and any other value as its JSON. */
function asText(value) {
    if (typeof value === "string")
        return value;
    return value === undefined || value === null ? "" : JSON.stringify(value);
}
/** The object or list that a text holds as JSON. Any other value comes back as it is. */
function unpacked(value) {
    if (typeof value !== "string" || !/^\s*[[{]/.test(value))
        return value;
    try {
        const parsed = JSON.parse(value);
        return (0,_limits_js__WEBPACK_IMPORTED_MODULE_0__/* .nestsTooDeep */ .qK)(parsed) ? value : parsed;
    }
    catch {
        return value;
    }
}
/** The value at a dotted path. A key may itself hold dots, and an object on the way may be JSON text. */
function valueAt(value, path) {
    const inner = unpacked(value);
    if (typeof inner !== "object" || inner === null)
        return undefined;
    const own = (key) => (Object.hasOwn(inner, key) ? inner[key] : undefined);
    let found = own(path);
    for (let dot = path.indexOf("."); found === undefined && dot !== -1; dot = path.indexOf(".", dot + 1)) {
        found = valueAt(own(path.slice(0, dot)), path.slice(dot + 1));
    }
    return found;
}
/** Says what kind of value was found. It names keys and never values, which could be secret. */
function describeShape(value) {
    if (value === undefined || value === null)
        return "nothing";
    if (Array.isArray(value)) {
        return value.length === 0 ? "an empty list" : `a list that starts with ${describeShape(value[0])}`;
    }
    if (!isFields(value))
        return typeof value === "string" ? "text" : `a ${typeof value}`;
    const keys = Object.keys(value).map((key) => JSON.stringify((0,_text_cut_js__WEBPACK_IMPORTED_MODULE_2__/* .cut */ .Jj)(key, 40)));
    return keys.length === 0 ? "an empty object" : `an object with ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .list */ .p_)(keys, 8)}`;
}


/***/ })

};
