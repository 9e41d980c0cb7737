export const id = 313;
export const ids = [313];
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

/***/ 43307:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  health: () => (/* binding */ health)
});

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/io/table-columns.ts
var table_columns = __webpack_require__(43046);
// EXTERNAL MODULE: ./src/rubric/load.ts + 1 modules
var load = __webpack_require__(8352);
// EXTERNAL MODULE: ./src/flywheel/labels/merge.ts
var merge = __webpack_require__(13642);
// EXTERNAL MODULE: ./src/flywheel/ratings.ts
var ratings = __webpack_require__(31470);
// EXTERNAL MODULE: ./src/flywheel/sources.ts
var flywheel_sources = __webpack_require__(25058);
;// CONCATENATED MODULE: ./src/stats/correlation.ts
/** From 1. Equal values share the mean of their ranks. */
function ranks(values) {
    const spans = new Map();
    for (const [at, value] of values.toSorted((a, b) => a - b).entries()) {
        spans.set(value, { first: spans.get(value)?.first ?? at, last: at });
    }
    return values.map((value) => {
        const { first, last } = spans.get(value);
        return (first + last) / 2 + 1;
    });
}
/** Spearman's rank correlation. Null where either side never varies. */
function rankCorrelation(a, b) {
    const centred = (values) => ranks(values).map((rank) => rank - (a.length + 1) / 2);
    const [x, y] = [centred(a), centred(b)];
    const spread = Math.sqrt(dot(x, x) * dot(y, y));
    return spread === 0 ? null : dot(x, y) / spread;
}
/** The chance that a positive outscores a negative, a tie counting half. Both must occur. */
function areaUnderCurve(scores, positive) {
    const positives = ranks(scores).filter((_, at) => positive[at]);
    const n = positives.length;
    return (positives.reduce((sum, rank) => sum + rank, 0) - (n * (n + 1)) / 2) / (n * (scores.length - n));
}
function dot(a, b) {
    return a.reduce((sum, value, at) => sum + value * b[at], 0);
}

// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
;// CONCATENATED MODULE: ./src/flywheel/health/findings.ts



