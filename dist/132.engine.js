export const id = 132;
export const ids = [132,968];
export const modules = {

/***/ 77090:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  E: () => (/* binding */ conclude)
});

// EXTERNAL MODULE: ./src/gate/gate.ts + 15 modules
var gate = __webpack_require__(41217);
// EXTERNAL MODULE: ./src/run/gate-input.ts
var gate_input = __webpack_require__(39527);
// EXTERNAL MODULE: ./src/baseline/baseline.ts
var baseline_baseline = __webpack_require__(26360);
// EXTERNAL MODULE: ./src/cascade/policy.ts
var policy = __webpack_require__(96202);
// EXTERNAL MODULE: ./src/package-root.ts
var package_root = __webpack_require__(54956);
// EXTERNAL MODULE: ./src/record/record.ts
var record = __webpack_require__(75380);
// EXTERNAL MODULE: ./src/text/mask.ts
var mask = __webpack_require__(72019);
// EXTERNAL MODULE: ./src/run/accounts.ts
var accounts = __webpack_require__(80537);
// EXTERNAL MODULE: ./src/run/command-line.ts
var command_line = __webpack_require__(94995);
;// CONCATENATED MODULE: ./src/run/result.ts







/** The gate's verdict, with all that says where it came from. */
function resultOf(context, facts, verdict, decisions) {
    const { setup, request, ledger, standing } = context;
    const tiers = (0,policy/* usedTiers */.pq)(ledger.policy);
    const provenance = provenanceOf(context, facts.agent_models);
    const firstTrials = ({ candidate }) => candidate.filter(({ round }) => round === "first").length;
    const result = {
        version: record/* RECORD_VERSION */.h,
        stage: request.stage,
        ...verdict,
        notes: [...verdict.notes, ...facts.notes],
        warnings: [...(request.warnings ?? []), ...context.warnings, ...facts.warnings, ...sameModel(provenance)],
        tiers,
        trials: ledger.gateCases().reduce((most, each) => Math.max(most, firstTrials(each)), 0),
        funnel: (0,accounts/* funnelOf */.is)(decisions, tiers),
        cost: (0,accounts/* costOf */.ho)(facts, decisions, ledger.policy.configured),
        judge_standing: standing,
        provenance,
        bar: request.bar,
        shard: request.shard,
    };
    return (0,mask/* maskDeep */.fI)(result, setup.host.mask);
}
function provenanceOf(context, agent_models) {
    const { setup, request, ledger, pinned, agentVersion } = context;
    const { thresholds, seed } = ledger.policy;
    const { checks, judge, verify } = setup.instruments;
    const used = (0,policy/* usedTiers */.pq)(ledger.policy);
    const judging = (used.includes("L2") && judge) || (used.includes("L3") && verify?.judge) || null;
    const { baseline } = pinned;
    return {
        agent_version: agentVersion,
        agent_models,
        rubric: judging?.rubric ?? null,
        judge_model: judging?.model ?? null,
        judge_fingerprint: judging?.fingerprint ?? null,
        checks_fingerprint: checks,
        thresholds,
        seed,
        time: setup.host.now().toISOString(),
        tiergate_version: (0,package_root/* packageVersion */.Tl)(),
        config: (0,command_line/* configPath */.e)(setup),
        baseline: baseline
            ? { agent_version: baseline.header.agent_version, trials: (0,baseline_baseline/* pinnedTrials */._)(baseline) }
            : null,
        command: (0,command_line/* commandLine */.a)("run", setup, [
            "--stage",
            request.stage,
            "--seed",
            String(seed),
            ...(request.flags ?? []),
        ]),
    };
}
/** Gateways put the provider before a model's name, and providers put a date after it. */
function bareModel(name) {
    return name
        .toLowerCase()
        .replace(/^.*\//, "")
        .replace(/-(\d{4}-\d{2}-\d{2}|\d{8}|latest)$/, "");
}
function sameModel({ judge_model, agent_models }) {
    if (judge_model === null || !agent_models.some((model) => bareModel(model) === bareModel(judge_model)))
        return [];
    return [
        `The judge and the agent are the same model, ${judge_model}. A model misses its own mistakes and favours its own style: use a clearly stronger judge.`,
    ];
}

;// CONCATENATED MODULE: ./src/run/conclude.ts



/** Puts a filled ledger to the gate. One run and merged shards both end here. */
function conclude(context, gathered) {
    const verdict = (0,gate/* gate */.G)({
        ...(0,gate_input/* gateInput */.y)(context, gathered.looks),
        riskEvidence: (0,gate_input/* riskEvidence */.N)(context, gathered.agent_models),
        shard: context.request.shard,
    });
    const decisions = context.ledger.decisions();
    return {
        result: resultOf(context, gathered, verdict, decisions),
        decisions,
        transcripts: gathered.transcripts,
    };
}


/***/ }),

