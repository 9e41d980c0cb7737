export const id = 198;
export const ids = [198];
export const modules = {

/***/ 21989:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  compareTables: () => (/* binding */ compareTables)
});

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/config/gate.ts
var gate = __webpack_require__(29991);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/gate/gate.ts + 15 modules
var gate_gate = __webpack_require__(41217);
// EXTERNAL MODULE: ./src/gate/schedule.ts
var schedule = __webpack_require__(72810);
// EXTERNAL MODULE: ./src/gate/trials.ts
var trials = __webpack_require__(35770);
// EXTERNAL MODULE: ./src/gate/wording.ts
var wording = __webpack_require__(65863);
// EXTERNAL MODULE: ./src/io/table.ts
var io_table = __webpack_require__(32648);
// EXTERNAL MODULE: ./src/io/table-columns.ts
var table_columns = __webpack_require__(43046);
// EXTERNAL MODULE: ./src/io/validate.ts
var validate = __webpack_require__(25528);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: ./src/io/table-cells.ts
var table_cells = __webpack_require__(27672);
;// CONCATENATED MODULE: ./src/compare/results.ts



const RESULTS_TABLE = {
    required: ["case_id", "pass"],
    aliases: new Map([
        ["id", "case_id"],
        ["case", "case_id"],
        ["passed", "pass"],
        ["success", "pass"],
    ]),
};
/** `unnamed_0` is the row number that pandas writes. */
const NOT_DIMENSIONS = ["case_id", "pass", "trial", "scenario", "must_pass", "unnamed_0"];
const CELLS_SAMPLED = 50;
const NO_HARD_ERRORS = [];
/** The further columns that are mostly numbers. A stray word in one is then an error, and hides no column. */
function numericColumns({ columns, rows }) {
    return columns.filter((column) => {
        if (NOT_DIMENSIONS.includes(column))
            return false;
        let [numbers, others] = [0, 0];
        for (const row of rows) {
            const kind = kindOf(row, column);
            if (kind === "number")
                numbers++;
            if (kind === "other")
                others++;
            if (numbers + others === CELLS_SAMPLED)
                break;
        }
        return numbers > others;
    });
}
function kindOf(row, column) {
    try {
        return (0,table_cells/* cellNumber */.W4)(row, column) === undefined ? "blank" : "number";
    }
    catch {
        // "1,250" is refused as ambiguous, and is still a number that the user must hear about.
        return /^[+-]?\d+,\d+$/.test(String(row.values[column]).trim()) ? "number" : "other";
    }
}
function casesOf({ rows }, dimensions) {
    const cases = new Map();
    const seen = new Map();
    for (const row of rows) {
        const id = (0,table_cells/* cellText */.Ie)(row, "case_id");
        if (id === undefined)
            throw new errors/* InputError */.dz('"case_id" is empty.', "Give every row a case id.", row.place);
        const scenario = (0,table_cells/* cellText */.Ie)(row, "scenario");
        const known = cases.get(id);
        const each = known ?? { scenario, must_pass: false, first: row, traces: [] };
        if (known)
            checkRepeat(id, row, known, seen);
        else
            cases.set(id, each);
        each.scenario ??= scenario;
        each.must_pass ||= (0,table_cells/* cellBoolean */.dF)(row, "must_pass") ?? false;
        each.traces.push(traceOf(row, each.traces.length, dimensions));
    }
    return cases;
}
/** A row that was pasted twice would pose as a second trial, and make the verdict surer than it is. */
function checkRepeat(id, row, known, seen) {
    const keyOf = (of) => `${(0,table_cells/* cellText */.Ie)(of, "trial") ?? ""}\n${id}`;
    if (known.traces.length === 1)
        seen.set(keyOf(known.first), known.first);
    const earlier = seen.get(keyOf(row));
    if (earlier) {
        const trial = (0,table_cells/* cellText */.Ie)(row, "trial");
        const which = trial === undefined ? "Case" : `Trial ${(0,wording/* quoted */.TL)(trial)} of case`;
        const where = earlier.place.line === undefined ? "" : `, after line ${earlier.place.line}`;
        const mend = 'Remove the repeat, or number the runs of a case in a "trial" column.';
        throw new errors/* InputError */.dz(`${which} ${(0,wording/* quoted */.TL)(id)} appears again${where}.`, mend, row.place);
    }
    seen.set(keyOf(row), row);
    const scenario = (0,table_cells/* cellText */.Ie)(row, "scenario");
    if (scenario !== undefined && known.scenario !== undefined && scenario !== known.scenario) {
        const problem = `Case ${(0,wording/* quoted */.TL)(id)} is in scenario ${(0,wording/* quoted */.TL)(scenario)} here, and in ${(0,wording/* quoted */.TL)(known.scenario)} above.`;
        throw new errors/* InputError */.dz(problem, "Give a case one scenario, and each case its own id.", row.place);
    }
}
function traceOf(row, trial, columns) {
    const dimensions = {};
    for (const column of columns) {
        const value = (0,table_cells/* cellNumber */.W4)(row, column);
        if (value !== undefined)
            dimensions[column] = value;
    }
    const pass = (0,table_cells/* cellBoolean */.dF)(row, "pass");
    const decision = pass === undefined ? "error" : pass ? "pass" : "reject";
    const trace = { trial, round: "first", decision, dimensions, hard_errors: NO_HARD_ERRORS };
    if (pass === undefined)
        trace.error = '"pass" is empty';
    return trace;
}