const FEWEST_RATED = 20;
const BUNCHED_FROM = 0.8;
const CORRELATED_FROM = 0.85;
const SURE_FROM = 0.8;
const FEWEST_CHECKED = 10;
const WRONG_OVER = 0.1;
/** Votes one point apart are ordinary noise. */
const SPLIT_FROM = 2;
const SPLIT_OVER = 0.2;
function spreadsOf(items) {
    return (0,ratings/* dimensionsOf */.VM)(items).map((name) => {
        const given = items.flatMap(({ ratings }) => ratings.get(name) ?? []);
        const tally = new Map();
        for (const rating of given.toSorted((a, b) => a - b))
            tally.set(rating, (tally.get(rating) ?? 0) + 1);
        const mean = given.reduce((sum, rating) => sum + rating, 0) / given.length;
        return {
            name,
            items: given.length,
            mean,
            ratings: [...tally].map(([rating, items]) => ({ rating, items })),
        };
    });
}
function examine(items) {
    const checks = [
        ["bunched", bunched(items), `${FEWEST_RATED} rated traces`],
        ["correlated", correlated(items), `${FEWEST_RATED} traces rated on two dimensions that vary`],
        [
            "confidently_wrong",
            confidentlyWrong(items),
            `${FEWEST_CHECKED} verified traces that the judge settled and was sure of`,
        ],
        ["votes_differ", votesDiffer(items), `${FEWEST_CHECKED} traces that the judge voted on more than once`],
    ];
    return {
        findings: checks.flatMap(([, findings]) => findings ?? []),
        unchecked: checks.flatMap(([check, findings, needs]) => (findings ? [] : [{ check, needs }])),
    };
}
function bunched(items) {
    const spreads = spreadsOf(items).filter((spread) => spread.items >= FEWEST_RATED);
    if (spreads.length === 0)
        return undefined;
    return spreads.flatMap(({ name, items: all, ratings }) => ratings
        .filter(({ items: same }) => same / all >= BUNCHED_FROM)
        .map(({ rating, items: same }) => ({
        check: "bunched",
        dimensions: [name],
        value: same / all,
        message: `${name} is rated ${rating} on ${same} of ${(0,phrases/* count */.U9)(all, "trace")}, so it tells few of them apart.`,
        mend: `Rewrite the anchors at and next to ${rating} around what can be seen in a trace. If these traces really are alike, add harder cases.`,
    })));
}
function correlated(items) {
    const names = (0,ratings/* dimensionsOf */.VM)(items);
    const measured = names.flatMap((a, at) => names.slice(at + 1).flatMap((b) => {
        const both = items.filter(({ ratings }) => ratings.has(a) && ratings.has(b));
        const on = (name) => both.map(({ ratings }) => ratings.get(name));
        const value = both.length < FEWEST_RATED ? null : rankCorrelation(on(a), on(b));
        return value === null ? [] : [{ dimensions: [a, b], value }];
    }));
    if (measured.length === 0)
        return undefined;
    return measured
        .filter(({ value }) => value >= CORRELATED_FROM)
        .map(({ dimensions, value }) => ({
        check: "correlated",
        dimensions,
        value,
        message: `${(0,phrases/* list */.p_)(dimensions)} move together (rank correlation ${value.toFixed(2)}), so one quality counts twice.`,
        mend: "Merge the two, or say in the anchors of each what it must ignore.",
    }));
}
function confidentlyWrong(items) {
    const sure = items.filter(({ sureness = 0, pass, good }) => sureness >= SURE_FROM && pass !== undefined && good !== undefined);
    if (sure.length < FEWEST_CHECKED)
        return undefined;
    const wrong = sure.filter(({ pass, good }) => pass !== good);
    const value = wrong.length / sure.length;
    if (value <= WRONG_OVER)
        return [];
    const passed = wrong.filter(({ pass }) => pass).length;
    const cases = (0,phrases/* list */.p_)([...new Set(wrong.map(({ case_id }) => case_id))], 3);
    const message = `The judge was sure and wrong on ${wrong.length} of ${(0,phrases/* count */.U9)(sure.length, "verified trace")}: it passed ${(0,phrases/* count */.U9)(passed, "bad one")} and rejected ${(0,phrases/* count */.U9)(wrong.length - passed, "good one")}.`;
    const mend = `Read ${cases}. Add an anchor or an L1 check for what the judge missed, then run \`tiergate calibrate\`.`;
    return [{ check: "confidently_wrong", dimensions: [], value, message, mend }];
}
function votesDiffer(items) {
    const voted = (0,ratings/* dimensionsOf */.VM)(items)
        .map((name) => ({
        name,
        ballots: items.map(({ votes }) => votes.get(name) ?? []).filter((votes) => votes.length > 1),
    }))
        .filter(({ ballots }) => ballots.length >= FEWEST_CHECKED);
    if (voted.length === 0)
        return undefined;
    return voted.flatMap(({ name, ballots }) => {
        const split = ballots.filter((votes) => Math.max(...votes) - Math.min(...votes) >= SPLIT_FROM).length;
        const value = split / ballots.length;
        const message = `Votes on ${name} are ${SPLIT_FROM} or more points apart on ${split} of ${(0,phrases/* count */.U9)(ballots.length, "trace")}.`;
        const mend = "Its anchors can be read in more than one way. Give each level one condition that a quote can show.";
        return value > SPLIT_OVER ? [{ check: "votes_differ", dimensions: [name], value, message, mend }] : [];
    });
}

// EXTERNAL MODULE: ./src/io/table.ts
var table = __webpack_require__(32648);
// EXTERNAL MODULE: ./src/io/table-cells.ts
var table_cells = __webpack_require__(27672);
;// CONCATENATED MODULE: ./src/stats/logistic.ts

const TOLERANCE = 1e-7;
const MOST_SWEEPS = 5000;
/**
 * The coefficients of a logistic regression with a ridge penalty for each, which keeps them finite where the
 * classes separate. An intercept is a feature that is always 1.
 *
 * Each step moves one coefficient, taking the curvature at its largest (a quarter), so none can overshoot.
 */
