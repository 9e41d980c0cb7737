export const id = 886;
export const ids = [886];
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

/***/ 13886:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  executePin: () => (/* binding */ executePin)
});

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(73024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/agent/agent.ts + 8 modules
var agent_agent = __webpack_require__(81231);
// EXTERNAL MODULE: ./src/baseline/baseline.ts
var baseline_baseline = __webpack_require__(26360);
// EXTERNAL MODULE: ./src/baseline/compare.ts
var compare = __webpack_require__(66228);
// EXTERNAL MODULE: ./src/baseline/read.ts + 1 modules
var read = __webpack_require__(51126);
// EXTERNAL MODULE: ./src/baseline/replay.ts
var replay = __webpack_require__(38216);
// EXTERNAL MODULE: ./src/io/write.ts
var write = __webpack_require__(75419);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
;// CONCATENATED MODULE: ./src/baseline/write.ts


const DETAIL_LENGTH = 200;
function writeBaseline(file, baseline) {
    return (0,write/* writeWhole */.f8)(file, (0,write/* jsonLines */.i7)(linesOf(baseline)));
}
function* linesOf({ header, cases }) {
    yield header;
    for (const [, { fingerprint, trials }] of [...cases].sort(([a], [b]) => (a < b ? -1 : 1))) {
        for (const evidence of trials.toSorted((a, b) => a.trial - b.trial))
            yield storedTrial(evidence, fingerprint);
    }
}
function storedTrial(evidence, caseHash) {
    const { case_id, trial, scenario, findings, facts, trace_hash } = evidence;
    return {
        case_id,
        trial,
        scenario,
        L1: storedFinding(findings.L1) ?? {},
        L2: storedFinding(findings.L2),
        L3: storedFinding(findings.L3),
        ...facts,
        case_hash: caseHash,
        trace_hash,
    };
}
function storedFinding(finding) {
    if (!finding)
        return undefined;
    if (finding.status === "failed")
        throw new Error("A trace that could not be evaluated cannot be pinned.");
    const isPlain = ({ passed, score, weight, judgement }) => passed && score === 1 && weight === undefined && !judgement;
    const passed = finding.signals.filter(isPlain).map(({ name }) => name);
    const signals = finding.signals.filter((signal) => !isPlain(signal)).map(storedSignal);
    return {
        passed: passed.length > 0 ? passed : undefined,
        signals: signals.length > 0 ? signals : undefined,
        unchecked: finding.unchecked || undefined,
        doubt: finding.doubt,
        judge_confidence: finding.judge?.confidence,
        verified: finding.verified,
    };
}
/** A judge's prose differs on every run and would bury a diff, so only a failure keeps its detail. */
function storedSignal(signal) {
    const { name, passed, score, critical, weight, yields_to_l3, agent, detail, judgement } = signal;
    return {
        name,
        passed,
        score,
        critical,
        weight,
        yields_to_l3,
        agent,
        detail: passed ? undefined : (0,cut/* cut */.Jj)(detail, DETAIL_LENGTH),
        rating: judgement?.rating,
        quote_found: judgement?.quote_found,
        votes: judgement?.votes,
    };
}

// EXTERNAL MODULE: ./src/cases/fingerprint.ts
var fingerprint = __webpack_require__(52333);
// EXTERNAL MODULE: ./src/cases/read.ts + 4 modules
var cases_read = __webpack_require__(10058);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/text/fingerprint.ts
var text_fingerprint = __webpack_require__(10739);
// EXTERNAL MODULE: ./src/text/mask.ts
var mask = __webpack_require__(72019);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: ./src/run/accounts.ts
var accounts = __webpack_require__(80537);
// EXTERNAL MODULE: ./src/run/agent-version.ts
var agent_version = __webpack_require__(44269);
// EXTERNAL MODULE: ./src/run/collector.ts
var run_collector = __webpack_require__(85490);
// EXTERNAL MODULE: ./src/run/gather.ts
var gather = __webpack_require__(41962);
// EXTERNAL MODULE: ./src/run/ledger.ts
var run_ledger = __webpack_require__(30676);
;// CONCATENATED MODULE: ./src/run/pin-checks.ts


const KEPT = "The baseline was not written.";
/** Throws unless the evaluated traces make a baseline that later runs can rest on. */
function refuseUnfit(ledger, isWholeSet) {
    const entries = [...ledger.entries.values()];
    const missing = entries.filter(({ evidence, gateCase }) => evidence.length === 0 && !gateCase.quarantine);
    if (missing[0]) {
        const ids = (0,phrases/* list */.p_)(missing.map(({ testCase }) => `"${testCase.id}"`));
        const problem = `There is no trace of ${missing.length === 1 ? "case" : "cases"} ${ids}. ${KEPT}`;
        throw new errors/* InputError */.dz(problem, "Record a trace whose case_id is that id, or remove the case.", missing[0].testCase.place);
    }
    const traces = entries.flatMap(({ evidence }) => evidence);
    const failures = traces.flatMap(({ case_id, findings }) => Object.values(findings).flatMap((finding) => finding.status === "failed" ? [{ case_id, ...finding }] : []));
    if (failures[0]) {
        const problem = `${failures.length} of ${(0,phrases/* count */.U9)(traces.length, "trace")} could not be evaluated. ${KEPT}`;
        throw new errors/* InputError */.dz(problem, `Case "${failures[0].case_id}": ${failures[0].detail}`);
    }
    const decisions = ledger.decisions();
    if (isWholeSet && decisions.every(({ early }) => early?.tier === "L1" && early.decision === "reject")) {
        const cause = decisions[0]?.signals.find(({ passed, critical }) => critical && !passed);
        const example = cause ? ` Case "${decisions[0]?.case_id}" fails ${cause.name}: ${cause.detail}` : "";
        const problem = `The rules reject every trace, so no later run could be worse. ${KEPT}`;
        throw new errors/* InputError */.dz(problem, `Mend the agent or the cases, then pin again.${example}`);
    }
}

// EXTERNAL MODULE: ./src/cascade/cascade.ts
var cascade = __webpack_require__(57288);
// EXTERNAL MODULE: ./src/stats/paired.ts
var paired = __webpack_require__(5570);
// EXTERNAL MODULE: ./src/stats/power.ts
var stats_power = __webpack_require__(32450);
// EXTERNAL MODULE: ./src/gate/alpha.ts
var alpha = __webpack_require__(60919);
// EXTERNAL MODULE: ./src/gate/sizing.ts
var sizing = __webpack_require__(16161);
// EXTERNAL MODULE: ./src/gate/trials.ts
var gate_trials = __webpack_require__(35770);
// EXTERNAL MODULE: ./src/gate/wording.ts
var wording = __webpack_require__(65863);
;// CONCATENATED MODULE: ./src/gate/outlook.ts







/** An unchanged agent that is inconclusive more often than this earns a warning. */
const TOLERABLE = 0.1;
const ONE_LOOK = { confirming: false, further: false, early_stop: false };
function outlook(cases, policy, options) {
    const { trials } = options;
    const pinned = cases.filter(({ quarantine, baseline }) => !quarantine && !baseline.every(gate_trials/* isError */.bJ));
    const flaky = pinned.filter(({ baseline }) => baseline.some(gate_trials/* isRejected */.TK) && baseline.some(gate_trials/* isKept */.t8));
    const known = { cases: pinned.length, trials, flaky: flaky.map(({ id }) => id) };
    const rate = (0,paired/* meanOf */.hm)(pinned, ({ baseline }) => (0,gate_trials/* shareOf */.tC)(baseline, gate_trials/* isKept */.t8));
    if (!(rate > 0)) {
        const warnings = ["No pinned case passes, so no drop could show and every run will be an error."];
        return { ...known, detectable_drop: null, inconclusive_rate: 1, notes: [], warnings };
    }
    const design = designOf(pinned, trials, rate);
    const looks = { ...ONE_LOOK, further: options.further ?? false };
    const drop = (0,stats_power/* detectableDrop */.z0)(design, (0,alpha/* levelsOf */.p)(policy.alpha, looks).block / 2);
    const last = { ...design, trials: looks.further ? 2 * trials : trials };
    const level = (0,alpha/* levelsOf */.p)(policy.alpha, looks, true).pass;
    const result = {
        ...known,
        detectable_drop: drop <= rate ? drop : null,
        inconclusive_rate: 1 - (0,stats_power/* chanceWithin */.S1)(last, policy.margin, level),
    };
    const sizes = (0,sizing/* describeSizes */.w)((0,sizing/* sizesFor */.S)(design, policy.margin, level, 1 - TOLERABLE), design, true);
    return {
        ...result,
        notes: notesOn(result, design),
        warnings: [...tooSmall(result.inconclusive_rate, design, policy, sizes), ...shakyMustPass(pinned)],
    };
}
/** One trial of each case cannot show the noise, so the most that the pass rate allows is assumed. */
function designOf(pinned, trials, rate) {
    const repeated = pinned.filter(({ baseline }) => baseline.length > 1);
    const noise = repeated.length > 0
        ? (0,paired/* meanOf */.hm)(repeated, ({ baseline }) => (0,paired/* variance */.GV)(baseline.map((trace) => +(0,gate_trials/* isKept */.t8)(trace))))
        : rate * (1 - rate);
    return {
        cases: pinned.length,
        pinned: Math.round((0,paired/* meanOf */.hm)(pinned, ({ baseline }) => baseline.length)),
        trials,
        noise,
    };
}
function notesOn(result, { cases, pinned, trials }) {
    const { detectable_drop: drop, flaky } = result;
    const power = drop === null
        ? "no drop is sure to be blocked by the test"
        : `a drop of about ${(0,wording/* points */.WR)(drop)} is blocked ${(0,wording/* percent */.KN)(stats_power/* POWER */.wY)} of the time`;
    const often = (0,wording/* percent */.KN)(Math.round(result.inconclusive_rate * 100) / 100);
    const notes = [
        `With ${(0,phrases/* count */.U9)(trials, "trial")} of ${(0,phrases/* count */.U9)(cases, "case")}, ${power}, and an unchanged agent is inconclusive about ${often} of the time.`,
    ];
    if (pinned === 1) {
        notes.push("One pinned trial cannot show how noisy the agent is, so these figures assume the worst. Pin four.");
    }
    if (flaky.length > 0)
        notes.push(`${(0,phrases/* count */.U9)(flaky.length, "case is", "cases are")} flaky: ${(0,wording/* named */.KT)(flaky)}.`);
    return notes;
}
function tooSmall(rate, { cases, trials }, { margin }, sizes) {
    if (rate <= TOLERABLE)
        return [];
    const size = `${(0,phrases/* count */.U9)(trials, "trial")} of ${(0,phrases/* count */.U9)(cases, "case")}`;
    return [
        `${size} will ${rate > 0.95 ? "not" : "often not"} rule out a drop of ${(0,wording/* points */.WR)(margin)}, so a stage that fails on inconclusive, ` +
            `as release does, would fail an unchanged agent. ${sizes ? `Use ${sizes}; or widen` : "Widen"} gate.margin.`,
    ];
}
function shakyMustPass(pinned) {
    const shaky = pinned.filter(({ must_pass, baseline }) => must_pass && baseline.some(gate_trials/* isRejected */.TK));
    const flaky = shaky.filter(({ baseline }) => baseline.some(gate_trials/* isKept */.t8)).map(({ id }) => id);
    const failing = shaky.filter(({ baseline }) => !baseline.some(gate_trials/* isKept */.t8)).map(({ id }) => id);
    const mend = "Mend the agent or the case, or quarantine it.";
    return [
        ...(flaky.length > 0
            ? [`Flaky must_pass cases will block an unchanged agent at times: ${(0,wording/* named */.KT)(flaky)}. ${mend}`]
            : []),
        ...(failing.length > 0
            ? [`must_pass cases that fail every pinned trial will block every run: ${(0,wording/* named */.KT)(failing)}. ${mend}`]
            : []),
    ];
}

// EXTERNAL MODULE: ./src/run/policy.ts
var run_policy = __webpack_require__(59399);
;// CONCATENATED MODULE: ./src/run/outlooks.ts




/** What `pr` and `release` will be able to tell against a baseline, each under its own policy. */
function stageOutlooks(setup, cases, baseline) {
    const { config } = setup.project;
    const recorded = config.agent.traces !== undefined;
    const of = async (stage) => {
        const { trials, further_batch, on_inconclusive } = config.stages[stage];
        const { policy } = await (0,run_policy/* stagePolicy */.B)(setup, { stage });
        const found = outlook(new run_ledger/* Ledger */.O(cases, baseline, policy, setup.host).gateCases(), config.gate, {
            // A team that records its traces is taken to record no more for a run than it did for the pin.
            trials: recorded ? Math.min(trials, (0,baseline_baseline/* pinnedTrials */._)(baseline)) : trials,
            further: further_batch && !recorded,
        });
        // The warnings are about red checks from noise, which the stricter stage meets first.
        const warns = on_inconclusive === "fail" || stage === "release";
        return { stage, ...found, warnings: warns ? found.warnings : [] };
    };
    return Promise.all([of("pr"), of("release")]);
}

;// CONCATENATED MODULE: ./src/run/pin-summary.ts



async function pinSummary(setup, cases, baseline) {
    const policy = (0,replay/* pinPolicy */.n)(baseline.header);
    const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
    const imperfect = [];
    for (const [id, pinned] of baseline.cases) {
        const trials = pinned.trials.map((evidence) => (0,cascade/* decide */.LD)(evidence, policy));
        for (const { decision } of trials)
            counts[decision]++;
        const rejected = trials.filter(({ decision }) => decision === "reject");
        if (!rejected[0])
            continue;
        imperfect.push({
            id,
            kept: trials.length - rejected.length,
            trials: trials.length,
            detail: causeOf(rejected[0]),
        });
    }
    const outlook = await stageOutlooks(setup, cases, baseline);
    return {
        counts,
        flaky: imperfect.filter(({ kept }) => kept > 0),
        failing: imperfect.filter(({ kept }) => kept === 0),
        outlook,
        warnings: [...new Set(outlook.flatMap(({ warnings }) => warnings))],
    };
}
function causeOf({ signals, reason }) {
    const failed = signals.filter(({ passed }) => !passed);
    const signal = failed.find(({ critical }) => critical) ?? failed.at(-1);
    return signal ? `${signal.name}: ${signal.detail}` : reason;
}

// EXTERNAL MODULE: ./src/run/pinned.ts
var pinned = __webpack_require__(41023);
// EXTERNAL MODULE: ./src/run/setup.ts + 24 modules
var setup = __webpack_require__(49277);
// EXTERNAL MODULE: ./src/run/source.ts
var source = __webpack_require__(77544);
// EXTERNAL MODULE: ./src/run/tiers.ts + 2 modules
var run_tiers = __webpack_require__(20128);
;// CONCATENATED MODULE: ./src/run/pin.ts

























const PIN_TRACES = ".tiergate/pin/traces.jsonl";
/** Runs every configured tier and writes the baseline. Whatever goes wrong, the old baseline stays as it was. */
function executePin(project, request, host) {
    return (0,setup/* withSetup */._)(project, host, request.apiKey, async (setup) => {
        const { config, dir } = project;
        const file = (0,pinned/* baselineFile */._)(setup, request.baseline);
        const cases = await (0,cases_read/* readCases */.k)(config.cases, dir);
        const kept = await keptBaseline(setup, file, cases, request);
        const due = request.add === "cases" ? cases.filter(({ id }) => !kept?.cases.has(id)) : cases;
        const policy = (0,replay/* pinPolicy */.n)({ tiers: setup.instruments.tiers, thresholds: config.thresholds });
        const ledger = new run_ledger/* Ledger */.O(due, undefined, policy, setup.host);
        const tiers = await (0,run_tiers/* openTiers */.s)(setup, policy, { apiKey: request.apiKey });
        const collector = await collect(setup, ledger, tiers, request, kept).finally(tiers.close);
        refuseUnfit(ledger, kept === undefined);
        const baseline = {
            header: kept?.header ?? (await headerOf(setup, request, collector)),
            cases: pooled(ledger, kept),
        };
        setup.host.signal.throwIfAborted();
        await writeBaseline(file, baseline);
        const summary = await pinSummary(setup, cases, baseline);
        const spend = { L2: tiers.judges.L2?.spend(), L3: tiers.judges.L3?.spend() };
        const result = {
            baseline: (0,errors/* placeFrom */.aQ)(host.cwd, { file }).file,
            agent_version: baseline.header.agent_version,
            judge_model: baseline.header.judge?.model ?? null,
            tiers: baseline.header.tiers,
            cases: baseline.cases.size,
            trials: (0,baseline_baseline/* pinnedTrials */._)(baseline),
            traces_added: ledger.decisions().length,
            ...summary,
            warnings: [...(0,gather/* strayWarning */.i)(collector.strays, cases), ...summary.warnings],
            cost: (0,accounts/* costOf */.ho)({ agent_runs: collector.agentRuns, spend }, ledger.decisions(), policy.configured),
        };
        return (0,mask/* maskDeep */.fI)(result, setup.host.mask);
    });
}
/** The pinned trials that this pin adds to. A fresh pin keeps none, and may replace a damaged file. */
async function keptBaseline(setup, file, cases, request) {
    const { instruments } = setup;
    if (!request.add) {
        const old = (0,external_node_fs_.existsSync)(file) ? await (0,read/* readBaseline */.m)(file).catch(() => undefined) : undefined;
        if (!old || !(0,compare/* editedInPlace */._D)(old.header.judge, instruments.judge))
            return undefined;
        const problem = `The rubric was edited since the last pin, and still has version ${old.header.judge?.rubric.version}.`;
        throw new errors/* InputError */.dz(problem, "Give it a new version and the reason for the change, then pin again.");
    }
    const whole = "Pin the whole set again with `tiergate pin`.";
    if (!(0,external_node_fs_.existsSync)(file))
        throw new errors/* InputError */.dz("There is no baseline to add to.", "Run `tiergate pin` first.", { file });
    const kept = await (0,read/* readBaseline */.m)(file);
    const found = (0,compare/* differences */.tX)(kept.header, instruments, [
        ...new Set([...instruments.tiers, ...kept.header.tiers]),
    ]);
    if (found.length > 0)
        throw new errors/* InputError */.dz(`The baseline cannot be added to: ${(0,phrases/* list */.p_)(found)}.`, whole, { file });
    const edited = cases.find((each) => (kept.cases.get(each.id)?.fingerprint ?? (0,fingerprint/* caseFingerprint */.p)(each)) !== (0,fingerprint/* caseFingerprint */.p)(each));
    if (edited && request.add === "trials") {
        throw new errors/* InputError */.dz(`Case "${edited.id}" was edited after it was pinned.`, whole, edited.place);
    }
    return kept;
}
async function collect(setup, ledger, tiers, request, kept) {
    const { project, host } = setup;
    const collector = new run_collector/* Collector */.g(setup, ledger, tiers);
    const files = await (0,source/* traceFiles */.RK)(setup, request.traces);
    if (files) {
        await collector.examineAll(collector.recorded(files));
        return collector;
    }
    const saveTo = (0,external_node_path_.resolve)(host.cwd, PIN_TRACES);
    const agent = await (0,agent_agent/* openAgent */.Q)(project, host, { saveTo, resume: request.resume });
    const trials = request.trials ?? project.config.pin.trials;
    const runs = [...ledger.entries.keys()].map((id) => ({ id, trials, from: nextTrial(kept?.cases.get(id)) }));
    await collector.runBatch(agent, { round: "first", runs }).finally(() => agent.close());
    return collector;
}
function nextTrial(pinned) {
    return pinned?.trials.reduce((next, { trial }) => Math.max(next, trial + 1), 0) ?? 0;
}
async function headerOf(setup, request, collector) {
    const { thresholds, gate, stages } = setup.project.config;
    return {
        version: baseline_baseline/* BASELINE_VERSION */.d,
        agent_version: await (0,agent_version/* agentVersion */.s)(setup, request.agentVersion),
        agent_models: [...collector.models].sort(),
        ...setup.instruments,
        policy: (0,text_fingerprint/* fingerprint */.R)([thresholds, gate, stages]),
        thresholds,
    };
}
/** Added trials are numbered on from the pinned ones. */
function pooled(ledger, kept) {
    const cases = new Map(kept?.cases);
    for (const [id, { testCase, evidence }] of ledger.entries) {
        const pinned = cases.get(id);
        const added = pinned
            ? evidence.map((each, at) => ({ ...each, trial: nextTrial(pinned) + at }))
            : evidence;
        const trials = [...(pinned?.trials ?? []), ...added];
        if (trials.length > 0)
            cases.set(id, { fingerprint: (0,fingerprint/* caseFingerprint */.p)(testCase), trials });
    }
    return cases;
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
