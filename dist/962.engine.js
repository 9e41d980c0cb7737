export const id = 962;
export const ids = [962];
export const modules = {

/***/ 72810:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   _: () => (/* binding */ schedule)
/* harmony export */ });
/* unused harmony export CONFIRMING_TRIALS */
/* harmony import */ var _case_rules_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(68241);
/* harmony import */ var _early_stop_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(19628);
/* harmony import */ var _evidence_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(27070);
/* harmony import */ var _gate_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(41217);
/* harmony import */ var _order_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(45481);
/* harmony import */ var _trials_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(35770);






const CONFIRMING_TRIALS = 3;
/**
 * What to run next. The caller pushes each batch's observations onto the cases' `candidate` before it resumes
 * the generator, and at the end calls `gate` on the same input. No batch is empty.
 */
function* schedule(input, plan) {
    const stopped = yield* firstRound(input, plan);
    if (stopped)
        return;
    let budget = plan.maxExtraRuns ?? Infinity;
    budget -= yield* confirm(input, budget, true);
    if (!input.looks.further)
        return;
    // Every compared case gets the same number, so that the choice of cases cannot depend on their results.
    const compared = counted(input).filter(({ baseline }) => baseline.length > 0);
    const trials = Math.min(plan.trials, Math.floor(budget / compared.length));
    if (compared.length === 0 || trials === 0 || (0,_gate_js__WEBPACK_IMPORTED_MODULE_3__/* .gate */ .G)(input).verdict !== "inconclusive")
        return;
    budget -= yield* batchOf("further", compared.map(({ of }) => of), trials);
    yield* confirm(input, budget, false);
}
/** Returns the number of runs. */
function* batchOf(round, cases, trials) {
    if (cases.length > 0)
        yield { round, runs: cases.map(({ id }) => ({ id, trials })) };
    return cases.length * trials;
}
/** Returns whether it stopped early. */
function* firstRound(input, { trials, batch }) {
    if (!input.looks.early_stop) {
        yield* batchOf("first", input.cases, trials);
        return false;
    }
    const watch = new _early_stop_js__WEBPACK_IMPORTED_MODULE_1__/* .Watch */ .o(input);
    const rest = watch.order.filter((each) => !each.must_pass);
    let next = watch.order.filter((each) => each.must_pass).concat(rest.slice(0, batch));
    // A run that has lost a trace goes on to its end, so that the gate cannot take the gap for a stop.
    let whole = true;
    let mayPass = true;
    for (let asked = batch; next.length > 0; asked += batch) {
        yield* batchOf("first", next, trials);
        whole &&= next.every(({ candidate }) => candidate.length > 0);
        next = rest.slice(asked, asked + batch);
        const stop = whole ? watch.look() : undefined;
        if (stop?.because === "ruled_out")
            mayPass &&= !blocksSoFar(input);
        if (stop && (mayPass || stop.because !== "ruled_out"))
            return true;
    }
    return false;
}
/** The bets watch no dimension or scenario. If one of those looks worse, the run goes on to test it properly. */
function blocksSoFar(input) {
    const cases = input.cases.filter(({ candidate }) => candidate.length > 0);
    return (0,_gate_js__WEBPACK_IMPORTED_MODULE_3__/* .gate */ .G)({ ...input, cases }).grounds.some(({ code }) => code === "significant_drop");
}
function counted(input) {
    return input.cases.flatMap((each) => (each.quarantine ? [] : [(0,_trials_js__WEBPACK_IMPORTED_MODULE_4__/* .trialsOf */ .xY)(each, input)])).filter(_trials_js__WEBPACK_IMPORTED_MODULE_4__/* .wasRun */ .ji);
}
/** Cases that would block on their own come first. Then, for the test, those whose trials disagree. */
function* confirm(input, budget, forTest) {
    if (!input.looks.confirming)
        return 0;
    const rules = (0,_case_rules_js__WEBPACK_IMPORTED_MODULE_0__/* .caseRules */ .wL)(input);
    const run = counted(input);
    const open = run.filter(({ confirming }) => confirming.length === 0);
    const suspect = open.filter((each) => (0,_case_rules_js__WEBPACK_IMPORTED_MODULE_0__/* .isSuspect */ .W3)(rules, each)).map(({ of }) => of);
    const testable = forTest && (0,_evidence_js__WEBPACK_IMPORTED_MODULE_2__/* .errorCount */ .YH)(run) <= input.policy.max_errors;
    const mixed = open
        .filter((each) => testable && (0,_trials_js__WEBPACK_IMPORTED_MODULE_4__/* .disagrees */ .ap)(each) && !(0,_case_rules_js__WEBPACK_IMPORTED_MODULE_0__/* .isSuspect */ .W3)(rules, each))
        .map(({ of }) => of);
    const room = Math.floor(budget / CONFIRMING_TRIALS);
    const chosen = suspect.concat(suspect.length + mixed.length > room ? (0,_order_js__WEBPACK_IMPORTED_MODULE_5__/* .seededOrder */ .V)(mixed, input.seed) : mixed);
    return yield* batchOf("confirming", chosen.slice(0, room), CONFIRMING_TRIALS);
}