function logisticRegression(examples, penalties) {
    const features = penalties.map((penalty, at) => {
        const column = examples.map(({ x }) => x[at]);
        return { column, penalty, curvature: dot(column, column) / 4 + penalty, coefficient: 0 };
    });
    let logits = examples.map(() => 0);
    for (let sweep = 0, moved = 1; moved > TOLERANCE && sweep < MOST_SWEEPS; sweep++) {
        moved = 0;
        for (const feature of features) {
            const { column, penalty, curvature, coefficient } = feature;
            const residuals = examples.map(({ y }, at) => y - 1 / (1 + Math.exp(-logits[at])));
            const step = (dot(column, residuals) - penalty * coefficient) / curvature;
            logits = logits.map((logit, at) => logit + step * column[at]);
            feature.coefficient += step;
            moved = Math.max(moved, Math.abs(step));
        }
    }
    return features.map(({ coefficient }) => coefficient);
}

;// CONCATENATED MODULE: ./src/flywheel/health/weights.ts
/** Shares in hundredths that sum to 1, as a rubric needs them: the largest remainders are rounded up. */
function asShares(values) {
    const total = values.reduce((sum, value) => sum + value, 0);
    const exact = values.map((value) => (100 * value) / total);
    const missing = 100 - exact.reduce((sum, value) => sum + Math.floor(value), 0);
    const byRemainder = [...exact.entries()].sort(([, a], [, b]) => (b % 1) - (a % 1));
    const raised = new Set(byRemainder.slice(0, missing).map(([at]) => at));
    return exact.map((value, at) => (Math.floor(value) + Number(raised.has(at))) / 100);
}
function weightsOf(names, values, current) {
    const shares = asShares(values);
    return names.map((name, at) => ({
        name,
        current: current.get(name) ?? null,
        suggested: shares[at],
    }));
}

;// CONCATENATED MODULE: ./src/flywheel/health/from-choices.ts







const PLAIN_CHOICE = 2;
const STRONGEST = 9;
/** Only to fix the scale, which choices leave free. */
const RIDGE = 1e-6;
/** Bradley and Terry's model, in which the odds of choosing one dimension over another are the ratio of their weights. */
async function weightsFromChoices(file, known, current) {
    const { rows } = await (0,table/* readTable */.xz)(file, { required: ["more", "less"] });
    const choices = rows.map((row) => choiceOf(row, known));
    const names = known.length > 0 ? known : [...new Set(choices.flatMap(({ more, less }) => [more, less]))];
    requireLinked(names, choices, file);
    const examples = choices.map(({ more, less, times }) => ({
        x: names.map((name) => Number(name === more) - Number(name === less)),
        y: times / (times + 1),
    }));
    const worth = logisticRegression(examples, names.map(() => RIDGE)).map(Math.exp);
    const ratio = ({ more, less }) => worth[names.indexOf(more)] / worth[names.indexOf(less)];
    return {
        weights: weightsOf(names, worth, current),
        contradicted: choices.filter((choice) => choice.times > 1 && ratio(choice) < 1.001),
    };
}
function choiceOf(row, known) {
    const dimension = (column) => {
        const name = (0,table_columns/* snakeCase */.LW)((0,table_cells/* cellText */.Ie)(row, column) ?? "");
        if (name === "")
            throw new errors/* InputError */.dz(`"${column}" is blank.`, "Name a dimension.", row.place);
        if (known.length === 0 || known.includes(name))
            return name;
        const guess = (0,phrases/* nearest */.pA)(name, known);
        throw new errors/* InputError */.dz(`There is no dimension "${name}".`, guess ? `Did you mean "${guess}"?` : `They are ${(0,phrases/* list */.p_)(known, 20)}.`, row.place);
    };
    const choice = {
        more: dimension("more"),
        less: dimension("less"),
        times: (0,table_cells/* cellNumber */.W4)(row, "times") ?? PLAIN_CHOICE,
    };
    if (choice.more === choice.less)
        throw new errors/* InputError */.dz(`"${choice.more}" is compared with itself.`, "Name two dimensions.", row.place);
    if (choice.times >= 1 && choice.times <= STRONGEST)
        return choice;
    throw new errors/* InputError */.dz(`"times" is ${choice.times}.`, `Give a number from 1 (they matter equally) to ${STRONGEST}.`, row.place);
}
function requireLinked(names, choices, file) {
    const linked = new Set(choices.slice(0, 1).map(({ more }) => more));
    for (const name of linked) {
        for (const { more, less } of choices)
            if (more === name || less === name)
                linked.add(more).add(less);
    }
    const apart = names.filter((name) => !linked.has(name));
    if (choices.length === 0)
        throw new errors/* InputError */.dz("The table holds no choice.", "Add a row for each pair of dimensions.", { file });
    if (apart.length === 0)
        return;
    throw new errors/* InputError */.dz(`No choice links ${(0,phrases/* list */.p_)(apart)} to ${(0,phrases/* list */.p_)([...linked])}.`, "Add a row that compares one of each.", { file });
}