/***/ 40670:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Z: () => (/* binding */ prepareRun)
/* harmony export */ });
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _cases_read_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(10058);
/* harmony import */ var _store_run_folder_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(39089);
/* harmony import */ var _agent_version_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(44269);
/* harmony import */ var _ledger_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(30676);
/* harmony import */ var _pinned_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(41023);
/* harmony import */ var _policy_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(59399);
/* harmony import */ var _shard_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(66941);








/** `given` stands in for the regression set, for traces that have none. */
async function prepareRun(setup, request, given) {
    const { project, host } = setup;
    const { shard } = request;
    const version = (0,_agent_version_js__WEBPACK_IMPORTED_MODULE_3__/* .agentVersion */ .s)(setup, request.agentVersion);
    const cases = given ?? (await (0,_cases_read_js__WEBPACK_IMPORTED_MODULE_1__/* .readCases */ .k)(project.config.cases, project.dir));
    const { policy, ...measured } = await (0,_policy_js__WEBPACK_IMPORTED_MODULE_6__/* .stagePolicy */ .B)(setup, request);
    const pinned = await (0,_pinned_js__WEBPACK_IMPORTED_MODULE_5__/* .loadPinned */ .L)(setup, request, policy);
    const own = shard ? cases.filter(({ id }) => (0,_shard_js__WEBPACK_IMPORTED_MODULE_7__/* .shardOf */ .I)(id, shard.count) === shard.index) : cases;
    return {
        ...measured,
        setup,
        request,
        stage: project.config.stages[request.stage],
        cases,
        pinned,
        ledger: new _ledger_js__WEBPACK_IMPORTED_MODULE_4__/* .Ledger */ .O(own, pinned.state === "compared" ? pinned.baseline : undefined, policy, host),
        agentVersion: await version,
        out: (0,node_path__WEBPACK_IMPORTED_MODULE_0__.resolve)(host.cwd, request.out ?? _store_run_folder_js__WEBPACK_IMPORTED_MODULE_2__/* .DEFAULT_OUT */ .xu),
    };
}


/***/ }),

/***/ 87132:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

__webpack_require__.r(__webpack_exports__);
/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   estimateRun: () => (/* binding */ estimateRun)
/* harmony export */ });
/* harmony import */ var _cascade_cascade_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(57288);
/* harmony import */ var _cascade_policy_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(96202);
/* harmony import */ var _context_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(40670);
/* harmony import */ var _patrol_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(12968);
/* harmony import */ var _setup_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(49277);
/* harmony import */ var _source_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(77544);
/* harmony import */ var _tiers_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(20128);