/***/ }),

/***/ 85490:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   g: () => (/* binding */ Collector)
/* harmony export */ });
/* harmony import */ var p_map__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(606);
/* harmony import */ var _source_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(77544);


const PHASES = {
    first: "Evaluating",
    confirming: "Confirming",
    further: "Running a further batch",
};
/** Takes traces, from files or from the agent, through the tiers and into the ledger. It holds none of them. */
class Collector {
    setup;
    ledger;
    tiers;
    onExamined;
    /** The models that the traces name. */
    models = new Set();
    /** The case ids of recorded traces that have no case in the ledger. */
    strays = new Set();
    agentRuns = 0;
    done = { first: 0, confirming: 0, further: 0 };
    constructor(setup, ledger, tiers, onExamined = () => { }) {
        this.setup = setup;
        this.ledger = ledger;
        this.tiers = tiers;
        this.onExamined = onExamined;
        const { model } = setup.project.config.agent;
        if (model)
            this.models.add(model);
    }
    recorded(files) {
        return (0,_source_js__WEBPACK_IMPORTED_MODULE_0__/* .tracesOfCases */ .Rt)(this.setup, files, this.ledger.entries, (id) => this.strays.add(id));
    }
    async examineAll(traces, total) {
        await (0,p_map__WEBPACK_IMPORTED_MODULE_1__/* ["default"] */ .Ay)(traces, (trace) => this.examine(trace, "first", total), { concurrency: (0,_source_js__WEBPACK_IMPORTED_MODULE_0__/* .window */ .x)(this.setup) });
    }
    /** `planned` is the whole round's runs, where this batch is only a part of it. */
    async runBatch(agent, { round, runs }, planned) {
        const trials = runs.flatMap(({ id, trials: count, from }) => {
            const { testCase, evidence } = this.entry(id);
            const next = from ?? (evidence.at(-1)?.trial ?? -1) + 1;
            return Array.from({ length: count }, (_, at) => ({ testCase, trial: next + at }));
        });
        const total = planned ?? this.done[round] + trials.length;
        const runOne = async ({ testCase, trial }) => {
            const trace = await agent.run(testCase, trial);
            this.agentRuns++;
            await this.examine({ ...trace, case_id: testCase.id, trial }, round, total);
        };
        await (0,p_map__WEBPACK_IMPORTED_MODULE_1__/* ["default"] */ .Ay)(trials, runOne, { concurrency: (0,_source_js__WEBPACK_IMPORTED_MODULE_0__/* .window */ .x)(this.setup), signal: this.setup.host.signal });
    }
    async examine(trace, round, total) {
        const entry = this.entry(trace.case_id);
        const evidence = await this.tiers.examine(trace, entry.testCase, round, this.ledger.policy);
        if (trace.model)
            this.models.add(trace.model);
        this.onExamined({ entry, trace, evidence, decided: this.ledger.add(entry, evidence) });
        this.setup.host.onProgress({ phase: PHASES[round], done: ++this.done[round], total });
    }
    entry(id) {
        const entry = this.ledger.entries.get(id);
        if (!entry)
            throw new Error(`The ledger has no case ${id}.`);
        return entry;
    }
}