;// CONCATENATED MODULE: ./src/flywheel/health/from-labels.ts




/** Of the rarer kind of trace, for each coefficient. */
const PER_DIMENSION = 5;
const FOLDS = 5;
/** A prior with a deviation of about 3 on each coefficient: it tames separation, and little else. */
const from_labels_RIDGE = 0.1;
/** The weights under which confidence best tells good traces from bad, by logistic regression. */
function weightsFromLabels(items, current) {
    const names = (0,ratings/* dimensionsOf */.VM)(items);
    const known = items.filter(({ good, ratings }) => good !== undefined && ratings.size === names.length);
    const good = known.filter((item) => item.good).length;
    const [bad, needed] = [known.length - good, PER_DIMENSION * names.length];
    if (names.length < 2)
        return { state: "none", why: "There is only one dimension." };
    if (Math.min(good, bad) < needed) {
        return {
            state: "none",
            why: `It takes ${needed} good and ${needed} bad verified traces, and there are ${good} and ${bad}.`,
        };
    }
    if (known.some(({ ratings }) => [...ratings.values()].some((rating) => rating < 1 || rating > 5))) {
        return { state: "none", why: "It takes ratings from 1 to 5." };
    }
    const examples = known.map(({ worth, good }) => ({
        x: names.map((name) => worth.get(name)),
        y: Number(good),
    }));
    const fitted = fit(examples);
    if (fitted.every((weight) => weight === 0)) {
        return {
            state: "none",
            why: "No dimension rates good traces higher than bad ones, so no weights would help.",
        };
    }
    const truth = examples.map(({ y }) => y === 1);
    const inUse = names.map((name) => current.get(name) ?? 1 / names.length);
    const auc = {
        current: areaUnderCurve(examples.map(({ x }) => scoreOf(x, inUse)), truth),
        suggested: areaUnderCurve(heldOutScores(examples, known), truth),
    };
    return { state: "suggested", weights: weightsOf(names, fitted, current), good, bad, auc };
}
/** Rounded, so that scores which are equal are ranked as a tie. */
function scoreOf(x, weights) {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return total === 0 ? 0 : Number((dot(x, weights) / total).toFixed(9));
}
/** A weight cannot be negative, so the most negative dimension is dropped, and the rest fitted again. */
function fit(examples, dropped = []) {
    const means = (examples[0]?.x ?? []).map((_, at) => examples.reduce((sum, { x }) => sum + x[at], 0) / examples.length);
    const centred = examples.map(({ x, y }) => ({
        x: [1, ...x.map((value, at) => (dropped.includes(at) ? 0 : value - means[at]))],
        y,
    }));
    const [, ...weights] = logisticRegression(centred, [0, ...means.map(() => from_labels_RIDGE)]);
    const least = Math.min(...weights);
    return least < 0
        ? fit(examples, [...dropped, weights.indexOf(least)])
        : weights.map((weight) => (weight < 1e-6 ? 0 : weight));
}
/** A case's trials stay in one fold, or the fit would have seen their twins. */
function heldOutScores(examples, items) {
    const cases = new Map([...new Set(items.map(({ case_id }) => case_id))].map((id, at) => [id, at % FOLDS]));
    const folds = items.map(({ case_id }) => cases.get(case_id));
    const fits = Array.from({ length: FOLDS }, (_, fold) => fit(examples.filter((_, at) => folds[at] !== fold)));
    return examples.map(({ x }, at) => scoreOf(x, fits[folds[at]]));
}

// EXTERNAL MODULE: ./src/cascade/confidence.ts
var confidence = __webpack_require__(57988);
// EXTERNAL MODULE: ./src/flywheel/truth.ts
var truth = __webpack_require__(47833);
;// CONCATENATED MODULE: ./src/flywheel/health/items.ts