/** What a run would ask of the judges. It runs the rules, and neither the agent nor a judge. */
function estimateRun(project, request, host) {
    return (0,_setup_js__WEBPACK_IMPORTED_MODULE_3__/* .withSetup */ ._)(project, host, request.apiKey, async (setup) => {
        const patrol = request.stage === "patrol" ? await (0,_patrol_js__WEBPACK_IMPORTED_MODULE_2__.preparePatrol)(setup, request) : undefined;
        const context = patrol?.context ?? (await (0,_context_js__WEBPACK_IMPORTED_MODULE_1__/* .prepareRun */ .Z)(setup, request));
        const { ledger } = context;
        const files = patrol ? undefined : await (0,_source_js__WEBPACK_IMPORTED_MODULE_4__/* .traceFiles */ .RK)(setup, request.traces);
        const recorded = patrol?.sample.traces ?? (files && (0,_source_js__WEBPACK_IMPORTED_MODULE_4__/* .tracesOfCases */ .Rt)(setup, files, ledger.entries, () => { }));
        const tiers = await (0,_tiers_js__WEBPACK_IMPORTED_MODULE_5__/* .openTiers */ .s)(setup, ledger.policy, { ...request, dryRun: true });
        return estimate(context, tiers, recorded).finally(tiers.close);
    });
}
async function estimate(context, tiers, recorded) {
    const { ledger, request } = context;
    const rulesAlone = { ...ledger.policy, maxTier: "L1", audit: 0 };
    const result = {
        stage: request.stage,
        tiers: (0,_cascade_policy_js__WEBPACK_IMPORTED_MODULE_6__/* .usedTiers */ .pq)(ledger.policy),
        traces: 0,
        agent_runs: 0,
        requests: 0,
    };
    for await (const trace of recorded ?? unansweredTraces(context)) {
        const testCase = ledger.entries.get(trace.case_id)?.testCase;
        result.traces++;
        if (!recorded)
            result.agent_runs++;
        else if (!(0,_cascade_cascade_js__WEBPACK_IMPORTED_MODULE_0__/* .dueTier */ .RW)(await tiers.examine(trace, testCase, "first", rulesAlone), ledger.policy))
            continue;
        for (const tier of ["L2", "L3"]) {
            const judge = tiers.judges[tier];
            if (judge)
                result[tier] = added(result[tier], await judge.estimate(trace, testCase));
        }
    }
    return { ...result, requests: (result.L2?.requests ?? 0) + (result.L3?.requests ?? 0) };
}
/** For an agent that has not run, only the case's side of each trace is known. */
function* unansweredTraces({ ledger, request, stage }) {
    for (const case_id of ledger.entries.keys()) {
        for (let trial = 0; trial < (request.trials ?? stage.trials); trial++) {
            const steps = [{ role: "assistant", text: `${case_id} ${trial}`, calls: [] }];
            yield { case_id, trial, steps, usage: {}, metadata: {} };
        }
    }
}
function added(sum, one) {
    return {
        traces: (sum?.traces ?? 0) + 1,
        requests: (sum?.requests ?? 0) + one.requests,
        cached: (sum?.cached ?? 0) + one.cached,
        input_tokens: (sum?.input_tokens ?? 0) + one.input_tokens,
        output_tokens: (sum?.output_tokens ?? 0) + one.output_tokens,
        usd: one.usd === null ? null : (sum?.usd ?? 0) + one.usd,
    };
}


/***/ }),

/***/ 12968:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  executePatrol: () => (/* binding */ executePatrol),
  preparePatrol: () => (/* binding */ preparePatrol)
});

// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/run/conclude.ts + 1 modules
var conclude = __webpack_require__(77090);
// EXTERNAL MODULE: ./src/run/context.ts
var context = __webpack_require__(40670);
// EXTERNAL MODULE: ./src/run/gather.ts
var gather = __webpack_require__(41962);
// EXTERNAL MODULE: ./src/agent/recorded.ts + 1 modules
var recorded = __webpack_require__(79818);
// EXTERNAL MODULE: ./src/io/globs.ts
var globs = __webpack_require__(24799);
// EXTERNAL MODULE: ./src/text/fingerprint.ts
var fingerprint = __webpack_require__(10739);
// EXTERNAL MODULE: ./src/run/source.ts
var source = __webpack_require__(77544);
;// CONCATENATED MODULE: ./src/run/patrol-sample.ts