/***/ }),

/***/ 41962:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   i: () => (/* binding */ strayWarning),
/* harmony export */   k: () => (/* binding */ gather)
/* harmony export */ });
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _agent_agent_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(81231);
/* harmony import */ var _cascade_policy_js__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(96202);
/* harmony import */ var _flywheel_review_queue_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(32843);
/* harmony import */ var _gate_schedule_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(72810);
/* harmony import */ var _store_run_folder_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(39089);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(16925);
/* harmony import */ var _collector_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(85490);
/* harmony import */ var _drift_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(14534);
/* harmony import */ var _gate_input_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(39527);
/* harmony import */ var _source_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(77544);
/* harmony import */ var _tiers_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(20128);
/* harmony import */ var _transcripts_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(44974);













const ONE_LOOK = { confirming: false, further: false, early_stop: false };
/** Cases between two readings of an early stop. It is fixed, so that concurrency cannot move the verdict. */
const STOP_BATCH = 8;
/** Gets the run's traces and takes them through the tiers, filling the context's ledger. */
async function gather(context, sample) {
    const { setup, request, ledger } = context;
    const files = sample ? undefined : await (0,_source_js__WEBPACK_IMPORTED_MODULE_9__/* .traceFiles */ .RK)(setup, request.traces);
    const tiers = await (0,_tiers_js__WEBPACK_IMPORTED_MODULE_10__/* .openTiers */ .s)(setup, ledger.policy, request);
    try {
        const gathering = new Gathering(context, tiers);
        if (sample)
            return await gathering.ofSample(sample);
        return await (files ? gathering.ofFiles(files) : gathering.ofAgent());
    }
    finally {
        await tiers.close();
    }
}
class Gathering {
    context;
    tiers;
    keeper = new _transcripts_js__WEBPACK_IMPORTED_MODULE_11__/* .TranscriptKeeper */ .Z_();
    queue;
    near;
    collector;
    warnings = [];
    constructor(context, tiers) {
        this.context = context;
        this.tiers = tiers;
        const { setup, ledger } = context;
        const judged = (0,_cascade_policy_js__WEBPACK_IMPORTED_MODULE_12__/* .usedTiers */ .pq)(ledger.policy).length > 1;
        this.queue = judged ? new _flywheel_review_queue_js__WEBPACK_IMPORTED_MODULE_2__/* .ReviewQueue */ .I(setup.project.config.review, ledger.policy.seed) : undefined;
        this.near = new _drift_js__WEBPACK_IMPORTED_MODULE_7__/* .NearThreshold */ .W(context);
        this.collector = new _collector_js__WEBPACK_IMPORTED_MODULE_6__/* .Collector */ .g(setup, ledger, tiers, (examined) => {
            const { entry, trace, decided } = examined;
            const transcript = () => (0,_transcripts_js__WEBPACK_IMPORTED_MODULE_11__/* .transcriptOf */ .QG)(trace, entry.testCase, setup.host);
            this.keeper.offer(entry, decided, transcript);
            this.queue?.offer(decided, transcript);
            this.near.offer(examined);
        });
    }
    async ofSample(traces) {
        await this.collector.examineAll(traces, traces.length);
        await this.afterFirstRound();
        return this.gathered(ONE_LOOK);
    }
    async ofFiles(files) {
        const { stage, request } = this.context;
        const traces = this.collector.recorded(files);
        let looks = ONE_LOOK;
        if (stage.early_stop && !request.shard)
            looks = await this.inBatches(traces);
        else
            await this.collector.examineAll(traces);
        await this.afterFirstRound();
        return this.gathered(looks);
    }
    /** Stopping early takes cases in its own order, so the traces have to be held. */
    async inBatches(traces) {
        const byCase = new Map();
        for await (const trace of traces)
            byCase.set(trace.case_id, [...(byCase.get(trace.case_id) ?? []), trace]);
        const all = [...byCase.values()].flat();
        // A stop must not hide a case that has no trace.
        if (byCase.size < this.context.ledger.entries.size) {
            await this.collector.examineAll(all, all.length);
            return ONE_LOOK;
        }
        const looks = { ...ONE_LOOK, early_stop: this.context.stage.early_stop };
        for (const { runs } of (0,_gate_schedule_js__WEBPACK_IMPORTED_MODULE_3__/* .schedule */ ._)((0,_gate_input_js__WEBPACK_IMPORTED_MODULE_8__/* .gateInput */ .y)(this.context, looks), { trials: 1, batch: STOP_BATCH })) {
            const due = runs.flatMap(({ id }) => byCase.get(id) ?? []);
            await this.collector.examineAll(due, all.length);
        }
        return looks;
    }
    async ofAgent() {
        const { setup, request, stage, ledger, out } = this.context;
        // A shard sees only its own cases, so it can neither stop early nor tell that the run is inconclusive.
        const looks = {
            confirming: stage.confirm,
            further: stage.further_batch && !request.shard,
            early_stop: request.shard ? false : stage.early_stop,
        };
        const plan = {
            trials: request.trials ?? stage.trials,
            batch: STOP_BATCH,
            maxExtraRuns: stage.max_extra_runs,
        };
        const saving = { saveTo: (0,node_path__WEBPACK_IMPORTED_MODULE_0__.join)(out, _store_run_folder_js__WEBPACK_IMPORTED_MODULE_4__/* .RUN_FILES */ .al.traces), resume: request.resume };
        const agent = await (0,_agent_agent_js__WEBPACK_IMPORTED_MODULE_1__/* .openAgent */ .Q)(setup.project, setup.host, saving);
        try {
            for (const batch of (0,_gate_schedule_js__WEBPACK_IMPORTED_MODULE_3__/* .schedule */ ._)((0,_gate_input_js__WEBPACK_IMPORTED_MODULE_8__/* .gateInput */ .y)(this.context, looks), plan)) {
                const first = batch.round === "first";
                await this.collector.runBatch(agent, batch, first ? plan.trials * ledger.entries.size : undefined);
                if (first)
                    await this.afterFirstRound();
            }
        }
        finally {
            await agent.close();
        }
        return this.gathered(looks);
    }
    gathered(looks) {
        const { L2, L3 } = this.tiers.judges;
        return {
            looks,
            transcripts: this.keeper.transcripts(),
            review: this.queue?.candidates(),
            agent_models: [...this.collector.models].sort(),
            agent_runs: this.collector.agentRuns,
            spend: { L2: L2?.spend(), L3: L3?.spend() },
            warnings: [...this.warnings, ...strayWarning(this.collector.strays, this.context.cases)],
            notes: [...(L2?.notes() ?? []), ...(L3?.notes() ?? [])],
        };
    }
    /** Drift is judged once, on every case's first trials. A shard prepares for whatever `merge` will find. */
    async afterFirstRound() {
        const { request, ledger } = this.context;
        if (request.shard)
            return this.near.deepen(this.tiers, this.near.widest);
        if (ledger.gateCases().some(({ candidate, quarantine }) => candidate.length === 0 && !quarantine))
            return;
        const found = (0,_drift_js__WEBPACK_IMPORTED_MODULE_7__/* .driftOf */ .$)(this.context);
        if (!found)
            return;
        const policy = (0,_cascade_policy_js__WEBPACK_IMPORTED_MODULE_12__/* .withBand */ .CJ)(ledger.policy, found.band);
        await this.near.deepen(this.tiers, policy);
        ledger.replay(policy);
        this.warnings.push(found.warning);
    }
}
function strayWarning(strays, cases) {
    const known = new Set(strays.size > 0 ? cases.map(({ id }) => id) : []);
    const ids = [...strays].filter((id) => !known.has(id)).sort();
    if (ids.length === 0)
        return [];
    return [
        `The traces of ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_5__/* .count */ .U9)(ids.length, "case")} that the regression set does not have were left out: ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_5__/* .list */ .p_)(ids)}.`,
    ];
}