const USUAL_FLOOR = 3;
async function itemsOf(sources, labels) {
    const traces = sources.flatMap((source) => (source.kind === "run" ? source.traces : []));
    // A trace that is in a baseline and in a run is one piece of evidence.
    const distinct = new Map(traces.map((trace) => [trace.trace_hash ?? trace, trace]));
    const tables = sources.filter((source) => source.kind === "table");
    const rows = (await Promise.all(tables.map(({ file }) => (0,ratings/* ratedRows */.YZ)(file)))).flat();
    return [...[...distinct.values()].map((trace) => itemOf(trace, labels)), ...rows.map(itemOfRow)].filter(({ ratings }) => ratings.size > 0);
}
function itemOf(trace, labels) {
    const judged = trace.signals.filter(({ tier, judgement }) => tier === "L2" && judgement);
    return {
        ...(0,ratings/* ratedTrace */.Gn)(trace),
        good: (0,truth/* knownAbout */.l)(trace, labels)?.good,
        sureness: trace.judge?.confidence,
        worth: new Map(judged.map((signal) => [(0,table_columns/* snakeCase */.LW)(signal.name), worthOf(signal)])),
        weights: new Map(judged.map(({ name, weight }) => [(0,table_columns/* snakeCase */.LW)(name), weight ?? 1 / judged.length])),
        votes: new Map(judged.map(({ name, judgement }) => [(0,table_columns/* snakeCase */.LW)(name), judgement?.votes ?? []])),
    };
}
function itemOfRow({ pass, ...row }) {
    const worth = [...row.ratings].map(([name, rating]) => [name, worthOf({ passed: rating >= USUAL_FLOOR, score: (rating - 1) / 4 })]);
    return { ...row, good: pass, worth: new Map(worth), weights: new Map(), votes: new Map() };
}
function worthOf({ passed, score }) {
    return (0,confidence/* confidenceOf */.i)([{ name: "", tier: "L2", passed, score, critical: false, detail: "" }]);
}

;// CONCATENATED MODULE: ./src/flywheel/health/health.ts











/** Looks for faults of the rubric in a judge's ratings, and suggests weights. It changes no file. */
async function health({ inputs = [], config, pairs }, { cwd }) {
    const project = await (0,flywheel_sources/* projectIfAny */.Xl)(config, cwd);
    const items = inputs.length === 0 && pairs !== undefined ? [] : await ratedItems(inputs, project, cwd);
    const current = items[0]?.weights ?? (await rubricWeights(project));
    const names = items.length > 0 ? (0,ratings/* dimensionsOf */.VM)(items) : [...current.keys()];
    return {
        traces: items.length,
        ...examine(items),
        dimensions: spreadsOf(items),
        weights: {
            from_labels: items.length > 0 ? weightsFromLabels(items, current) : null,
            from_choices: pairs === undefined ? null : await weightsFromChoices((0,external_node_path_.resolve)(cwd, pairs), names, current),
        },
    };
}
async function ratedItems(inputs, project, cwd) {
    const mend = "Name a run or a baseline that a judge scored, or a table of case_id and ratings.";
    const sources = await (0,flywheel_sources/* readSources */.tW)((0,flywheel_sources/* inputsOrBaseline */.A6)(inputs, project, mend), cwd);
    // It refuses to pool the ratings of two judges.
    (0,flywheel_sources/* commonJudge */.JP)(sources.filter((source) => source.kind === "run"));
    const items = await itemsOf(sources, (0,merge/* mergeLabels */.Mr)(await (0,flywheel_sources/* labelsFor */.dS)(sources, project, cwd)));
    if (items.length === 0)
        throw new errors/* InputError */.dz("No trace here was rated by a judge.", mend);
    return items;
}
async function rubricWeights(project) {
    const dimensions = project ? (await (0,load/* loadRubric */.YD)(project)).dimensions : [];
    return new Map(dimensions.map(({ name, weight }) => [(0,table_columns/* snakeCase */.LW)(name), weight]));
}


/***/ }),

/***/ 31470:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Gn: () => (/* binding */ ratedTrace),
/* harmony export */   VM: () => (/* binding */ dimensionsOf),
/* harmony export */   YZ: () => (/* binding */ ratedRows),
/* harmony export */   jV: () => (/* binding */ ratedLabel)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _io_table_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(32648);
/* harmony import */ var _io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(27672);
/* harmony import */ var _io_table_columns_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(43046);
/* harmony import */ var _labels_merge_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(13642);