function scenarioOf({ metadata }, { project }) {
    const path = project.config.patrol.scenario_field.split(".");
    const value = path.reduce((inner, key) => inner?.[key], metadata);
    return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
/** Reads the files twice, to count and then to pick, so that only the sample is ever held. */
async function sampleProduction(setup, flag, seed) {
    const { config, dir } = setup.project;
    const own = flag ? undefined : config.patrol.traces;
    const files = await (own ? (0,globs/* findFiles */.l)(own, dir, "production traces") : (0,source/* traceFiles */.RK)(setup, flag));
    if (!files)
        throw new errors/* InputError */.dz("Patrol has no traces to read.", "Name production traces in patrol.traces, or with --traces.");
    const stream = () => (0,recorded/* recordedTraces */.j)(files, config.agent, { production: true });
    const positions = new Map();
    let total = 0;
    for await (const trace of stream()) {
        const scenario = scenarioOf(trace, setup);
        const found = positions.get(scenario) ?? [];
        found.push(total++);
        positions.set(scenario, found);
    }
    if (total === 0)
        throw new errors/* InputError */.dz("There are no production traces.", "Check what exports them.", {
            file: files[0],
        });
    const population = new Map([...positions].map(([scenario, found]) => [scenario, found.length]));
    const quotas = allocate(population, config.patrol.sample);
    const picked = new Set([...positions].flatMap(([scenario, found]) => lowest(found, quotas.get(scenario) ?? 0, seed)));
    const traces = [];
    let position = 0;
    for await (const trace of stream())
        if (picked.has(position++))
            traces.push(trace);
    return { traces, population };
}
function lowest(positions, quota, seed) {
    return positions
        .map((position) => ({ position, lot: (0,fingerprint/* draw */.$)(seed, "patrol", position) }))
        .sort((a, b) => a.lot - b.lot)
        .slice(0, quota)
        .map(({ position }) => position);
}
/** Shares out `size` places in proportion to traffic, after one for each scenario, the largest first. */
function allocate(population, size) {
    const strata = [...population].map(([scenario, traffic]) => ({ scenario, traffic, quota: 0 }));
    strata.sort((a, b) => b.traffic - a.traffic || (a.scenario < b.scenario ? -1 : 1));
    const claim = ({ traffic, quota }) => quota === 0 ? Number.POSITIVE_INFINITY : quota < traffic ? traffic / (quota + 0.5) : 0;
    for (let place = 0; place < size; place++) {
        const next = strata.reduce((best, each) => (claim(each) > claim(best) ? each : best));
        if (claim(next) === 0)
            break;
        next.quota++;
    }
    return new Map(strata.map(({ scenario, quota }) => [scenario, quota]));
}

// EXTERNAL MODULE: ./src/run/publish.ts + 2 modules
var publish = __webpack_require__(96384);
;// CONCATENATED MODULE: ./src/run/patrol.ts






/** Production has no regression set, so each sampled trace stands as its own case, with nothing expected. */
function caseOf(trace, setup) {
    return {
        id: trace.case_id,
        input: trace.steps.find(({ role }) => role === "user")?.text ?? "",
        scenario: scenarioOf(trace, setup) || undefined,
        must_pass: false,
        expect: {},
        metadata: {},
        place: trace.place ?? { file: setup.project.file },
    };
}
async function preparePatrol(setup, request) {
    if (request.shard)
        throw new errors/* InputError */.dz("Patrol cannot be sharded.", "Its sample is small: leave --shard out.");
    const sample = await sampleProduction(setup, request.traces, request.seed ?? setup.project.config.seed);
    const cases = sample.traces.map((trace) => caseOf(trace, setup));
    return { context: await (0,context/* prepareRun */.Z)(setup, { ...request, baseline: null }, cases), sample };
}
async function executePatrol(setup, request) {
    const { context, sample } = await preparePatrol(setup, request);
    const gathered = await (0,gather/* gather */.k)(context, sample.traces);
    return (0,publish/* publish */.m)(context, gathered, (0,conclude/* conclude */.E)(context, gathered));
}


/***/ }),

/***/ 96384:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  m: () => (/* binding */ publish)
});

// UNUSED EXPORTS: historyFile

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(73024);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
// EXTERNAL MODULE: ./src/io/read.ts
var read = __webpack_require__(99322);
// EXTERNAL MODULE: ./src/io/validate.ts
var validate = __webpack_require__(25528);
// EXTERNAL MODULE: ./src/io/version.ts
var version = __webpack_require__(79288);
// EXTERNAL MODULE: ./src/io/write.ts
var write = __webpack_require__(75419);
// EXTERNAL MODULE: ./src/record/record.ts
var record = __webpack_require__(75380);
;// CONCATENATED MODULE: ./src/flywheel/history.ts