/***/ }),

/***/ 20128:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  s: () => (/* binding */ openTiers)
});

// EXTERNAL MODULE: ./src/cascade/cascade.ts
var cascade = __webpack_require__(57288);
;// CONCATENATED MODULE: ./src/cascade/evidence.ts
/** One tier's finding, from those of its evaluators. If one of them failed, the tier did. */
function combine(parts) {
    if (parts.length === 1)
        return parts[0];
    const signals = parts.flatMap((part) => part.signals ?? []);
    const failure = parts.find((part) => part.status === "failed");
    if (failure)
        return { ...failure, signals };
    const checked = parts;
    const first = (key) => checked.find((part) => part[key] !== undefined)?.[key];
    return {
        status: "checked",
        signals,
        unchecked: checked.reduce((sum, part) => sum + (part.unchecked ?? 0), 0),
        doubt: first("doubt"),
        judge: first("judge"),
        verified: first("verified"),
    };
}

// EXTERNAL MODULE: ./src/cascade/policy.ts
var cascade_policy = __webpack_require__(96202);
// EXTERNAL MODULE: ./src/cascade/ruling.ts
var ruling = __webpack_require__(75593);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
// EXTERNAL MODULE: ./node_modules/p-limit/index.js + 1 modules
var p_limit = __webpack_require__(70370);
// EXTERNAL MODULE: ./src/tiers/custom/command.ts
var custom_command = __webpack_require__(53896);
// EXTERNAL MODULE: ./src/tiers/custom/input.ts
var input = __webpack_require__(51405);
// EXTERNAL MODULE: ./src/tiers/custom/reply.ts
var custom_reply = __webpack_require__(80429);
;// CONCATENATED MODULE: ./src/tiers/verify/index.ts