const NO_DIMENSIONS = new Set([
    "case_id",
    "trial",
    "trace_hash",
    "scenario",
    "pass",
    "confidence",
    "probability",
]);
const CELLS_TRIED = 200;
function named(ratings) {
    return new Map([...ratings].map(([name, rating]) => [(0,_io_table_columns_js__WEBPACK_IMPORTED_MODULE_3__/* .snakeCase */ .LW)(name) || name, rating]));
}
/** `pass` is the judge's own decision, before L3. A deferral is none. */
function ratedTrace({ case_id, trial, trace_hash, dimensions, early }) {
    const settled = early?.tier === "L2" && (early.decision === "pass" || early.decision === "reject");
    const pass = settled ? early.decision === "pass" : undefined;
    return { case_id, trial, trace_hash, ratings: named(Object.entries(dimensions)), pass };
}
/** Ratings that were given against another rubric's anchors are left out. With no rubric to match, all count. */
function ratedLabel({ case_id, trace_hash, pass, labels }, rubricHash) {
    const fitting = labels.filter(({ rubric }) => rubricHash === undefined || rubric?.hash === rubricHash);
    return { case_id, trial: labels.at(-1)?.trial, trace_hash, ratings: named((0,_labels_merge_js__WEBPACK_IMPORTED_MODULE_4__/* .mergedRatings */ .Dp)(fitting)), pass };
}
async function ratedRows(file) {
    const { columns, rows } = await (0,_io_table_js__WEBPACK_IMPORTED_MODULE_1__/* .readTable */ .xz)(file, { required: ["case_id"] });
    const dimensions = columns.filter((column) => !NO_DIMENSIONS.has(column) && isNumeric(rows, column));
    return rows.map((row) => {
        const case_id = (0,_io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__/* .cellText */ .Ie)(row, "case_id");
        if (case_id === undefined)
            throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz('"case_id" is blank.', "Name the row's case.", row.place);
        const cells = dimensions.map((name) => [name, (0,_io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__/* .cellNumber */ .W4)(row, name)]);
        return {
            case_id,
            trial: (0,_io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__/* .cellNumber */ .W4)(row, "trial"),
            trace_hash: (0,_io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__/* .cellText */ .Ie)(row, "trace_hash"),
            ratings: new Map(cells.filter((cell) => cell[1] !== undefined)),
            pass: (0,_io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__/* .cellBoolean */ .dF)(row, "pass"),
            place: row.place,
        };
    });
}
/** By most of its cells, so that a slip in a column of ratings is an error and a figure among notes is not. */
function isNumeric(rows, column) {
    const vote = (row) => {
        try {
            return (0,_io_table_cells_js__WEBPACK_IMPORTED_MODULE_2__/* .cellNumber */ .W4)(row, column) === undefined ? 0 : 1;
        }
        catch (error) {
            if (error instanceof _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz)
                return -1;
            throw error;
        }
    };
    const filled = rows.filter(({ values }) => (values[column] ?? "") !== "");
    return filled.slice(0, CELLS_TRIED).reduce((lead, row) => lead + vote(row), 0) > 0;
}
/** In the order in which they first appear. */
function dimensionsOf(rated) {
    return [...new Set(rated.flatMap(({ ratings }) => [...ratings.keys()]))];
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

/***/ 8352:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  YD: () => (/* binding */ loadRubric)
});

// UNUSED EXPORTS: BUNDLED_RUBRICS, parseRubric

// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(73024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./node_modules/yaml/dist/index.js
var dist = __webpack_require__(38815);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/io/read.ts
var read = __webpack_require__(99322);
// EXTERNAL MODULE: ./src/io/validate.ts
var validate = __webpack_require__(25528);
// EXTERNAL MODULE: ./src/io/yaml.ts
var yaml = __webpack_require__(43473);
// EXTERNAL MODULE: ./src/package-root.ts
var package_root = __webpack_require__(54956);
// EXTERNAL MODULE: ./src/text/fingerprint.ts
var fingerprint = __webpack_require__(10739);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: ./src/rubric/rubric.ts
var rubric_rubric = __webpack_require__(68540);
// EXTERNAL MODULE: ./src/config/fields.ts
var fields = __webpack_require__(90081);
;// CONCATENATED MODULE: ./src/rubric/schema.ts