const HISTORY_VERSION = 1;
const TREND_LENGTH = 60;
const figure = schemas/* number */.aig().nullable();
const lineSchema = schemas/* object */.Ikc({
    version: schemas/* literal */.euz(HISTORY_VERSION),
    time: schemas/* string */.YjP(),
    config: schemas/* string */.YjP(),
    stage: schemas/* enum */.k5n(record/* STAGES */.a),
    agent_version: schemas/* string */.YjP().nullable(),
    verdict: schemas/* enum */.k5n(["pass", "block", "inconclusive", "error"]),
    judge_fingerprint: schemas/* string */.YjP().nullable(),
    checks_fingerprint: schemas/* string */.YjP(),
    thresholds: schemas/* object */.Ikc({ accept: figure, reject: figure }),
    traces: schemas/* int */.Whr(),
    pass_rate: figure,
    shares: schemas/* object */.Ikc({
        passed: figure,
        rejected: figure,
        deferred: figure,
        errors: figure,
        sent_to_l3: figure,
    }),
    usd: figure,
    false_pass_rate: figure,
    kappa: figure,
    /** Patrol's traces by scenario, which later days are compared with. */
    scenarios: schemas/* array */.YOg(schemas/* object */.Ikc({ scenario: schemas/* string */.YjP(), traces: schemas/* int */.Whr(), kept: schemas/* int */.Whr(), passed: schemas/* int */.Whr() }))
        .optional(),
});
function historyLine({ result, decisions }) {
    const { provenance, judge_standing: standing } = result;
    const counted = decisions.filter(({ round }) => round !== "confirming");
    const share = (is) => counted.length === 0 ? null : counted.filter(is).length / counted.length;
    return {
        version: HISTORY_VERSION,
        time: provenance.time,
        config: provenance.config,
        stage: result.stage,
        agent_version: provenance.agent_version,
        verdict: result.verdict,
        judge_fingerprint: provenance.judge_fingerprint,
        checks_fingerprint: provenance.checks_fingerprint,
        thresholds: { accept: provenance.thresholds.accept, reject: provenance.thresholds.reject },
        traces: counted.length,
        pass_rate: result.pass_rate,
        shares: {
            passed: share(({ decision }) => decision === "pass"),
            rejected: share(({ decision }) => decision === "reject"),
            deferred: share(({ decision }) => decision === "defer"),
            errors: share(({ decision }) => decision === "error"),
            sent_to_l3: share(({ tiers }) => tiers.includes("L3")),
        },
        usd: result.cost.usd,
        false_pass_rate: falsePassRate(result.false_pass),
        kappa: standing && "kappa" in standing ? standing.kappa : null,
        scenarios: result.stage === "patrol" ? byScenario(counted) : undefined,
    };
}
/** Bad among those passed early or, at a stage that passes nothing, among those deferred. */
function falsePassRate(risk) {
    if (risk.state !== "measured")
        return null;
    return (risk.passed.let_through > 0 ? risk.passed : risk.deferred).bad_among_let_through?.estimate ?? null;
}
function byScenario(decisions) {
    const tallies = new Map();
    for (const { scenario = "", decision } of decisions.filter((trace) => trace.decision !== "error")) {
        const tally = tallies.get(scenario) ?? { scenario, traces: 0, kept: 0, passed: 0 };
        tally.traces++;
        if (decision !== "reject")
            tally.kept++;
        if (decision === "pass")
            tally.passed++;
        tallies.set(scenario, tally);
    }
    return [...tallies.values()];
}
/** Oldest first. A history that does not exist yet is empty. */
async function readHistory(file) {
    const lines = [];
    if (!(0,external_node_fs_.existsSync)(file))
        return lines;
    for await (const { value, place } of (0,read/* readJsonLines */.sS)(file)) {
        (0,version/* checkVersion */.p)(value, HISTORY_VERSION, "history", place);
        lines.push((0,validate/* validate */.t)(lineSchema, value, place));
    }
    return lines;
}
/** Rewrites the file whole, as a plain append could be torn by a kill or a full disk. */
async function appendHistory(file, line) {
    const before = (0,external_node_fs_.existsSync)(file) ? (await (0,read/* readText */.yR)(file)).trimEnd() : "";
    await (0,write/* writeWhole */.f8)(file, `${before}${before === "" ? "" : "\n"}${JSON.stringify(line)}\n`);
}
/** The latest runs of the same config and stage as the last line. */
function trendOf(lines) {
    const last = lines.at(-1);
    return lines
        .filter(({ config, stage }) => config === last?.config && stage === last.stage)
        .slice(-TREND_LENGTH)
        .map(({ time, stage, agent_version, verdict, judge_fingerprint, pass_rate }) => ({
        time,
        stage,
        agent_version,
        verdict,
        judge_fingerprint,
        pass_rate,
    }));
}

// EXTERNAL MODULE: ./src/flywheel/review/queue.ts + 1 modules
var review_queue = __webpack_require__(32843);
// EXTERNAL MODULE: external "node:fs/promises"
var promises_ = __webpack_require__(51455);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
;// CONCATENATED MODULE: ./src/flywheel/review/queue-file.ts









