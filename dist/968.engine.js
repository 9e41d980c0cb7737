export const id = 968;
export const ids = [968];
export const modules = {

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


/***/ })

};