const dimensionName = schemas/* string */.YjP().regex(/^[a-z][a-z0-9_]*$/);
const weight = schemas/* number */.aig().min(0);
const anchorsSchema = schemas/* strictObject */.rej({
    1: fields/* text */.Qq.describe("What a trace that scores 1 shows."),
    3: fields/* text */.Qq.describe("What a trace that scores 3 shows."),
    5: fields/* text */.Qq.describe("What a trace that scores 5 shows."),
});
const exampleSchema = schemas/* strictObject */.rej({
    excerpt: fields/* text */.Qq.describe("A passage of a trace, or a summary of one."),
    score: schemas/* int */.Whr().min(1).max(5).describe("The score that it deserves."),
    why: fields/* text */.Qq.describe("The reason for that score."),
});
const schema_fields = {
    description: fields/* text */.Qq.describe("The one question that the dimension asks."),
    weight: weight.describe("Its part in the confidence. Weights are scaled to sum to 1."),
    critical: schemas/* boolean */.zMY().describe("Whether a score under the floor is a veto (default false)."),
    floor: schemas/* int */.Whr().min(2).max(5).describe("The lowest score that passes (default 3)."),
    yields_to_l3: schemas/* boolean */.zMY().describe("Whether a pass at L3 overrules its veto (default false)."),
    needs_sources: schemas/* boolean */.zMY()
        .describe("Whether a failing score is set aside when the trace's sources were cut (default false)."),
    anchors: anchorsSchema.describe("Behaviour that can be seen in a trace, at scores 1, 3 and 5."),
    examples: schemas/* array */.YOg(exampleSchema).describe("Scored examples for the judge."),
};
/** A dimension, once what it inherits has been filled in. */
const dimensionSchema = schemas/* strictObject */.rej({
    ...schema_fields,
    critical: schema_fields.critical.default(false),
    floor: schema_fields.floor.default(3),
    yields_to_l3: schema_fields.yields_to_l3.default(false),
    needs_sources: schema_fields.needs_sources.default(false),
    examples: schema_fields.examples.default([]),
});
const writtenDimension = schemas/* strictObject */.rej({ ...schema_fields, anchors: anchorsSchema.partial().describe(schema_fields.anchors.description ?? "") })
    .partial();
/** A rubric's file. A dimension may leave out whatever it inherits through `extends`. */
const rubricSchema = schemas/* strictObject */.rej({
    name: fields/* text */.Qq.optional().describe("The name in reports; by default the file's."),
    version: schemas/* union */.KCZ([fields/* text */.Qq, schemas/* number */.aig()]).describe("Change it with every edit, then pin again."),
    reason: fields/* text */.Qq.optional().describe("Why the rubric last changed."),
    extends: fields/* text */.Qq.optional().describe("A bundled rubric to start from."),
    dimensions: schemas/* record */.g1P(dimensionName, schemas/* union */.KCZ([writtenDimension, schemas/* literal */.euz(false)]), {
        error: "expected dimensions by name, in lower snake_case",
    })
        .default({})
        .describe("The dimensions by name; false removes an inherited one."),
    scenarios: schemas/* record */.g1P(schemas/* string */.YjP(), schemas/* record */.g1P(schemas/* string */.YjP(), weight))
        .default({})
        .describe("For a scenario, the weights that replace the dimensions' own."),
});

;// CONCATENATED MODULE: ./src/rubric/load.ts