const NO_OUTCOME = {
    status: "failed",
    cause: "no_outcome",
    detail: 'The trace has no outcome, which verify.outcome needs. Record "outcome": true or false with it, or give verify a command or a judge.',
};
/** L3: asks each source of truth, strongest first, until one has a finding. A source that fails ends the search. */
function createVerifier(project, host, { label, judge }) {
    const byOutcome = project.config.verify?.outcome === true;
    const deeper = [
        commandSource(project, host),
        judge && ((trace, testCase) => judge.evaluate(trace, testCase)),
    ];
    const sources = [label && labelSource(label, host), byOutcome ? outcomeSource(host) : undefined, ...deeper];
    const needsOutcome = byOutcome && deeper.every((source) => source === undefined);
    return {
        tier: "L3",
        evaluate: async (trace, testCase) => {
            for (const source of sources) {
                const finding = await source?.(trace, testCase);
                if (finding)
                    return finding;
            }
            return needsOutcome ? NO_OUTCOME : { status: "checked", signals: [] };
        },
    };
}
/** The signal is not critical: `verified` decides the trace, and gives it the reason `verification_failed`. */
function truth(name, finding, { mask }) {
    const signal = (0,custom_reply/* signalOf */.oX)({ name, tier: "L3", critical: false }, finding, mask);
    return { status: "checked", signals: [signal], verified: finding.pass };
}
function labelSource(lookUp, host) {
    return (trace) => {
        const label = lookUp(trace);
        if (!label)
            return undefined;
        return truth("label", { pass: label.good, detail: `Labelled ${label.good ? "good" : "bad"} by ${label.by}.` }, host);
    };
}
function outcomeSource(host) {
    return ({ outcome }) => {
        if (outcome === undefined)
            return undefined;
        return truth("outcome", { pass: outcome, detail: outcome ? "" : "The trace's outcome is a failure." }, host);
    };
}
function commandSource({ config, dir }, host) {
    if (config.verify?.command === undefined)
        return undefined;
    const { command, timeout, concurrency } = config.verify;
    const limit = (0,p_limit/* default */.A)(concurrency);
    const inputFor = (0,input/* inputWriter */.E)(config.checks, "L3");
    return async (trace, testCase) => {
        const reply = await limit(() => (0,custom_command/* askCommand */.r)({ command, timeout }, inputFor(trace, testCase), dir, host));
        if (reply.status === "broken")
            return (0,custom_reply/* failureOf */.g5)("verifier_failed", "The verifier", reply, host.mask);
        return reply.status === "found" ? truth("verifier", reply.finding, host) : undefined;
    };
}