const QUEUE_FILE = "review.jsonl";
const QUEUE_VERSION = 1;
const headerSchema = schemas/* object */.Ikc({
    version: schemas/* literal */.euz(QUEUE_VERSION),
    stage: schemas/* enum */.k5n(record/* STAGES */.a),
    time: schemas/* string */.YjP(),
    agent_version: schemas/* string */.YjP().nullable(),
    rubric: schemas/* object */.Ikc({ name: schemas/* string */.YjP(), version: schemas/* string */.YjP(), hash: schemas/* string */.YjP() }).nullable(),
    traces: schemas/* int */.Whr().min(0),
});
/** Enough of an item to tell it from damage. The rest is as the run wrote it. */
const itemSchema = schemas/* object */.Ikc({
    trace_hash: schemas/* string */.YjP().regex(/^\w+$/),
    picked: schemas/* object */.Ikc({ reason: schemas/* string */.YjP(), probability: schemas/* number */.aig().gt(0).max(1) }),
    decided: schemas/* object */.Ikc({ case_id: schemas/* string */.YjP(), signals: schemas/* array */.YOg(schemas/* object */.Ikc({})), dimensions: schemas/* object */.Ikc({}) }),
    transcript: schemas/* object */.Ikc({ expect: schemas/* object */.Ikc({}), steps: schemas/* array */.YOg(schemas/* object */.Ikc({ calls: schemas/* array */.YOg(schemas/* object */.Ikc({})) })) }),
});
function writeQueue(dir, items, result) {
    const { time, agent_version, rubric } = result.provenance;
    return writeQueueFile((0,external_node_path_.join)(dir, QUEUE_FILE), {
        run: { stage: result.stage, time, agent_version, rubric },
        items,
    });
}
/** For a run that queues nothing, so that an earlier run's queue is not taken for its own. */
function removeQueue(dir) {
    return (0,promises_.rm)((0,external_node_path_.join)(dir, QUEUE_FILE), { force: true });
}
function writeQueueFile(file, { run, items }) {
    return (0,write/* writeWhole */.f8)(file, (0,write/* jsonLines */.i7)([{ version: QUEUE_VERSION, ...run, traces: items.length }, ...items]));
}
/** `path` is a run's folder, or a queue's file. */
async function readQueue(path) {
    const file = path.toLowerCase().endsWith(".jsonl") ? path : join(path, QUEUE_FILE);
    if (!existsSync(file)) {
        const mend = "A run that uses L2 or L3 writes one. Run `tiergate run`, or name that run's folder.";
        throw new InputError("There is no review queue here.", mend, { file });
    }
    const lines = [];
    for await (const { value } of readJsonLines(file))
        lines.push(value);
    const [first, ...items] = lines;
    checkVersion(first, QUEUE_VERSION, "review queue", { file });
    const header = headerSchema.safeParse(first).data;
    if (header?.traces !== items.length || !items.every((item) => itemSchema.safeParse(item).success)) {
        throw new InputError("This is not a whole review queue.", "Run `tiergate run` again.", { file });
    }
    const { stage, time, agent_version, rubric } = header;
    return { run: { stage, time, agent_version, rubric }, items: items };
}

// EXTERNAL MODULE: ./src/store/reports.ts + 17 modules
var reports = __webpack_require__(79608);
// EXTERNAL MODULE: ./src/store/run-folder.ts
var run_folder = __webpack_require__(39089);
;// CONCATENATED MODULE: ./src/run/publish.ts






function historyFile({ setup: { project }, out }) {
    const { history } = project.config;
    return history === undefined ? (0,external_node_path_.join)(out, run_folder/* RUN_FILES */.al.history) : (0,external_node_path_.resolve)(project.dir, history);
}
/** Writes the run's folder and its line of history. A shard has no verdict, and so no history. */
async function publish(context, gathered, record) {
    context.setup.host.signal.throwIfAborted();
    const file = historyFile(context);
    const line = record.result.shard ? undefined : historyLine(record);
    const trend = line && trendOf([...(await readHistory(file)), line]);
    const written = await (0,run_folder/* writeRunFolder */.Rq)(context.out, { ...record, trend });
    await (0,reports.writeReports)(context.out, written);
    await publishQueue(context, gathered.review, written.result);
    if (line)
        await appendHistory(file, line);
    return written;
}
/** An earlier run's queue is taken away, or it would pass for this run's. */
function publishQueue(context, candidates, result) {
    if (!candidates)
        return removeQueue(context.out);
    const queue = new review_queue/* ReviewQueue */.I(context.setup.project.config.review, context.ledger.policy.seed);
    for (const { decided, transcript } of candidates)
        queue.offer(decided, () => transcript);
    return writeQueue(context.out, queue.items(), result);
}


/***/ })

};