const BUNDLED_RUBRICS = ["agent-quality", "tool-use", "knowledge-qa", "multi-agent"];
async function loadRubric({ config, dir, file: configFile }) {
    if (BUNDLED_RUBRICS.includes(config.rubric))
        return bundled(config.rubric);
    const file = (0,external_node_path_.resolve)(dir, config.rubric);
    if ((0,external_node_fs_.existsSync)(file))
        return parseRubric(await (0,read/* readText */.yR)(file), file);
    const problem = `The rubric "${config.rubric}" is neither a bundled one nor a file.`;
    throw new errors/* InputError */.dz(problem, suggest(config.rubric, BUNDLED_RUBRICS), { file: configFile });
}
async function parseRubric(text, file) {
    const { value, document, locate } = (0,yaml/* parseYaml */.h)(text, file);
    const written = (0,validate/* validate */.t)(rubricSchema, value, locate);
    const parent = await parentOf(written, locate);
    const dimensions = dimensionsOf(written, parent, locate);
    const scenarios = scenariosOf(written, dimensions, locate);
    // As a number, version 1.10 would be the same as 1.1.
    const version = document.get("version", true);
    const rubric = {
        name: written.name ?? (0,external_node_path_.parse)(file).name,
        version: ((0,dist/* isScalar */.jn)(version) && version.source) || String(written.version),
        hash: (0,fingerprint/* fingerprint */.R)([dimensions, written.scenarios]),
        reason: written.reason,
        dimensions,
        scenarios,
    };
    requireWeight(rubric, locate);
    return rubric;
}
async function bundled(name) {
    const file = (0,package_root/* packagePath */.C0)("rubrics", `${name}.yml`);
    return parseRubric(await (0,read/* readText */.yR)(file), file);
}
async function parentOf({ extends: name }, locate) {
    if (name === undefined)
        return undefined;
    if (BUNDLED_RUBRICS.includes(name))
        return bundled(name);
    const problem = `There is no bundled rubric "${name}" to extend.`;
    throw new errors/* InputError */.dz(problem, suggest(name, BUNDLED_RUBRICS), locate(["extends"]));
}
const completeSchema = schemas/* object */.Ikc({ dimensions: schemas/* record */.g1P(schemas/* string */.YjP(), dimensionSchema) });
function dimensionsOf(written, parent, locate) {
    const inherited = new Map(parent?.dimensions.map(({ name, ...fields }) => [name, fields]));
    const merged = new Map(inherited);
    for (const [name, own] of Object.entries(written.dimensions)) {
        const base = inherited.get(name);
        if (parent && !base && (own === false || !own.anchors)) {
            const problem = `"${name}" is no dimension of ${parent.name}, and has no anchors of its own.`;
            throw new errors/* InputError */.dz(problem, suggest(name, [...inherited.keys()]), locate(["dimensions", name]));
        }
        if (own === false)
            merged.delete(name);
        else
            merged.set(name, { ...base, ...own, anchors: { ...base?.anchors, ...own.anchors } });
    }
    if (merged.size === 0) {
        const mend = "Add dimensions, or extend a bundled rubric.";
        throw new errors/* InputError */.dz("The rubric has no dimensions.", mend, locate(["dimensions"]));
    }
    const { dimensions } = (0,validate/* validate */.t)(completeSchema, { dimensions: Object.fromEntries(merged) }, locate);
    return Object.entries(dimensions).map(([name, fields]) => ({ name, ...fields }));
}
function scenariosOf(written, dimensions, locate) {
    const names = dimensions.map(({ name }) => name);
    const scenarios = new Map();
    for (const [scenario, weights] of Object.entries(written.scenarios)) {
        const unknown = Object.keys(weights).find((name) => !names.includes(name));
        if (unknown !== undefined) {
            const place = locate(["scenarios", scenario, unknown]);
            throw new errors/* InputError */.dz(`The rubric has no dimension "${unknown}".`, suggest(unknown, names), place);
        }
        scenarios.set(scenario, new Map(Object.entries(weights)));
    }
    return scenarios;
}
function requireWeight(rubric, locate) {
    for (const scenario of [undefined, ...rubric.scenarios.keys()]) {
        if ([...(0,rubric_rubric/* weightsOf */.Z)(rubric, scenario).values()].every(Number.isFinite))
            continue;
        const place = locate(scenario === undefined ? ["dimensions"] : ["scenarios", scenario]);
        throw new errors/* InputError */.dz("Every weight is 0.", "Give at least one dimension a weight.", place);
    }
}
function suggest(name, known) {
    const guess = (0,phrases/* nearest */.pA)(name, known);
    return guess ? `Did you mean "${guess}"?` : `Check the spelling. The known names are ${(0,phrases/* list */.p_)(known, 20)}.`;
}


/***/ }),

/***/ 68540:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Z: () => (/* binding */ weightsOf)
/* harmony export */ });
/** Each dimension's weight in a scenario. They sum to 1. */
function weightsOf(rubric, scenario) {
    const replaced = scenario === undefined ? undefined : rubric.scenarios.get(scenario);
    const weights = rubric.dimensions.map(({ name, weight }) => [name, replaced?.get(name) ?? weight]);
    const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
    // Weights that sum to 1 but for rounding stay as they were written.
    const scale = Math.abs(total - 1) < 1e-9 ? 1 : total;
    return new Map(weights.map(([name, weight]) => [name, weight / scale]));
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