// EXTERNAL MODULE: ./src/traces/hash.ts
var hash = __webpack_require__(95780);
;// CONCATENATED MODULE: ./src/run/tiers.ts







const DETAIL_LENGTH = 2000;
async function openTiers(setup, policy, options) {
    const { rules, host } = setup;
    const used = (0,cascade_policy/* usedTiers */.pq)(policy);
    const judges = await openJudgesFor(setup, policy, options);
    const all = [...rules.evaluators, judges.L2, used.includes("L3") ? verifierOf(setup, judges) : undefined];
    const at = (tier) => all.filter((each) => each?.tier === tier);
    const evaluators = { L1: at("L1"), L2: at("L2"), L3: at("L3") };
    const deepen = async (evidence, trace, testCase, current) => {
        for (let tier = (0,cascade/* dueTier */.RW)(evidence, current); tier; tier = (0,cascade/* dueTier */.RW)(evidence, current)) {
            const parts = await Promise.all(evaluators[tier].map((each) => each.evaluate(trace, testCase)));
            host.signal.throwIfAborted();
            evidence.findings[tier] = masked(combine(parts), host.mask);
        }
    };
    return {
        judges,
        deepen,
        examine: async (trace, testCase, round, current) => {
            const facts = rules.facts(trace);
            const evidence = {
                case_id: testCase.id,
                trial: trace.trial,
                round,
                scenario: testCase.scenario,
                findings: {},
                facts: { ...facts, tools: facts.tools.map(host.mask) },
                // Hashing costs more than all of L1, and nothing reads the hash of a trace that only L1 saw.
                trace_hash: used.length > 1 ? (0,hash/* traceHash */.w)(trace, host.mask) : undefined,
            };
            await deepen(evidence, trace, testCase, current);
            return evidence;
        },
        close: async () => {
            await Promise.all([judges.L2?.close(), judges.L3?.close()]);
        },
    };
}
async function openJudgesFor(setup, policy, options) {
    const { project, host } = setup;
    const has = { L1: undefined, L2: project.config.judge, L3: project.config.verify?.judge };
    const tiers = (0,cascade_policy/* usedTiers */.pq)(policy).filter((tier) => has[tier]);
    if (tiers.length === 0)
        return {};
    const { openJudges } = await __webpack_require__.e(/* import() */ 688).then(__webpack_require__.bind(__webpack_require__, 3688));
    return openJudges(project, host, {
        tiers,
        apiKey: options.apiKey,
        cache: options.cache ?? (options.stage === "release" ? "write" : "use"),
        dryRun: options.dryRun,
        isClose: (signals) => (0,ruling/* isClose */.Zj)(signals, policy.thresholds),
    });
}
/** A trace that the verifier has no finding on was expected to get one, which its coverage must show. */
function verifierOf({ project, host, labelOf }, judges) {
    const { verify } = project.config;
    if (!verify)
        return undefined;
    const label = verify.labels ? (trace) => labelOf((0,hash/* traceHash */.w)(trace, host.mask)) : undefined;
    const verifier = createVerifier(project, host, { label, judge: judges.L3 });
    return {
        tier: "L3",
        evaluate: async (trace, testCase) => {
            const finding = await verifier.evaluate(trace, testCase);
            return finding.status === "checked" && finding.signals.length === 0
                ? { ...finding, unchecked: 1 }
                : finding;
        },
    };
}
/** Every text that a tier reports passes through here before it can be stored or shown. */
function masked(finding, mask) {
    const safe = (text) => (0,cut/* cut */.Jj)(mask(text), DETAIL_LENGTH);
    const safeSignal = (signal) => {
        const detail = signal.detail === "" ? "" : safe(signal.detail);
        return detail === signal.detail ? signal : { ...signal, detail };
    };
    const signals = finding.signals?.map(safeSignal) ?? [];
    return finding.status === "failed"
        ? { ...finding, signals, detail: safe(finding.detail) }
        : { ...finding, signals };
}


/***/ })

};
