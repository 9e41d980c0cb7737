export const id = 177;
export const ids = [177];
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

/***/ 57177:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   mergeShards: () => (/* binding */ mergeShards)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var tinyglobby__WEBPACK_IMPORTED_MODULE_13__ = __webpack_require__(73382);
/* harmony import */ var _cascade_policy_js__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(96202);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(83916);
/* harmony import */ var _store_run_folder_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(39089);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(16925);
/* harmony import */ var _accounts_js__WEBPACK_IMPORTED_MODULE_14__ = __webpack_require__(80537);
/* harmony import */ var _conclude_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(77090);
/* harmony import */ var _context_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(40670);
/* harmony import */ var _drift_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(14534);
/* harmony import */ var _publish_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(96384);
/* harmony import */ var _setup_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(49277);
/* harmony import */ var _shard_file_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(66804);
/* harmony import */ var _transcripts_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(44974);















const ALIKE = "Run every shard, and the merge, on one commit with the same flags.";
/** One verdict from the folders of all of a run's shards. It calls neither the agent nor a judge. */
async function mergeShards(project, folders, request, host) {
    const shards = await Promise.all((await shardFiles(folders, host.cwd)).map(_shard_file_js__WEBPACK_IMPORTED_MODULE_10__/* .readShard */ .Xy));
    shards.sort((a, b) => a.header.index - b.header.index);
    const { stage, seed, rules_only, agent_version } = oneWholeRun(shards);
    const asRun = { ...request, stage, seed, rulesOnly: rules_only, agentVersion: agent_version ?? undefined };
    return (0,_setup_js__WEBPACK_IMPORTED_MODULE_9__/* .withSetup */ ._)(project, host, request.apiKey, async (setup) => {
        const context = await (0,_context_js__WEBPACK_IMPORTED_MODULE_6__/* .prepareRun */ .Z)(setup, asRun);
        const shared = (0,_shard_file_js__WEBPACK_IMPORTED_MODULE_10__/* .sharedBy */ .Tb)(context);
        for (const shard of shards)
            fill(context, shard, shared);
        const drifted = (0,_drift_js__WEBPACK_IMPORTED_MODULE_7__/* .driftOf */ .$)(context);
        if (drifted)
            context.ledger.replay((0,_cascade_policy_js__WEBPACK_IMPORTED_MODULE_12__/* .withBand */ .CJ)(context.ledger.policy, drifted.band));
        const gathered = together(context, shards.map(({ header }) => header.gathered));
        if (drifted)
            gathered.warnings.push(drifted.warning);
        return (0,_publish_js__WEBPACK_IMPORTED_MODULE_8__/* .publish */ .m)(context, gathered, (0,_conclude_js__WEBPACK_IMPORTED_MODULE_5__/* .conclude */ .E)(context, gathered));
    });
}
/** Each of `folders` is a shard's folder, a glob for such, or a folder that holds them. */
async function shardFiles(folders, cwd) {
    const filesOf = async (folder) => {
        const path = (0,node_path__WEBPACK_IMPORTED_MODULE_1__.resolve)(cwd, folder);
        if ((0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_1__.join)(path, _store_run_folder_js__WEBPACK_IMPORTED_MODULE_3__/* .RUN_FILES */ .al.shard)))
            return [(0,node_path__WEBPACK_IMPORTED_MODULE_1__.join)(path, _store_run_folder_js__WEBPACK_IMPORTED_MODULE_3__/* .RUN_FILES */ .al.shard)];
        const [from, pattern] = (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(path) ? [path, "**"] : [cwd, folder];
        const found = await (0,tinyglobby__WEBPACK_IMPORTED_MODULE_13__/* .glob */ .TI)(`${pattern}/${_store_run_folder_js__WEBPACK_IMPORTED_MODULE_3__/* .RUN_FILES */ .al.shard}`, { cwd: from, absolute: true, dot: true });
        if (found.length > 0)
            return found;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`There is no shard in "${folder}".`, "Name the folders that `tiergate run --shard` wrote.");
    };
    return (await Promise.all(folders.map(filesOf))).flat();
}
function oneWholeRun(shards) {
    const first = shards[0]?.header;
    if (!first)
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz("There is no shard to merge.", "Name the shards' folders.");
    const traits = ({ count, stage, seed, agent_version, gathered }) => ({
        "number of shards": count,
        stage,
        seed,
        "agent version": agent_version,
        "source of traces": gathered.looks.confirming,
    });
    for (const [at, { header, file }] of shards.entries()) {
        const other = Object.entries(traits(header)).find(([name, value]) => traits(first)[name] !== value)?.[0];
        if (other)
            throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`Shard ${header.index} has another ${other} than shard ${first.index}.`, ALIKE, {
                file,
            });
        if (header.index === shards[at - 1]?.header.index) {
            throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`Shard ${header.index}/${header.count} is given twice.`, "Give each shard once.", {
                file,
            });
        }
    }
    const missing = Array.from({ length: first.count }, (_, at) => at + 1)
        .filter((index) => !shards.some(({ header }) => header.index === index))
        .map((index) => `${index}/${first.count}`);
    if (missing.length === 0)
        return first;
    const problem = missing.length === 1 ? `Shard ${missing[0]} is missing.` : `Shards ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_4__/* .list */ .p_)(missing)} are missing.`;
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(problem, "A verdict needs every shard. Run what is missing, and merge again.");
}
function fill({ ledger }, { header, evidence, file }, shared) {
    const other = Object.keys(shared).find((name) => shared[name] !== header.shared[name]);
    if (other)
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`Shard ${header.index} and this merge differ in their ${other}.`, ALIKE, { file });
    for (const each of evidence) {
        const entry = ledger.entries.get(each.case_id);
        if (entry)
            ledger.add(entry, each);
    }
}
function together({ ledger }, parts) {
    const union = (pick) => [...new Set(parts.flatMap(pick))];
    const keeper = new _transcripts_js__WEBPACK_IMPORTED_MODULE_11__/* .TranscriptKeeper */ .Z_();
    for (const transcript of parts.flatMap(({ transcripts }) => transcripts)) {
        const entry = ledger.entries.get(transcript.case_id);
        const decided = entry?.gateCase.candidate.find(({ trial }) => trial === transcript.trial);
        if (entry && decided)
            keeper.offer(entry, decided, () => transcript);
    }
    return {
        looks: parts[0].looks,
        transcripts: keeper.transcripts(),
        review: parts[0]?.review && parts.flatMap(({ review = [] }) => review),
        agent_models: union((part) => part.agent_models).sort(),
        agent_runs: parts.reduce((sum, part) => sum + part.agent_runs, 0),
        spend: {
            L2: (0,_accounts_js__WEBPACK_IMPORTED_MODULE_14__/* .addSpend */ .ui)(parts.map(({ spend }) => spend.L2)),
            L3: (0,_accounts_js__WEBPACK_IMPORTED_MODULE_14__/* .addSpend */ .ui)(parts.map(({ spend }) => spend.L3)),
        },
        warnings: union((part) => part.warnings),
        notes: union((part) => part.notes),
    };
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


/***/ }),