;// CONCATENATED MODULE: ./src/compare/compare.ts












/** Gates two tables of results from any harness: CSV, JSON or JSONL. */
async function compareTables(baseFile, candidateFile, options = {}) {
    const { alpha, margin, minDrop: min_drop, maxErrors: max_errors } = options;
    const policy = (0,validate/* validate */.t)(gate/* gateSchema */.T, { alpha, margin, min_drop, max_errors }, { file: "options" });
    const base = await readResults(baseFile);
    const candidate = await readResults(candidateFile);
    const columns = [...base.columns, ...candidate.columns];
    const ignored = known(options.ignore, columns);
    const numeric = [...new Set([base, candidate].flatMap(numericColumns))].filter((name) => !ignored.includes(name));
    const input = {
        ...paired(casesOf(base, numeric), casesOf(candidate, numeric), options),
        baseline: "compared",
        policy,
        onInconclusive: options.failOnInconclusive ? "fail" : "warn",
        canPass: true,
        looks: { confirming: false, further: false, early_stop: false },
        seed: options.seed ?? 1,
        riskEvidence: [],
        reasons: [],
        lowerIsBetter: known(options.lowerIsBetter, columns),
        fromTables: true,
    };
    const stop = options.earlyPass ? "block_and_pass" : options.earlyStop && "block";
    // A stop must not hide a case that has no row.
    const complete = input.cases.every((each) => each.candidate.length > 0);
    const result = (0,gate_gate/* gate */.G)(stop && complete ? replayed(input, stop) : input);
    return { ...result, notes: [...result.notes, ...lopsided(numeric, result), ...blanks(baseFile, input)] };
}
async function readResults(file) {
    const table = await (0,io_table/* readTable */.xz)(file, RESULTS_TABLE);
    if (table.rows.length > 0)
        return table;
    throw new errors/* InputError */.dz("The table has no rows.", "Write a row for each run of each case.", { file });
}
function known(typed, columns) {
    return (typed ?? []).map(table_columns/* snakeCase */.LW).map((name) => {
        if (columns.includes(name))
            return name;
        const guess = (0,phrases/* nearest */.pA)(name, columns);
        const mend = guess ? `Did you mean ${(0,wording/* quoted */.TL)(guess)}?` : "Name a column of the tables.";
        throw new errors/* InputError */.dz(`Neither table has a column ${(0,wording/* quoted */.TL)(name)}.`, mend);
    });
}
function paired(base, candidate, { allowMissing }) {
    const caseOf = (id, before, now) => ({
        id,
        scenario: before?.scenario ?? now?.scenario,
        must_pass: Boolean(before?.must_pass || now?.must_pass),
        tools: [],
        baseline: before?.traces ?? [],
        candidate: now?.traces ?? [],
    });
    const cases = [];
    const removed = [];
    for (const [id, before] of base) {
        const now = candidate.get(id);
        (now || !allowMissing || before.must_pass ? cases : removed).push(caseOf(id, before, now));
    }
    for (const [id, now] of candidate)
        if (!base.has(id))
            cases.push(caseOf(id, undefined, now));
    return { cases, removed };
}
/** The run as it would have been, had it taken the cases one by one and stopped as soon as it could. */
function replayed(whole, early_stop) {
    const pairs = new Map(whole.cases.map((all) => [all.id, { all, seen: { ...all, candidate: [] } }]));
    const cases = [...pairs.values()].map(({ seen }) => seen);
    const input = { ...whole, cases, looks: { ...whole.looks, early_stop } };
    for (const { runs } of (0,schedule/* schedule */._)(input, { trials: 1, batch: 1 })) {
        for (const { id } of runs) {
            const pair = pairs.get(id);
            if (pair)
                pair.seen.candidate = pair.all.candidate;
        }
    }
    return input;
}
function lopsided(numeric, { metrics, stopped_early }) {
    const compared = metrics.filter(({ kind, comparison }) => kind === "dimension" && comparison);
    const left = numeric.filter((column) => !compared.some(({ name }) => name === column));
    return left.length === 0 || stopped_early
        ? []
        : [`Not compared, since no case has it in both tables: ${(0,wording/* named */.KT)(left)}.`];
}
function blanks(file, { cases }) {
    const ids = cases.filter(({ baseline }) => baseline.some(trials/* isError */.bJ)).map(({ id }) => id);
    return ids.length === 0
        ? []
        : [`Rows of ${(0,external_node_path_.basename)(file)} with an empty "pass" were left out: ${(0,wording/* named */.KT)(ids)}.`];
}