/***/ 66804:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Tb: () => (/* binding */ sharedBy),
/* harmony export */   Xy: () => (/* binding */ readShard),
/* harmony export */   mO: () => (/* binding */ writeShard)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(51455);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs_promises__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_2__);
/* harmony import */ var _cases_fingerprint_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(52333);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(83916);
/* harmony import */ var _io_read_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(99322);
/* harmony import */ var _io_version_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(79288);
/* harmony import */ var _io_write_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(75419);
/* harmony import */ var _store_run_folder_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(39089);
/* harmony import */ var _text_fingerprint_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(10739);










const SHARD_VERSION = 1;
function sharedBy({ setup, cases, ledger, stage, pinned }) {
    return {
        cases: (0,_text_fingerprint_js__WEBPACK_IMPORTED_MODULE_9__/* .fingerprint */ .R)(cases.map((each) => [each.id, each.must_pass, (0,_cases_fingerprint_js__WEBPACK_IMPORTED_MODULE_3__/* .caseFingerprint */ .p)(each)]).sort()),
        "checks, rubric or judge": (0,_text_fingerprint_js__WEBPACK_IMPORTED_MODULE_9__/* .fingerprint */ .R)(setup.instruments),
        "thresholds or stage settings": (0,_text_fingerprint_js__WEBPACK_IMPORTED_MODULE_9__/* .fingerprint */ .R)([ledger.policy, stage]),
        baseline: (0,_text_fingerprint_js__WEBPACK_IMPORTED_MODULE_9__/* .fingerprint */ .R)([pinned.baseline?.header, [...(pinned.baseline?.cases ?? [])]]),
    };
}
/** Leaves in the run's folder all that `merge` needs or, after a whole run, takes away an older shard's. */
async function writeShard(context, gathered) {
    const { request, ledger, out } = context;
    const file = (0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(out, _store_run_folder_js__WEBPACK_IMPORTED_MODULE_8__/* .RUN_FILES */ .al.shard);
    if (!request.shard)
        return (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(file) ? (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.rm)(file) : undefined;
    const evidence = [...ledger.entries.values()].flatMap((entry) => entry.evidence);
    const header = {
        version: SHARD_VERSION,
        ...request.shard,
        stage: request.stage,
        seed: ledger.policy.seed,
        rules_only: request.rulesOnly ?? false,
        agent_version: context.agentVersion,
        shared: sharedBy(context),
        traces: evidence.length,
        gathered,
    };
    await (0,_io_write_js__WEBPACK_IMPORTED_MODULE_7__/* .writeWhole */ .f8)(file, (0,_io_write_js__WEBPACK_IMPORTED_MODULE_7__/* .jsonLines */ .i7)([header, ...evidence]));
}
async function readShard(file) {
    const lines = [];
    for await (const { value } of (0,_io_read_js__WEBPACK_IMPORTED_MODULE_5__/* .readJsonLines */ .sS)(file))
        lines.push(value);
    (0,_io_version_js__WEBPACK_IMPORTED_MODULE_6__/* .checkVersion */ .p)(lines[0], SHARD_VERSION, "shard", { file });
    const header = lines[0];
    if (header?.version !== SHARD_VERSION || header.traces !== lines.length - 1) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_4__/* .InputError */ .dz("The shard's file is not whole.", "Run that shard again.", { file });
    }
    return { file, header, evidence: lines.slice(1) };
}


/***/ })

};