/***/ }),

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


/***/ }),

/***/ 18460:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   d: () => (/* binding */ uniformFloat64)
/* harmony export */ });
//#region src/distribution/uniformFloat64.ts
const scale26 = 1.4901161193847656e-8;
const scale53 = 11102230246251565e-32;
const mask1 = 67108863;
const mask2 = 134217727;
/**
* Uniformly generate random 64-bit floating point values between 0 (included) and 1 (excluded)
*
* @remarks Generated values are multiples of 2**-53, providing 53 bits of randomness.
*
* @param rng - Instance of RandomGenerator to extract random values from
*
* @public
*/
function uniformFloat64(rng) {
	const value1 = rng.next() & mask1;
	const value2 = rng.next() & mask2;
	return value1 * scale26 + value2 * scale53;
}
//#endregion



/***/ }),

/***/ 19821:
/***/ ((__unused_webpack___webpack_module__, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   b: () => (/* binding */ xoroshiro128plus)
/* harmony export */ });
/* unused harmony export xoroshiro128plusFromState */
//#region src/generator/xoroshiro128plus.ts
const jumps = [
	3639956645,
	3750757012,
	1261568508,
	386426335
];
var XoroShiro128Plus = class XoroShiro128Plus {
	constructor(s01, s00, s11, s10) {
		this.s01 = s01;
		this.s00 = s00;
		this.s11 = s11;
		this.s10 = s10;
	}
	clone() {
		return new XoroShiro128Plus(this.s01, this.s00, this.s11, this.s10);
	}
	next() {
		const out = this.s00 + this.s10 | 0;
		const a0 = this.s10 ^ this.s00;
		const a1 = this.s11 ^ this.s01;
		const s00 = this.s00;
		const s01 = this.s01;
		this.s00 = s00 << 24 ^ s01 >>> 8 ^ a0 ^ a0 << 16;
		this.s01 = s01 << 24 ^ s00 >>> 8 ^ a1 ^ (a1 << 16 | a0 >>> 16);
		this.s10 = a1 << 5 ^ a0 >>> 27;
		this.s11 = a0 << 5 ^ a1 >>> 27;
		return out;
	}
	jump() {
		let ns01 = 0;
		let ns00 = 0;
		let ns11 = 0;
		let ns10 = 0;
		let s01 = this.s01;
		let s00 = this.s00;
		let s11 = this.s11;
		let s10 = this.s10;
		for (let i = 0; i !== 4; ++i) {
			const ji = jumps[i];
			for (let mask = 1; mask; mask <<= 1) {
				if (ji & mask) {
					ns01 ^= s01;
					ns00 ^= s00;
					ns11 ^= s11;
					ns10 ^= s10;
				}
				const a0 = s10 ^ s00;
				const a1 = s11 ^ s01;
				const s00_ = s00;
				const s01_ = s01;
				s00 = s00_ << 24 ^ s01_ >>> 8 ^ a0 ^ a0 << 16;
				s01 = s01_ << 24 ^ s00_ >>> 8 ^ a1 ^ (a1 << 16 | a0 >>> 16);
				s10 = a1 << 5 ^ a0 >>> 27;
				s11 = a0 << 5 ^ a1 >>> 27;
			}
		}
		this.s01 = ns01;
		this.s00 = ns00;
		this.s11 = ns11;
		this.s10 = ns10;
	}
	getState() {
		return [
			this.s01,
			this.s00,
			this.s11,
			this.s10
		];
	}
};
function xoroshiro128plusFromState(state) {
	if (!(state.length === 4)) throw new Error("The state must have been produced by a xoroshiro128plus RandomGenerator");
	return new XoroShiro128Plus(state[0], state[1], state[2], state[3]);
}
function xoroshiro128plus(seed) {
	return new XoroShiro128Plus(-1, ~seed, seed | 0, 0);
}
//#endregion



/***/ })

};
