export const id = 217;
export const ids = [217];
export const modules = {

/***/ 60919:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   p: () => (/* binding */ levelsOf)
/* harmony export */ });
const EARLY_SHARE = 0.2;
/** With both extra looks, the primary test keeps 0.015 of 0.05: over 1/70, one broken case at four trials. */
const FURTHER_BLOCK_SHARE = 0.2;
/** The further batch is the last chance to pass, so it has the larger part. */
const FURTHER_PASS_SHARE = 0.75;
function levelsOf(alpha, looks, afterFurther = false) {
    const earlyBlock = looks.early_stop ? EARLY_SHARE * alpha : 0;
    const earlyPass = looks.early_stop === "block_and_pass" ? EARLY_SHARE * alpha : 0;
    const block = looks.further ? FURTHER_BLOCK_SHARE * alpha : 0;
    const pass = looks.further ? FURTHER_PASS_SHARE * (alpha - earlyPass) : 0;
    if (looks.further && afterFurther)
        return { block, pass, earlyBlock, earlyPass };
    return { block: alpha - earlyBlock - block, pass: alpha - earlyPass - pass, earlyBlock, earlyPass };
}


/***/ }),

/***/ 68241:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Iz: () => (/* binding */ checkCases),
/* harmony export */   T5: () => (/* binding */ breaks),
/* harmony export */   W3: () => (/* binding */ isSuspect),
/* harmony export */   wL: () => (/* binding */ caseRules)
/* harmony export */ });
/* harmony import */ var _cascade_signal_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(36108);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _trials_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(35770);
/* harmony import */ var _wording_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(65863);




const FAULTS = {
    has_output: "crashed or gave no output",
    known_tools: "called an unknown tool",
    valid_arguments: "called a tool with invalid arguments",
    forbidden_tools: "called a forbidden tool",
    forbidden_text: "wrote forbidden text",
};
function caseRules(input) {
    const mustPass = {
        code: "must_pass",
        shows: (trace, { of }) => of.must_pass && (0,_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isRejected */ .TK)(trace),
        mustRecur: input.looks.confirming,
        describe: (ids) => `must_pass ${ids.length === 1 ? `case ${(0,_wording_js__WEBPACK_IMPORTED_MODULE_1__/* .named */ .KT)(ids)} was` : `cases ${(0,_wording_js__WEBPACK_IMPORTED_MODULE_1__/* .named */ .KT)(ids)} were`} rejected`,
        next: "Read what failed in the trace and mend the agent. If the case is at fault, correct or quarantine it.",
    };
    return [mustPass, ...newHardErrors(input).map((kind) => hardErrorRule(kind, input))];
}
function newHardErrors({ baseline, cases, removed }) {
    if (baseline !== "compared")
        return [];
    const pinned = [...cases, ...removed].filter((each) => each.baseline.length > 0);
    const shown = new Set();
    for (const each of pinned) {
        for (const trace of each.baseline)
            for (const kind of trace.hard_errors)
                shown.add(kind);
    }
    return pinned.length === 0 ? [] : _cascade_signal_js__WEBPACK_IMPORTED_MODULE_3__/* .HARD_ERRORS */ .W.filter((kind) => !shown.has(kind));
}
function hardErrorRule(kind, { looks }) {
    return {
        code: "hard_error",
        shows: (trace) => trace.hard_errors.includes(kind),
        mustRecur: looks.confirming && kind !== "forbidden_tools" && kind !== "forbidden_text",
        describe: (ids) => `the agent ${FAULTS[kind]} in ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(ids.length, "case")} (${(0,_wording_js__WEBPACK_IMPORTED_MODULE_1__/* .named */ .KT)(ids)}), which the baseline never did`,
        next: `Read the ${kind} signal of those traces and mend the agent. If this is intended, run \`tiergate pin\`.`,
    };
}
function breaks(rule, each) {
    return each.trials.some((trace) => rule.shows(trace, each));
}
/** Whether a case has a fault that confirming trials could clear. */
function isSuspect(rules, each) {
    return rules.some((rule) => rule.mustRecur && breaks(rule, each));
}
/** A fault stands until confirming trials clear it, so a spent budget lets none through. */
function blocks(rule, each) {
    const shows = (trace) => rule.shows(trace, each);
    if (!rule.mustRecur)
        return each.of.candidate.some(shows);
    return breaks(rule, each) && (each.confirming.some(shows) || each.confirming.length === 0);
}
function checkCases(rules, cases) {
    const reasons = [];
    const notes = [];
    for (const rule of rules) {
        const blocking = cases.filter((each) => blocks(rule, each)).map(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .idOf */ .TH);
        const cleared = cases.filter((each) => breaks(rule, each) && !blocks(rule, each)).map(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .idOf */ .TH);
        const { code, next } = rule;
        if (blocking.length > 0) {
            reasons.push({ verdict: "block", code, message: rule.describe(blocking), next, cases: blocking });
        }
        if (cleared.length > 0)
            notes.push(`Not blocked, since it did not recur: ${rule.describe(cleared)}.`);
    }
    return { reasons, notes };
}


/***/ }),

/***/ 19628:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  o: () => (/* binding */ Watch),
  $: () => (/* binding */ earlyStopOf)
});

;// CONCATENATED MODULE: ./src/stats/betting.ts
/** The shares of its wealth that each bettor of the mixture stakes on every case. */
const STAKES = [0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95];
/**
 * An e-process on differences from -1 to 1. Each bettor's wealth is a supermartingale under the mean that it
 * bets against, so by Ville's inequality it ever reaches 1 / level with a chance of at most `level`.
 */
class Bets {
    counts = new Map();
    add(difference) {
        this.counts.set(difference, (this.counts.get(difference) ?? 0) + 1);
    }
    /** The evidence that the mean difference is under `mean`. */
    under(mean) {
        return this.wealth(-1, -mean);
    }
    /** The evidence that the mean difference is over `mean`. */
    over(mean) {
        return this.wealth(1, mean);
    }
    /** A one-sided bound that holds whenever the differences stop coming. */
    lowerBound(level) {
        return this.bound(1, level);
    }
    upperBound(level) {
        return -this.bound(-1, level);
    }
    /** Wealth falls as the mean that is bet against rises, so bisection finds the last mean that is refuted. */
    bound(sign, level) {
        let [refuted, open] = [-1, 1];
        while (open - refuted > 1e-6) {
            const middle = (refuted + open) / 2;
            if (this.wealth(sign, middle) >= 1 / level)
                refuted = middle;
            else
                open = middle;
        }
        return refuted;
    }
    wealth(sign, mean) {
        const room = Math.max(1 + mean, Number.EPSILON);
        let total = 0;
        for (const stake of STAKES) {
            let growth = 0;
            for (const [difference, count] of this.counts) {
                growth += count * Math.log(1 - stake + (stake * (1 + sign * difference)) / room);
            }
            total += Math.exp(growth);
        }
        return total / STAKES.length;
    }
}

// EXTERNAL MODULE: ./src/gate/alpha.ts
var alpha = __webpack_require__(60919);
// EXTERNAL MODULE: ./src/gate/case-rules.ts
var case_rules = __webpack_require__(68241);
// EXTERNAL MODULE: ./src/gate/order.ts + 1 modules
var order = __webpack_require__(45481);
// EXTERNAL MODULE: ./src/gate/trials.ts
var trials = __webpack_require__(35770);
;// CONCATENATED MODULE: ./src/gate/early-stop.ts





/** The share of each scenario that an early pass must have seen. */
const LEAST_SEEN = 0.25;
/** Follows a run through the seeded order. The schedule and the gate both ask it, so they agree on a stop. */
class Watch {
    input;
    order;
    /** How many cases of `order` have been taken in. It never moves past one that has no trace. */
    reached = 0;
    bets = { best: new Bets(), worst: new Bets(), passed: new Bets() };
    rules;
    mustPass;
    passesAfter;
    baselinePasses;
    broken = false;
    doubtful = false;
    constructor(input) {
        this.input = input;
        this.order = (0,order/* seededOrder */.V)(input.cases, input.seed);
        this.rules = (0,case_rules/* caseRules */.wL)(input);
        this.mustPass = input.cases.filter((each) => each.must_pass);
        this.passesAfter = mayPassEarly(input) ? coverageOf(this.order) : Infinity;
        this.baselinePasses = input.canPass && input.cases.some(({ baseline }) => baseline.some(trials/* isPassed */.Hh));
    }
    /** Takes in the traces that have come since the last look. `must_pass` cases are all run before the first. */
    look() {
        if (this.reached === 0)
            for (const each of this.mustPass)
                this.inspect(each);
        for (let next = this.order[this.reached]; next?.candidate.length; next = this.order[++this.reached]) {
            this.inspect(next);
            this.bet(next);
        }
        const because = this.reached < this.order.length ? this.cause() : undefined;
        return because && { because, best: this.bets.best, worst: this.bets.worst };
    }
    cause() {
        const { policy, looks } = this.input;
        const { earlyBlock, earlyPass } = (0,alpha/* levelsOf */.p)(policy.alpha, looks);
        if (this.bets.best.under(-policy.min_drop) >= 1 / earlyBlock)
            return "drop";
        if (this.broken)
            return "rule";
        if (this.doubtful || this.reached < this.passesAfter)
            return undefined;
        const needed = this.baselinePasses ? [this.bets.worst, this.bets.passed] : [this.bets.worst];
        return needed.every((bets) => bets.over(-policy.margin) >= 1 / earlyPass) ? "ruled_out" : undefined;
    }
    inspect(of) {
        if (of.quarantine)
            return;
        const each = (0,trials/* trialsOf */.xY)(of, this.input);
        const broken = this.rules.filter((rule) => (0,case_rules/* breaks */.T5)(rule, each));
        this.broken ||= broken.some((rule) => !rule.mustRecur);
        this.doubtful ||= broken.length > 0 || each.trials.length === 0 || each.trials.some(trials/* isError */.bJ);
    }
    bet(of) {
        const each = (0,trials/* trialsOf */.xY)(of, this.input);
        if (of.quarantine || !(0,trials/* isCompared */.uQ)(each))
            return;
        const change = (wanted) => (0,trials/* shareOf */.tC)(each.trials, wanted) - (0,trials/* shareOf */.tC)(each.baseline, wanted);
        this.bets.best.add(-change(trials/* isRejected */.TK));
        this.bets.worst.add(change(trials/* isKept */.t8));
        this.bets.passed.add(change(trials/* isPassed */.Hh));
    }
}
/** Floors and limits are about the whole set, so a part of it cannot meet them. */
function mayPassEarly({ looks, policy }) {
    return looks.early_stop === "block_and_pass" && !policy.floors && !policy.limits;
}
/** How far into the order every scenario has had its share. */
function coverageOf(order) {
    let reach = 0;
    for (const places of (0,trials/* grouped */.zD)([...order.keys()], (at) => [order[at]?.scenario ?? ""]).values()) {
        reach = Math.max(reach, places[Math.ceil(places.length * LEAST_SEEN) - 1] + 1);
    }
    return reach;
}
/** The stop that explains why some cases have no trace, if there is a valid one. */
function earlyStopOf(input) {
    const unrun = input.cases.filter(({ candidate }) => candidate.length === 0);
    if (!input.looks.early_stop || unrun.length === 0)
        return undefined;
    const watch = new Watch(input);
    const stop = watch.look();
    // A trace beyond the stop shows that the run went on, and so that the gap before it is a lost trace.
    const rest = watch.order.slice(watch.reached);
    return rest.every((each) => each.quarantine || each.must_pass === each.candidate.length > 0)
        ? stop
        : undefined;
}


/***/ }),

/***/ 27070:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   BU: () => (/* binding */ missingTraces),
/* harmony export */   E$: () => (/* binding */ missingBaseline),
/* harmony export */   YH: () => (/* binding */ errorCount),
/* harmony export */   jf: () => (/* binding */ errorReason)
/* harmony export */ });
/* harmony import */ var _text_cut_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(83147);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(16925);
/* harmony import */ var _trials_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(35770);
/* harmony import */ var _wording_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(65863);




const LONGEST_CAUSE = 400;
function errorReason(code, message, next, cases = []) {
    return { verdict: "error", code, message, next, cases };
}
/** What this run lacks. `cases` are those that the verdict must rest on. */
function missingTraces(cases, input) {
    if (input.shard)
        return [...unrun(cases, input), ...unevaluated(cases, input)];
    if (input.cases.length === 0)
        return [errorReason("no_cases", "there are no cases", "Add cases to the set.")];
    if (input.cases.every(({ quarantine }) => quarantine)) {
        return [errorReason("no_cases", "every case is quarantined", "Lift a quarantine, or add cases.")];
    }
    return [...unrun(cases, input), ...unevaluated(cases, input)];
}
function unrun(cases, { fromTables }) {
    const lost = cases.filter((each) => !(0,_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .wasRun */ .ji)(each));
    const ids = lost.map(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .idOf */ .TH);
    if (ids.length === 0)
        return [];
    const place = lost[0]?.of.place;
    const where = place ? ` (${ids.length > 1 ? "the first " : ""}at ${place})` : "";
    const lack = `${ids.length === 1 ? "has" : "have"} no ${fromTables ? "row in the candidate" : "trace"}`;
    const next = fromTables
        ? "Add the rows, or pass --allow-missing to compare only the cases that both tables have."
        : "Record a trace for every case, with the case's id as its case_id, or take the case out of the set.";
    const message = `${ids.length} of ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(cases.length, "case")} ${lack}: ${(0,_wording_js__WEBPACK_IMPORTED_MODULE_1__/* .named */ .KT)(ids)}${where}`;
    return [errorReason("missing_trace", message, next, ids)];
}
function unevaluated(cases, { policy }) {
    const failed = cases.filter(({ of }) => of.candidate.some(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isError */ .bJ));
    const errors = failed.flatMap(({ of }) => of.candidate.filter(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isError */ .bJ));
    // No allowance covers a `must_pass` case that nothing vouches for, or a run in which nothing was evaluated.
    const unproven = failed.filter(({ of, trials, confirming }) => of.must_pass && (trials.every(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isError */ .bJ) || (confirming.length > 0 && confirming.every(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isError */ .bJ))));
    const traces = cases.reduce((total, { of }) => total + of.candidate.length, 0);
    const tolerable = errors.length <= policy.max_errors && unproven.length === 0 && errors.length < traces;
    if (errors.length === 0 || tolerable)
        return [];
    const causes = [...(0,_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .grouped */ .zD)(errors, ({ error }) => [error ?? "No cause was recorded."])];
    const [commonest] = causes.reduce((most, cause) => (cause[1].length > most[1].length ? cause : most));
    const others = causes.length > 1 ? ` (and ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(causes.length - 1, "other cause")})` : "";
    const which = unproven.length > 0 ? `, among them must_pass ${(0,_wording_js__WEBPACK_IMPORTED_MODULE_1__/* .named */ .KT)(unproven.map(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .idOf */ .TH))}` : "";
    const counts = `${traces - errors.length} of ${traces} judged, and ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_0__/* .count */ .U9)(errors.length, "trace")} could not be`;
    const message = `${counts}${which}: ${(0,_text_cut_js__WEBPACK_IMPORTED_MODULE_3__/* .cut */ .Jj)(commonest, LONGEST_CAUSE).replace(/\.$/, "")}${others}`;
    const next = "Mend that and run again. An error says nothing about the agent.";
    return [errorReason("errors", message, next, failed.map(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .idOf */ .TH))];
}
function errorCount(cases) {
    return cases.reduce((total, { of }) => total + (0,_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .countOf */ .pq)(of.candidate, _trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isError */ .bJ), 0);
}
/** Why the baseline is no ground for a verdict. `floored`: a floor was checked, and can gate alone. */
function missingBaseline(cases, input, floored) {
    const pin = "Run `tiergate pin` on a version that you trust, and commit the baseline.";
    if (input.baseline === "missing") {
        return floored ? [] : [errorReason("no_baseline", "there is no baseline", `${pin} Or set gate.floors.`)];
    }
    if (input.baseline === "unusable") {
        const explained = input.reasons.some(({ verdict }) => verdict === "error");
        return explained ? [] : [errorReason("incomparable_baseline", "the baseline cannot be compared", pin)];
    }
    const pinned = input.cases.filter(({ quarantine, baseline }) => !quarantine && !baseline.every(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isError */ .bJ));
    if (cases.length > 0 && pinned.length === 0) {
        const next = input.fromTables ? "Give both tables the same case ids." : pin;
        return [errorReason("nothing_compared", "no case can be compared: each is new or has changed", next)];
    }
    if (cases.some(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isCompared */ .uQ) && pinned.every(({ baseline }) => baseline.every(_trials_js__WEBPACK_IMPORTED_MODULE_2__/* .isRejected */ .TK))) {
        const next = input.fromTables
            ? "Check the base's pass column."
            : `Check the cases and the checks. ${pin}`;
        return [
            errorReason("baseline_all_rejected", "every trace of the baseline is rejected, so no drop could show", next),
        ];
    }
    return [];
}


/***/ }),

/***/ 41217:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  G: () => (/* binding */ gate)
});

// EXTERNAL MODULE: ./src/gate/alpha.ts
var alpha = __webpack_require__(60919);
// EXTERNAL MODULE: ./src/gate/case-rules.ts
var case_rules = __webpack_require__(68241);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: ./src/gate/trials.ts
var gate_trials = __webpack_require__(35770);
;// CONCATENATED MODULE: ./src/gate/changes.ts


const KINDS = [
    "broken",
    "flaky",
    "failing",
    "fixed",
    "new",
    "changed",
    "removed",
    "quarantined",
];
function tally(traces) {
    return { kept: traces.length - (0,gate_trials/* countOf */.pq)(traces, gate_trials/* isRejected */.TK), trials: traces.length };
}
/** By kind, and within a kind in the order of the set. */
function changesOf(cases, { removed }) {
    const changes = [];
    for (const each of cases) {
        const kind = kindOf(each);
        if (!kind)
            continue;
        const { id, scenario } = each.of;
        changes.push({
            id,
            scenario,
            kind,
            baseline: tally(each.baseline),
            candidate: tally(each.trials),
            note: noteOn(each),
        });
    }
    for (const { id, scenario, baseline } of removed) {
        changes.push({ id, scenario, kind: "removed", baseline: tally(baseline), candidate: tally([]) });
    }
    return KINDS.flatMap((kind) => changes.filter((change) => change.kind === kind));
}
function kindOf({ of, baseline, trials }) {
    if (of.quarantine)
        return "quarantined";
    if (of.changed)
        return "changed";
    if (trials.length === 0)
        return undefined;
    if (baseline.length === 0)
        return "new";
    if (!trials.some(gate_trials/* isRejected */.TK))
        return baseline.every(gate_trials/* isRejected */.TK) && trials.some(gate_trials/* isKept */.t8) ? "fixed" : undefined;
    if (baseline.every(gate_trials/* isKept */.t8))
        return "broken";
    return baseline.some(gate_trials/* isKept */.t8) ? "flaky" : "failing";
}
function noteOn({ of: { quarantine }, confirming }) {
    if (quarantine)
        return `until ${quarantine.until}: ${quarantine.reason}`;
    if (confirming.length === 0)
        return undefined;
    return `failed ${(0,gate_trials/* countOf */.pq)(confirming, gate_trials/* isRejected */.TK)} of ${(0,phrases/* count */.U9)(confirming.length, "confirming trial")}`;
}

// EXTERNAL MODULE: ./src/stats/binomial.ts
var binomial = __webpack_require__(63814);
;// CONCATENATED MODULE: ./src/stats/holm.ts
/** The tests that Holm's method rejects. The chance of any false one among them is at most `alpha`. */
function holm(tests, alpha) {
    const ranked = tests.toSorted((a, b) => a.p - b.p);
    const firstKept = ranked.findIndex(({ p }, rank) => p > alpha / (ranked.length - rank));
    return firstKept === -1 ? ranked : ranked.slice(0, firstKept);
}

// EXTERNAL MODULE: ./src/stats/interval.ts
var stats_interval = __webpack_require__(46966);
// EXTERNAL MODULE: ./src/stats/paired.ts
var paired = __webpack_require__(5570);
;// CONCATENATED MODULE: ./src/stats/convolution.ts
/** Tails under this are dropped, which keeps a sum of n terms about 20 √n wide in place of n. */
const NEGLIGIBLE = 1e-22;
/** The least p-value that is reported. All that is ever dropped adds up to less. */
const SMALLEST_P = 1e-12;
/** A sum of independent terms. Those of one shape are added by doubling, so many cases cost little. */
class Sum {
    shapes = new Map();
    /** `build` is called once for each shape. */
    add(shape, build) {
        const known = this.shapes.get(shape);
        if (known)
            known.count++;
        else
            this.shapes.set(shape, { term: build(), count: 1 });
    }
    atMost(value) {
        let total = { from: 0, chances: [1] };
        for (const { term, count } of this.shapes.values())
            total = convolve(total, repeated(term, count));
        const reached = total.chances.slice(0, Math.max(0, value - total.from + 1));
        if (reached.length === total.chances.length)
            return 1;
        const chance = reached.reduce((sum, each) => sum + each, 0);
        return Math.min(1, Math.max(SMALLEST_P, chance));
    }
}
/** The distribution whose chances are in proportion to `weights`. */
function inProportion(from, weights) {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return { from, chances: weights.map((weight) => weight / total) };
}
function repeated(term, count) {
    if (count === 1)
        return term;
    const half = repeated(term, count >> 1);
    const even = convolve(half, half);
    return count % 2 === 0 ? even : convolve(even, term);
}
function convolve(long, short) {
    const [a, b] = [long.chances, short.chances];
    const chances = new Array(a.length + b.length - 1).fill(0);
    for (let j = 0; j < b.length; j++) {
        const weight = b[j];
        if (weight === 0)
            continue;
        for (let i = 0; i < a.length; i++)
            chances[i + j] = chances[i + j] + a[i] * weight;
    }
    const first = chances.findIndex((chance) => chance > NEGLIGIBLE);
    const last = chances.findLastIndex((chance) => chance > NEGLIGIBLE);
    return { from: long.from + short.from + first, chances: chances.slice(first, last + 1) };
}

// EXTERNAL MODULE: ./src/stats/normal.ts
var normal = __webpack_require__(72160);
;// CONCATENATED MODULE: ./src/stats/score-test.ts



/** From this many terms of equal weight, the sum is close enough to normal: see docs/methods.md. */
const MANY_TERMS = 100;
/** Counting the deals of a case takes time with the cube of its trials. */
const MOST_TRIALS_COUNTED = 100;
const STEPS_PER_DEVIATION = 64;
/** The one-sided p-value for a drop in a score of any scale, by permuting the trials within each case. */
function scoreDropP(pairs) {
    const moments = { observed: 0, variance: 0, third: 0, fourth: 0, gap: Infinity, mostTrials: 0 };
    for (const pair of pairs)
        addMoments(moments, pair);
    const { observed, variance, third, fourth, gap, mostTrials } = moments;
    if (variance === 0)
        return 1;
    const deviation = Math.sqrt(variance);
    if (variance ** 2 >= MANY_TERMS * fourth || mostTrials > MOST_TRIALS_COUNTED) {
        return Math.max(SMALLEST_P, (0,normal/* skewedBelow */.xF)((observed + gap / 2) / deviation, third / deviation ** 3));
    }
    const step = deviation / STEPS_PER_DEVIATION;
    return countedDropP(pairs, (0,paired/* extentOf */.OY)(pairs).whole ? Math.max(1, step) : step);
}
function addMoments(moments, { baseline, candidate }) {
    const origin = baseline[0];
    const trials = baseline.length + candidate.length;
    const centre = ((0,paired/* sum */.cz)(baseline) + (0,paired/* sum */.cz)(candidate)) / trials;
    let [squares, cubes, fourths, gap] = [0, 0, 0, Infinity];
    for (let at = 0; at < trials; at++) {
        const value = (at < baseline.length ? baseline[at] : candidate[at - baseline.length]);
        const off = value - centre;
        squares += off * off;
        cubes += off * off * off;
        fourths += off * off * off * off;
        if (value !== origin)
            gap = Math.min(gap, Math.abs(value - origin));
    }
    if (gap === Infinity)
        return;
    const factor = (baseline.length * candidate.length) / (trials * (trials - 1));
    moments.observed += (0,paired/* sum */.cz)(candidate) - centre * candidate.length;
    moments.variance += factor * squares;
    if (trials > 2)
        moments.third += (factor * cubes * (baseline.length - candidate.length)) / (trials - 2);
    moments.fourth += factor * fourths;
    moments.gap = Math.min(moments.gap, gap);
    moments.mostTrials = Math.max(moments.mostTrials, trials);
}
/** Counts every deal of the values, rounded to `step`. The rounding is blind to the side, so it stays exact. */
function countedDropP(pairs, step) {
    const total = new Sum();
    let observed = 0;
    for (const { baseline, candidate } of pairs) {
        const least = Math.min(...baseline, ...candidate);
        const steps = [];
        for (const value of baseline)
            insert(steps, Math.round((value - least) / step));
        for (const value of candidate)
            observed += insert(steps, Math.round((value - least) / step));
        if (steps.at(-1) === 0)
            continue;
        total.add(String.fromCharCode(candidate.length, ...steps), () => subsetSums(steps, candidate.length));
    }
    return total.atMost(observed);
}
/** Keeps `sorted` ascending, and returns the value. For a few values this is far quicker than `sort`. */
function insert(sorted, value) {
    let at = sorted.length;
    for (; at > 0 && sorted[at - 1] > value; at--)
        sorted[at] = sorted[at - 1];
    sorted[at] = value;
    return value;
}
/** The sum of `size` of the ascending `values`, drawn without replacement. */
function subsetSums(values, size) {
    const width = (0,paired/* sum */.cz)(values.slice(-size)) + 1;
    const ways = Array.from({ length: size + 1 }, () => new Array(width).fill(0));
    ways[0][0] = 1;
    for (const [seen, value] of values.entries()) {
        for (let taken = Math.min(size, seen + 1); taken > 0; taken--) {
            const [before, after] = [ways[taken - 1], ways[taken]];
            const reach = Math.min(width - 1, value * taken);
            for (let at = value; at <= reach; at++)
                after[at] = after[at] + before[at - value];
        }
    }
    return inProportion(0, ways[size]);
}

;// CONCATENATED MODULE: ./src/stats/share-test.ts



/**
 * The exact one-sided p-value for a drop in a share. If nothing changed, a case's trials are exchangeable,
 * so given its total the candidate's part is hypergeometric. With one trial a side this is McNemar's test.
 */
function shareDropP(strata) {
    const total = new Sum();
    let observed = 0;
    for (const { baseline, candidate, confirming = [] } of strata) {
        const [pinned, first, extra] = [baseline.length, candidate.length, confirming.length];
        const own = (0,paired/* sum */.cz)(candidate) + (0,paired/* sum */.cz)(confirming);
        const successes = (0,paired/* sum */.cz)(baseline) + own;
        if (successes === 0 || successes === pinned + first + extra)
            continue;
        observed += own;
        total.add(`${pinned} ${first} ${extra} ${successes}`, () => candidatePart(pinned, first, extra, successes));
    }
    return total.atMost(observed);
}
/** Where there are confirming trials, deals in which the first trials all agree could not have been seen. */
function candidatePart(pinned, first, extra, successes) {
    const least = Math.max(0, successes - pinned);
    const most = Math.min(first + extra, successes);
    const deals = (0,binomial/* logChoose */.Oo)(pinned + first + extra, successes);
    const confirmingHold = (count) => extra > 0 && count >= 0 && count <= extra ? Math.exp((0,binomial/* logChoose */.Oo)(extra, count) - deals) : 0;
    const weights = [];
    for (let own = least; own <= most; own++) {
        const theirs = successes - own;
        let weight = Math.exp((0,binomial/* logChoose */.Oo)(pinned, theirs) + (0,binomial/* logChoose */.Oo)(first + extra, own) - deals);
        if (theirs === 0)
            weight -= confirmingHold(own);
        if (theirs === pinned)
            weight -= confirmingHold(own - first);
        weights.push(Math.max(0, weight));
    }
    return inProportion(least, weights);
}

;// CONCATENATED MODULE: ./src/gate/comparison.ts







/** Each end of a 95% interval. */
const TAIL = 0.025;
function compareSeries(all, look) {
    const rows = all.map((series) => rowOf(series, look));
    const tests = rows.flatMap((row) => {
        const p = row.metric.comparison?.p;
        return typeof p === "number" ? [{ row, p }] : [];
    });
    const primary = tests.filter(({ row }) => row.series.kind === "primary");
    const secondary = tests.filter(({ row }) => row.series.kind !== "primary");
    const half = look.levels.block / 2;
    const found = look.stop ? [] : [...holm(primary, half), ...holm(secondary, half)];
    for (const { row } of found)
        row.significant = true;
    for (const { row } of tests) {
        const comparison = row.metric.comparison;
        const blocks = look.stop ? look.stop.because === "drop" : row.significant && isLarge(row, look.minDrop);
        comparison.reading = blocks ? "worse" : readingOf(comparison.interval, row.series);
    }
    return rows;
}
function rowOf(series, look) {
    const { kind, name, unit, samples } = series;
    const pairs = samples.filter(({ baseline }) => baseline.length > 0);
    const shown = pairs.length > 0 ? pairs : samples;
    const candidate = (0,stats_interval/* levelOf */.In)(shown, "candidate");
    const metric = { kind, name, unit, cases: shown.length, candidate, comparison: null };
    if (pairs.length === 0)
        return { series, pairs, metric, significant: false };
    const baseline = (0,stats_interval/* levelOf */.In)(pairs, "baseline");
    const { interval, p, openDrop } = look.stop ? stopped(series, look.stop) : finished(series, pairs, look);
    const delta = candidate - baseline;
    // `must_pass` cases run out of turn, so after a stop they count in the delta and not yet in the bets.
    const around = interval && { low: Math.min(interval.low, delta), high: Math.max(interval.high, delta) };
    metric.comparison = { baseline, delta, interval: around, p, reading: "not tested" };
    return { series, pairs, metric, significant: false, openDrop };
}
/** Only the bets are valid at a time that the data chose. */
function stopped({ kind }, { best, worst }) {
    if (kind !== "primary")
        return { interval: null, p: null };
    return {
        interval: { low: worst.lowerBound(TAIL), high: best.upperBound(TAIL) },
        p: Math.min(1, 1 / best.under(0)),
    };
}
function finished(series, pairs, look) {
    if (series.unit === "share")
        return ofShare(series, pairs, look);
    const change = (0,stats_interval/* estimate */.jA)(pairs);
    const half = (0,stats_interval/* scoreHalfWidth */.sf)(pairs, change, TAIL);
    const p = series.tested ? scoreDropP(series.lowerIsBetter ? pairs.map(flipped) : pairs) : null;
    return { interval: half === undefined ? null : { low: change.delta - half, high: change.delta + half }, p };
}
/** Errors count for the candidate where it could be blocked, and against it where it could pass. */
function ofShare({ kind, tested, lowerIsBetter }, pairs, look) {
    const unsure = pairs.some((pair) => pair.unsure);
    const assuming = (end) => pairs.map((pair) => (pair.unsure ? { ...pair, candidate: pair.unsure[end] } : pair));
    const best = unsure ? assuming("best") : pairs;
    const upper = (0,stats_interval/* estimate */.jA)(best);
    const lower = unsure ? (0,stats_interval/* estimate */.jA)(assuming("worst")) : upper;
    const [low, high] = [(0,stats_interval/* shareLowerBound */.$_)(lower, TAIL), (0,stats_interval/* shareUpperBound */.Ws)(upper, TAIL)];
    const interval = withinReach({ low, high }, pairs);
    if (!tested)
        return { interval, p: null };
    if (lowerIsBetter)
        return { interval, p: shareDropP(best.map(flipped)) };
    const p = shareDropP(kind === "passed" ? best : best.map((pair) => withConfirming(pair, look)));
    return {
        interval,
        p,
        openDrop: kind === "scenario" ? undefined : -(0,stats_interval/* shareLowerBound */.$_)(lower, look.levels.pass),
    };
}
/** A share cannot rise by more than the baseline may lack, nor fall by more than it may have. */
function withinReach({ low, high }, pairs) {
    const level = (0,stats_interval/* levelOf */.In)(pairs, "baseline");
    const trials = pairs.length / (0,paired/* meanOf */.hm)(pairs, ({ baseline }) => 1 / baseline.length);
    const capped = (change, room) => change <= room ? change : Math.min(change, (0,binomial/* upperBound */.rn)(room * trials, trials, 1 - TAIL / 5));
    return { low: -capped(-low, level), high: capped(high, 1 - level) };
}
function withConfirming(pair, { confirmed }) {
    const { of, baseline, candidate } = pair;
    if (!confirmed.has(of))
        return pair;
    return { baseline, candidate, confirming: of.confirming.map((trace) => +!(0,gate_trials/* isRejected */.TK)(trace)) };
}
function flipped({ baseline, candidate }) {
    const flip = (value) => 1 - value;
    return { baseline: baseline.map(flip), candidate: candidate.map(flip) };
}
/** `min_drop` is a share of the scale: 4 for ratings from 1 to 5, and otherwise the range seen. */
function isLarge({ series, pairs, metric }, minDrop) {
    const drop = metric.comparison.delta * (series.lowerIsBetter ? 1 : -1);
    if (series.unit === "share")
        return drop > minDrop + 1e-12;
    const { least, most } = (0,paired/* extentOf */.OY)(pairs);
    return drop > (minDrop + 1e-12) * (least >= 1 && most <= 5 ? 4 : most - least);
}
function readingOf(interval, { lowerIsBetter }) {
    if (!interval || (interval.low <= 0 && interval.high >= 0))
        return "within noise";
    return interval.low > 0 === Boolean(lowerIsBetter) ? "lower, not significant" : "better";
}

// EXTERNAL MODULE: ./src/gate/sizing.ts
var sizing = __webpack_require__(16161);
// EXTERNAL MODULE: ./src/gate/wording.ts
var wording = __webpack_require__(65863);
;// CONCATENATED MODULE: ./src/gate/drops.ts




/** A block for each metric that fell: the primary one, then the surest. */
function significantDrops(rows, input, look) {
    const rank = ({ metric }) => (metric.kind === "primary" ? -1 : (metric.comparison?.p ?? 1));
    return rows
        .filter(({ metric }) => metric.comparison?.reading === "worse")
        .sort((a, b) => rank(a) - rank(b))
        .map((row, at) => {
        const cases = worsened(row).map(({ of }) => of.of.id);
        const accept = input.fromTables ? "make the candidate the base" : "run `tiergate pin`";
        const advice = adviceOn(row, cases.length, input);
        return {
            verdict: "block",
            code: "significant_drop",
            message: (0,wording/* describeChange */.uQ)(row.metric, row.metric.comparison) + proofOf(row, look),
            next: at === 0 ? `${advice} If the change is intended, ${accept}.` : advice,
            cases,
        };
    });
}
/** The cases that got worse, the furthest first. An error is no sign of that. */
function worsened({ pairs, series }) {
    const drop = (pair) => (0,paired/* differenceOf */.Pq)({ baseline: pair.baseline, candidate: pair.unsure?.best ?? pair.candidate }) *
        (series.lowerIsBetter ? 1 : -1);
    return pairs
        .filter((pair) => drop(pair) > 1e-12)
        .map((pair) => ({ pair, by: drop(pair) }))
        .sort((a, b) => b.by - a.by)
        .map(({ pair }) => pair);
}
/** The exact test can prove a drop whose interval reaches zero, and the headline must not seem to deny itself. */
function proofOf({ metric, pairs }, { confirmed }) {
    const { interval, p } = metric.comparison;
    if (p === null || !interval || interval.low > 0 || interval.high < 0)
        return "";
    const confirming = ["primary", "scenario"].includes(metric.kind) && pairs.some(({ of }) => confirmed.has(of));
    return `, which ${confirming ? "confirming trials show" : "the test within each case shows"} is not noise (${(0,wording/* describeP */.IP)(p)})`;
}
function adviceOn({ series: { kind, name, lowerIsBetter } }, worse, input) {
    const cases = `the ${worse === 1 ? "case" : (0,phrases/* count */.U9)(worse, "case")} that got worse`;
    if (kind === "handover")
        return `Find why the agent gives up in ${cases}.`;
    if (kind === "passed")
        return `Read why traces that used to pass are now deferred or rejected in ${cases}.`;
    if (kind === "scenario")
        return `Look at what changed for ${(0,wording/* quoted */.TL)(name)}, starting with ${cases} there.`;
    if (kind !== "dimension")
        return `Read what failed in ${cases}.`;
    if (!input.fromTables)
        return `Read the judge's quotes on ${(0,wording/* quoted */.TL)(name)} in ${cases}.`;
    return `Look at ${(0,wording/* quoted */.TL)(name)} in ${cases}${lowerIsBetter ? "" : ", or name it in --lower-is-better"}.`;
}
/** An inconclusive ground for each metric in which a drop of `margin` is still possible. */
function openDrops(rows, input, look) {
    const { margin } = input.policy;
    return rows.flatMap((row) => {
        const { metric, openDrop } = row;
        if (openDrop === undefined || openDrop < margin)
            return [];
        const change = (0,wording/* describeChange */.uQ)(metric, metric.comparison);
        const message = `${(0,phrases/* count */.U9)(metric.cases, "case")} cannot rule out a drop of ${(0,wording/* points */.WR)(margin)}: ${change}`;
        return [
            {
                verdict: "inconclusive",
                code: "drop_not_ruled_out",
                message,
                next: settle(row, input, look),
                cases: [],
            },
        ];
    });
}
/** A change near zero is settled by ruling out the margin, and one near the margin by proving the drop. */
function settle({ pairs, metric }, { policy, fromTables }, { levels }) {
    const drop = Math.max(0, -metric.comparison.delta);
    const design = {
        cases: pairs.length,
        pinned: Math.round((0,paired/* meanOf */.hm)(pairs, ({ baseline }) => baseline.length)),
        trials: Math.round((0,paired/* meanOf */.hm)(pairs, ({ candidate }) => candidate.length)),
        noise: (0,paired/* meanOf */.hm)(pairs, ({ baseline, candidate }) => (0,paired/* variance */.GV)(baseline.concat(candidate))),
    };
    const room = Math.max(policy.margin - drop, drop > policy.min_drop ? drop : 0);
    const sizes = (0,sizing/* describeSizes */.w)((0,sizing/* sizesFor */.S)(design, room, levels.pass), design, !fromTables);
    const widen = `widen ${fromTables ? "--margin" : "gate.margin"}`;
    return sizes
        ? `To settle it, use ${sizes}; or ${widen}.`
        : `No practical number of trials settles it: ${widen}.`;
}
function noDrop({ metric, significant }, { policy }) {
    const comparison = metric.comparison;
    const small = comparison.delta > -1e-12 ? "" : significant ? ", within min_drop" : ", which is not significant";
    const next = `Nothing to do: a one-sided test rules out a drop of ${(0,wording/* points */.WR)(policy.margin)}.`;
    return {
        verdict: "pass",
        code: "no_drop",
        message: (0,wording/* describeChange */.uQ)(metric, comparison) + small,
        next,
        cases: [],
    };
}

// EXTERNAL MODULE: ./src/gate/early-stop.ts + 1 modules
var early_stop = __webpack_require__(19628);
// EXTERNAL MODULE: ./src/gate/evidence.ts
var evidence = __webpack_require__(27070);
;// CONCATENATED MODULE: ./src/gate/floors.ts






/** A mean that equals its floor may come out a rounding error under it. */
const SLACK = 1e-9;
/** One ground for each floor that applies to this run: `pass` where it is met. */
function checkFloors(cases, rows, input, complete) {
    const { pass_rate, scenarios = {}, dimensions = {} } = input.policy.floors ?? {};
    if (!input.policy.floors || !cases.some(gate_trials/* wasRun */.ji))
        return [];
    const subject = input.canPass ? "the pass rate" : "the share not rejected";
    const groups = (0,gate_trials/* grouped */.zD)(cases, ({ of }) => (0,gate_trials/* scenarioOf */.CF)(of));
    const known = [...new Set(input.cases.flatMap(gate_trials/* scenarioOf */.CF))];
    const judged = rows.filter(({ series }) => series.kind === "dimension" && series.tested);
    return [
        ...(pass_rate === undefined ? [] : [rateFloor(subject, "pass_rate", pass_rate, cases, input)]),
        ...Object.entries(scenarios).flatMap(([name, floor]) => {
            const group = groups.get(name);
            if (!group)
                return known.includes(name) ? [] : [unknown("scenario", name, known)];
            return [rateFloor(`${subject} in scenario ${(0,wording/* quoted */.TL)(name)}`, `scenarios.${name}`, floor, group, input)];
        }),
        // A stage without a judge has no dimensions, and the mean of the few that a failing judge scored is no result.
        ...(judged.length > 0 && complete ? Object.entries(dimensions) : []).map(([name, floor]) => dimensionFloor(name, floor, judged)),
    ];
}
/** Traces that are missing or are errors can neither miss a floor nor meet one. */
function rateFloor(subject, key, floor, cases, input) {
    const good = input.canPass ? gate_trials/* isPassed */.Hh : gate_trials/* isKept */.t8;
    const least = ({ trials }) => (trials.length > 0 ? (0,gate_trials/* shareOf */.tC)(trials, good) : 0);
    const most = (each) => ((0,gate_trials/* wasRun */.ji)(each) ? least(each) + (0,gate_trials/* shareOf */.tC)(each.trials, gate_trials/* isError */.bJ) : 1);
    const [low, high] = [(0,paired/* meanOf */.hm)(cases, least), (0,paired/* meanOf */.hm)(cases, most)];
    if (low >= floor - SLACK)
        return met(`${subject} is ${(0,wording/* percent */.KN)(low)}, which meets its floor of ${(0,wording/* percent */.KN)(floor)}`);
    if (high >= floor - SLACK) {
        const message = `${subject} is between ${(0,wording/* percent */.KN)(low)} and ${(0,wording/* percent */.KN)(high)}, around its floor of ${(0,wording/* percent */.KN)(floor)}`;
        return (0,evidence/* errorReason */.jf)("floor_unchecked", message, "Run again, so that every case is evaluated.");
    }
    const level = `${high > low ? "at most " : ""}${(0,wording/* apart */.zZ)(high, floor, "share")}`;
    const failing = cases.filter((each) => most(each) < 1 - SLACK).map(gate_trials/* idOf */.TH);
    return missed(`${subject} is ${level}, under its floor of ${(0,wording/* percent */.KN)(floor)}`, key, failing);
}
function dimensionFloor(name, floor, judged) {
    const samples = judged.find(({ series }) => series.name === name)?.series.samples;
    if (!samples)
        return unknown("dimension", name, judged.map(({ series }) => series.name));
    const level = (0,stats_interval/* levelOf */.In)(samples, "candidate");
    if (level >= floor - SLACK)
        return met(`${name} is ${(0,wording/* amount */.vj)(level)}, which meets its floor of ${floor}`);
    const low = samples.filter(({ candidate }) => (0,paired/* mean */.i2)(candidate) < floor).map(({ of }) => (0,gate_trials/* idOf */.TH)(of));
    return missed(`${name} is ${(0,wording/* apart */.zZ)(level, floor, "score")}, under its floor of ${floor}`, `dimensions.${name}`, low);
}
function met(message) {
    return { verdict: "pass", code: "floor_met", message, next: "Nothing to do.", cases: [] };
}
function missed(message, key, cases) {
    const next = `Mend the cases that fall short, or lower gate.floors.${key}.`;
    return { verdict: "block", code: "floor", message, next, cases };
}
/** A floor with a mistyped name would otherwise never block. */
function unknown(kind, name, known) {
    const guess = (0,phrases/* nearest */.pA)(name, known);
    const next = guess ? `Did you mean ${(0,wording/* quoted */.TL)(guess)}?` : `Remove it from gate.floors.${kind}s.`;
    return (0,evidence/* errorReason */.jf)("unknown_floor", `there is a floor for ${(0,wording/* quoted */.TL)(name)}, and no such ${kind}`, next);
}

;// CONCATENATED MODULE: ./src/gate/series.ts

const MEASURES = [
    "turns",
    "tool_calls",
    "repeated_calls",
    "tool_errors",
    "tokens",
    "cost",
    "seconds",
];
/** Every metric of a run, the primary one first. `cases` all have traces. */
function seriesOf(cases, input) {
    const kept = cases.map((each) => decided(each, (trace) => !(0,gate_trials/* isRejected */.TK)(trace)));
    const deferred = ({ decision }) => decision === "defer";
    const defers = cases.some(({ baseline, trials }) => baseline.some(deferred) || trials.some(deferred));
    const name = input.canPass && !defers && !kept.some(({ unsure }) => unsure) ? "passed" : "not rejected";
    const all = [
        { kind: "primary", name, unit: "share", samples: kept, tested: true },
        ...(input.canPass && defers ? passed(cases) : []),
        handover(cases),
        ...dimensions(cases, input),
        ...slices("scenario", kept, ({ of }) => (0,gate_trials/* scenarioOf */.CF)(of.of)),
        ...slices("tool", kept, ({ of }) => toolsOf(of)),
        ...measures(cases),
    ];
    return all.filter(({ samples }) => samples.length > 0);
}
/** A share passed that was already nothing cannot fall, so it is no evidence and is not tested. */
function passed(cases) {
    const samples = cases.map((each) => decided(each, gate_trials/* isPassed */.Hh));
    const tested = cases.some(({ baseline }) => baseline.some(gate_trials/* isPassed */.Hh));
    return [{ kind: "passed", name: "passed", unit: "share", samples, tested }];
}
function handover(cases) {
    const samples = valued(cases, ({ handed_over }) => (handed_over === undefined ? undefined : +handed_over));
    return { kind: "handover", name: "handed over", unit: "share", samples, tested: true, lowerIsBetter: true };
}
function dimensions(cases, { lowerIsBetter = [], advisoryJudge }) {
    const names = new Set();
    for (const { trials } of cases)
        for (const trace of trials)
            for (const name in trace.dimensions)
                names.add(name);
    return [...names].map((name) => ({
        kind: "dimension",
        name,
        unit: "score",
        samples: valued(cases, (trace) => trace.dimensions[name]),
        tested: !advisoryJudge,
        lowerIsBetter: lowerIsBetter.includes(name),
    }));
}
function measures(cases) {
    const measured = cases.filter(({ trials }) => trials.some((trace) => trace.measures));
    return MEASURES.map((name) => {
        const samples = valued(measured, (trace) => trace.measures?.[name]);
        return { kind: "measure", name, unit: "amount", samples, tested: false, lowerIsBetter: true };
    });
}
/** A scenario that holds every case is the primary metric again, and testing it twice would waste alpha. */
function slices(kind, all, names) {
    return [...(0,gate_trials/* grouped */.zD)(all, names)]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, samples]) => {
        const tested = kind === "scenario" && samples.length < all.length;
        return { kind, name, unit: "share", samples, tested };
    });
}
/** The tools that a case expects or, failing those, the ones that either side called. */
function toolsOf({ of, baseline, trials }) {
    if (of.tools.length > 0)
        return new Set(of.tools);
    if (!trials.some(({ tools }) => tools))
        return [];
    const called = new Set();
    for (const trace of baseline.concat(trials))
        for (const tool of trace.tools ?? [])
            called.add(tool);
    return called;
}
function decided(of, good) {
    const value = (trace) => +good(trace);
    const sample = { of, baseline: of.baseline.map(value), candidate: of.trials.map(value) };
    if (!of.trials.some(gate_trials/* isError */.bJ))
        return sample;
    const errorsAs = (guess) => of.trials.map((trace) => ((0,gate_trials/* isError */.bJ)(trace) ? guess : value(trace)));
    return { ...sample, unsure: { best: errorsAs(1), worst: errorsAs(0) } };
}
function valued(cases, value) {
    const samples = [];
    for (const of of cases) {
        const candidate = valuesOf(of.trials, value);
        if (candidate.length > 0)
            samples.push({ of, baseline: valuesOf(of.baseline, value), candidate });
    }
    return samples;
}
/** The type is checked because a dimension may be named `constructor`, which every object answers to. */
function valuesOf(traces, value) {
    const values = traces.map(value);
    return values.every(isNumber) ? values : values.filter(isNumber);
}
const isNumber = (value) => typeof value === "number";

;// CONCATENATED MODULE: ./src/gate/limits.ts






/** The limits on path measures that this run breaks, or cannot check. */
function checkLimits(rows, { limits }) {
    if (rows.length === 0)
        return [];
    return MEASURES.flatMap((name) => {
        const { max, max_rise } = limits?.[name] ?? {};
        if (max === undefined && max_rise === undefined)
            return [];
        const row = rows.find(({ series }) => series.kind === "measure" && series.name === name);
        if (row)
            return [...overMax(row, max), ...overRise(row, max_rise)];
        const next = `Have the traces report it, or remove gate.limits.${name}.`;
        return [(0,evidence/* errorReason */.jf)("limit_unchecked", `there is a limit on ${name}, which no trace gives`, next)];
    });
}
function overMax({ series: { name, samples } }, max = Infinity) {
    const level = (0,stats_interval/* levelOf */.In)(samples, "candidate");
    if (level <= max + SLACK)
        return [];
    const message = `the mean of ${name} is ${(0,wording/* apart */.zZ)(level, max, "amount")} a trace, over its limit of ${max}`;
    return [
        over(message, `${name}.max`, samples.filter(({ candidate }) => (0,paired/* mean */.i2)(candidate) > max)),
    ];
}
/** A rise within noise never blocks, however large it looks. */
function overRise({ metric, pairs }, most) {
    const { comparison } = metric;
    if (most === undefined || !comparison?.interval || comparison.interval.low <= 0)
        return [];
    if (comparison.delta <= comparison.baseline * most + SLACK)
        return [];
    const message = `${(0,wording/* describeChange */.uQ)(metric, comparison)}, by more than its limit of ${(0,wording/* percent */.KN)(most)}`;
    return [
        over(message, `${metric.name}.max_rise`, pairs.filter((pair) => (0,paired/* differenceOf */.Pq)(pair) > 0)),
    ];
}
function over(message, key, samples) {
    const next = `Look for detours in the costliest traces, or raise gate.limits.${key}.`;
    return { verdict: "block", code: "limit", message, next, cases: samples.map(({ of }) => of.of.id) };
}

;// CONCATENATED MODULE: ./src/gate/mix.ts




/** A smaller shift than this in every scenario's share cannot move a rate by much. */
const LEAST_SHIFT = 0.005;
/** Says so where the two sides have different mixes of scenarios, with this run's rate at the baseline's. */
function mixNotes(run, input) {
    const compared = run.filter(gate_trials/* isCompared */.uQ);
    if (compared.length === 0 || (compared.length === run.length && input.removed.length === 0))
        return [];
    const pinnedCases = run.filter(({ of, baseline }) => baseline.length > 0 || of.changed).map(({ of }) => of);
    const pinned = [...pinnedCases, ...input.removed];
    const before = (0,gate_trials/* grouped */.zD)(pinned, ({ scenario }) => [scenario ?? ""]);
    const now = (0,gate_trials/* grouped */.zD)(run, ({ of }) => [of.scenario ?? ""]);
    const shift = (name) => Math.abs((now.get(name)?.length ?? 0) / run.length - (before.get(name)?.length ?? 0) / pinned.length);
    if (![...before.keys(), ...now.keys()].some((name) => shift(name) >= LEAST_SHIFT))
        return [];
    const good = input.canPass ? gate_trials/* isPassed */.Hh : gate_trials/* isKept */.t8;
    const shared = [...before].flatMap(([name, { length }]) => {
        const cases = now.get(name);
        return cases ? [{ weight: length, rate: (0,gate_trials/* rateOf */.MK)(cases, good) }] : [];
    });
    const reweighted = (0,paired/* sum */.cz)(shared.map(({ weight, rate }) => weight * rate)) / (0,paired/* sum */.cz)(shared.map(({ weight }) => weight));
    return [
        `The mix of scenarios differs from the baseline's. Reweighted to the baseline's mix, this run's rate of ${(0,wording/* percent */.KN)((0,gate_trials/* rateOf */.MK)(run, good))} is ${(0,wording/* percent */.KN)(reweighted)}. ` +
            `Deltas use only the ${(0,phrases/* count */.U9)(compared.length, "case")} on both sides, so the mix does not move them.`,
    ];
}

;// CONCATENATED MODULE: ./src/gate/notes.ts





/** What a reader should know beside the reasons. `run` is the cases that count and have traces. */
function notesOf(run, rows, input, look, verdict) {
    return [
        ...(look.stop ? [stopNote(run, input)] : [...extraRounds(run, input), ...mixNotes(run, input)]),
        ...leftOut(run, input),
        ...(verdict === "error" ? [] : [...tolerated(run), ...rows.flatMap((row) => onRow(row, input, verdict))]),
    ];
}
function stopNote(run, { cases }) {
    const share = (0,wording/* percent */.KN)(run.length / cases.length);
    return `Stopped early, after ${run.length} of ${(0,phrases/* count */.U9)(cases.length, "case")} (${share}). The primary metric's interval allows for that, and no other metric was tested.`;
}
function extraRounds(run, { looks }) {
    const notes = [];
    const confirmed = run.filter(({ confirming }) => confirming.length > 0);
    const runs = confirmed.reduce((total, { confirming }) => total + confirming.length, 0);
    if (runs > 0) {
        notes.push(`Ran ${(0,phrases/* count */.U9)(runs, "confirming trial")} on ${(0,phrases/* count */.U9)(confirmed.length, "case")}. Rates and intervals leave them out.`);
    }
    if (run.some(({ trials }) => trials.some(({ round }) => round === "further"))) {
        return [...notes, "The first batch was inconclusive, so a further one was run."];
    }
    const skipped = looks.confirming
        ? run.filter((each) => each.confirming.length === 0 && (0,gate_trials/* disagrees */.ap)(each))
        : [];
    if (skipped.length > 0 && (0,evidence/* errorCount */.YH)(run) === 0) {
        notes.push(`No confirming trials were run for ${(0,phrases/* count */.U9)(skipped.length, "case")} whose trials disagree: see the stage's max_extra_runs.`);
    }
    return notes;
}
function leftOut(run, { cases, removed, baseline, fromTables }) {
    const added = baseline === "compared" ? run.filter((each) => each.baseline.length === 0 && !each.of.changed) : [];
    const pin = fromTables ? "" : " Run `tiergate pin` to compare them.";
    const groups = [
        ["New, and not compared", added.map(gate_trials/* idOf */.TH), pin],
        [
            "Changed since the baseline, and not compared",
            cases.filter((each) => each.changed).map(({ id }) => id),
            pin,
        ],
        ["In the baseline, and no longer in the set", removed.map(({ id }) => id), ""],
        [
            "Quarantined, with no part in the verdict",
            cases.filter((each) => each.quarantine).map(({ id }) => id),
            "",
        ],
    ];
    return groups
        .filter(([, ids]) => ids.length > 0)
        .map(([title, ids, advice]) => `${title}: ${(0,wording/* named */.KT)(ids)}.${advice}`);
}
function tolerated(run) {
    const errors = (0,evidence/* errorCount */.YH)(run);
    if (errors === 0)
        return [];
    return [
        `${(0,phrases/* count */.U9)(errors, "trace")} could not be evaluated. Errors count against a pass, and never toward a block.`,
    ];
}
function onRow({ metric, series, significant }, input, verdict) {
    const { comparison } = metric;
    if (!comparison)
        return [];
    if (metric.kind === "passed" && !series.tested) {
        return ["No trace of the baseline passes at this stage, so the share passed is not tested."];
    }
    if (significant && comparison.reading !== "worse" && input.policy.min_drop > 0) {
        return [`Significant, and within min_drop: ${(0,wording/* describeChange */.uQ)(metric, comparison)}.`];
    }
    if (metric.kind !== "primary" || comparison.reading !== "better" || verdict !== "pass")
        return [];
    const how = input.fromTables ? "Make it the base" : "Run `tiergate pin` once it is merged";
    return [`This version is significantly better. ${how}, or a later change could give the gain back unseen.`];
}

;// CONCATENATED MODULE: ./src/gate/rates.ts

function countsOf(cases) {
    const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
    for (const { trials } of cases)
        for (const { decision } of trials)
            counts[decision]++;
    return counts;
}
/**
 * pass^k is the chance that k trials of a case, drawn from those it has, all pass. It runs up to the fewest
 * trials that a case has. An error stays in the denominator. `cases` all have traces.
 */
function ratesOf(cases, canPass) {
    const fewest = cases.reduce((least, { trials }) => Math.min(least, trials.length), cases[0]?.trials.length ?? 0);
    const sums = new Array(fewest).fill(0);
    for (const { trials } of cases) {
        const good = (0,gate_trials/* countOf */.pq)(trials, canPass ? gate_trials/* isPassed */.Hh : gate_trials/* isKept */.t8);
        let chance = 1;
        for (let drawn = 0; drawn < Math.min(fewest, good); drawn++) {
            chance *= (good - drawn) / (trials.length - drawn);
            sums[drawn] = sums[drawn] + chance;
        }
    }
    const pass_k = sums.map((sum) => sum / cases.length);
    return { rate_of: canPass ? "passed" : "not rejected", pass_rate: pass_k[0] ?? null, pass_k };
}

;// CONCATENATED MODULE: ./src/gate/risk.ts






const GROUPS = ["pass", "defer"];
/** How many of the traces let through without L3 are bad, by the best evidence that there is. */
function falsePassOf(cases, evidence, missed_drop) {
    const unverified = (group) => (0,paired/* sum */.cz)(cases.map(({ trials }) => (0,gate_trials/* countOf */.pq)(trials, ({ decision, truth }) => decision === group && !truth)));
    const through = { pass: unverified("pass"), defer: unverified("defer") };
    const own = [];
    for (const { of, trials } of cases)
        for (const trace of trials)
            keepVerified(own, of.id, trace);
    const needed = GROUPS.filter((group) => through[group] > 0);
    if (needed.length === 0 && own.some(({ byRules }) => !byRules))
        return { missed_drop, state: "verified" };
    const best = strongest([{ source: "audit", stale: [], traces: own }, ...evidence.map(sourceOf)], needed);
    if (!best)
        return { missed_drop, state: "unknown", let_through: through.pass + through.defer };
    const risk = {
        source: best.source,
        verified_traces: best.traces.filter(({ byRules }) => !byRules).length,
        passed: groupRisk(best.traces, "pass", through.pass),
        deferred: groupRisk(best.traces, "defer", through.defer),
    };
    if (best.stale.length > 0)
        return { missed_drop, state: "stale", changed: best.stale, ...risk };
    return { missed_drop, state: "measured", ...risk };
}
function keepVerified(into, caseId, { early, truth }) {
    if (!early || !truth || truth.probability <= 0)
        return;
    const byRules = early.tier === "L1" && early.decision === "reject";
    into.push({ caseId, early: early.decision, byRules, bad: !truth.good, weight: 1 / truth.probability });
}
function sourceOf({ source, stale, traces }) {
    const verified = [];
    for (const trace of traces)
        keepVerified(verified, trace.case_id, trace);
    return { source, stale, traces: verified };
}
/** The first fresh source that speaks of the early passes, if there are any; then a stale one; then any. */
function strongest(sources, needed) {
    for (const group of needed.length > 0 ? needed : GROUPS) {
        const able = sources.filter(({ traces }) => traces.some(({ early }) => early === group));
        if (able.length > 0)
            return able.find(({ stale }) => stale.length === 0) ?? able[0];
    }
    return undefined;
}
function groupRisk(traces, group, let_through) {
    const inGroup = ({ early }) => early === group;
    const members = traces.filter(inGroup);
    const bad = traces.filter((trace) => trace.bad);
    const amongThrough = rate(members, (trace) => trace.bad);
    // With none of the group verified, "0 of the bad were let through" would only say that nobody looked.
    const amongBad = amongThrough || let_through === 0 ? rate(bad, inGroup) : null;
    if (amongThrough && amongBad && members.some(({ weight }) => weight > 1)) {
        // A bad trace that a sample missed would weigh more than those seen, so the group's own bound carries over.
        const most = amongThrough.upper * weightOf(members);
        amongBad.upper = Math.max(amongBad.upper, most / (most + weightOf(bad.filter((trace) => !inGroup(trace)))));
    }
    return { let_through, bad_among_let_through: amongThrough, let_through_among_bad: amongBad };
}
const weightOf = (traces) => (0,paired/* sum */.cz)(traces.map(({ weight }) => weight));
/** The trials of a case may all stand or fall together, so the bound counts cases: Kish's effective number. */
function rate(traces, counted) {
    if (traces.length === 0)
        return null;
    const weights = new Map();
    for (const { caseId, weight } of traces)
        weights.set(caseId, (weights.get(caseId) ?? 0) + weight);
    const total = weightOf(traces);
    const effective = total ** 2 / (0,paired/* sum */.cz)([...weights.values()].map((weight) => weight ** 2));
    const estimate = weightOf(traces.filter(counted)) / total;
    return {
        estimate,
        upper: (0,binomial/* upperBound */.rn)(estimate * effective, effective),
        traces: traces.length,
        cases: weights.size,
    };
}
/** The limit is on early passes. Where there are some, a risk that is not known does not meet it. */
function checkRisk(risk, limit, cases) {
    const passesEarly = ({ decision, truth }) => decision === "pass" && !truth;
    if (limit === undefined || !cases.some(({ trials }) => trials.some(passesEarly)))
        return [];
    const found = risk.state === "measured" ? risk.passed.bad_among_let_through : null;
    if (!found) {
        const state = risk.state === "stale" ? `stale, since ${(0,phrases/* list */.p_)(risk.changed)} changed` : "unknown";
        const next = "Configure `verify`, then set the stage's `audit` or run `tiergate pin`.";
        return [(0,evidence/* errorReason */.jf)("false_pass_unknown", `the false-pass risk has a limit, and is ${state}`, next)];
    }
    if (found.upper <= limit)
        return [];
    const bound = `up to ${(0,wording/* apart */.zZ)(found.upper, limit, "share")} of early passes may be bad`;
    const message = `${bound} (about ${(0,wording/* percent */.KN)(found.estimate)}), over the limit of ${(0,wording/* percent */.KN)(limit)}`;
    const next = found.estimate > limit
        ? "Run `tiergate calibrate` for a stricter threshold, or add a check for the failures that get through."
        : "Verify more cases to narrow the bound: raise the stage's `audit`, or add cases and pin again.";
    return [{ verdict: "block", code: "false_pass_limit", message, next, cases: [] }];
}

;// CONCATENATED MODULE: ./src/gate/verdict.ts
const PRECEDENCE = ["block", "error", "inconclusive", "pass"];
/** The gravest ground gives the verdict. With no ground at all there is none to give, which is a bug. */
function ruling(found, stage) {
    const verdict = PRECEDENCE.find((each) => found.some((reason) => reason.verdict === each));
    if (!verdict)
        throw new Error("A verdict needs at least one ground.");
    const shown = verdict === "block" ? ["block", "error"] : [verdict];
    const grounds = shown.flatMap((each) => found.filter((reason) => reason.verdict === each));
    const result = { verdict, reasons: grounds.map(({ message }) => message), grounds };
    if (verdict === "error")
        return { ...result, exit_code: 2 };
    const fails = verdict === "block" || (verdict === "inconclusive" && stage.onInconclusive === "fail");
    if (!fails)
        return { ...result, exit_code: 0 };
    const coverable = grounds.every((reason) => reason.verdict !== "error" && reason.code !== "bar_moved");
    return stage.override && coverable
        ? { ...result, exit_code: 0, overridden_by: stage.override }
        : { ...result, exit_code: 1 };
}
/** A shard fails only where its evidence is missing, which no merge could mend. */
function shardRuling(found, { index, count }) {
    const partial = {
        verdict: "inconclusive",
        code: "shard",
        message: `shard ${index} of ${count} was evaluated, and has no verdict of its own`,
        next: "Run `tiergate merge` on the folders of all the shards.",
        cases: [],
    };
    return ruling([...found.filter(({ verdict }) => verdict === "error"), partial], { onInconclusive: "warn" });
}

;// CONCATENATED MODULE: ./src/gate/gate.ts















/** The verdict on a run, from its observations alone. */
function gate(input) {
    const all = input.cases.map((each) => (0,gate_trials/* trialsOf */.xY)(each, input));
    const stop = (0,early_stop/* earlyStopOf */.$)(input);
    const due = all.filter((each) => !each.of.quarantine && (!stop || (0,gate_trials/* wasRun */.ji)(each)));
    const run = due.filter(gate_trials/* wasRun */.ji);
    const rules = (0,case_rules/* caseRules */.wL)(input);
    const look = lookAt(run, rules, input, stop);
    const rows = compareSeries(seriesOf(run, input), look);
    const interval = rows[0]?.metric.comparison?.interval;
    const risk = falsePassOf(run, input.riskEvidence, interval ? Math.max(0, -interval.low) : null);
    const faults = (0,case_rules/* checkCases */.Iz)(rules, run);
    const gaps = (0,evidence/* missingTraces */.BU)(due, input);
    const floors = stop ? [] : checkFloors(due, rows, input, gaps.length === 0);
    const grounds = [
        ...significantDrops(rows, input, look),
        ...faults.reasons,
        ...input.reasons,
        ...gaps,
        ...(0,evidence/* missingBaseline */.E$)(due, input, stop ? Boolean(input.policy.floors) : floors.length > 0),
        ...(rows[0]?.metric.comparison ? [noDrop(rows[0], input)] : []),
        ...floors,
        ...(stop ? [] : checkLimits(rows, input.policy)),
        ...checkRisk(risk, input.policy.max_false_pass, run),
        ...openDrops(rows, input, look),
    ];
    const decided = input.shard
        ? shardRuling([...input.reasons, ...gaps], input.shard)
        : ruling(grounds, input);
    return {
        ...decided,
        counts: countsOf(all),
        ...ratesOf(run, input.canPass),
        metrics: rows.map((row) => (gaps.length > 0 ? withheld(row) : row.metric)),
        false_pass: risk,
        changes: changesOf(all, input),
        cases_used: run.length,
        cases_total: input.cases.length,
        stopped_early: stop !== undefined,
        notes: [...faults.notes, ...notesOf(run, rows, input, look, decided.verdict)],
    };
}
function lookAt(run, rules, input, stop) {
    const further = run.some(({ trials }) => trials.some(({ round }) => round === "further"));
    return {
        levels: (0,alpha/* levelsOf */.p)(input.policy.alpha, input.looks, further),
        minDrop: input.policy.min_drop,
        confirmed: new Set(further ? [] : fairlyConfirmed(run, rules)),
        stop,
    };
}
/**
 * The cases whose confirming trials were run whichever side did worse. Where a budget ran out, suspect cases
 * went first because the candidate failed them, and their trials would bias the test.
 */
function fairlyConfirmed(run, rules) {
    const due = run.filter(gate_trials/* disagrees */.ap);
    const confirmed = due.filter(({ confirming }) => confirming.length > 0);
    if (confirmed.length === due.length)
        return confirmed;
    return confirmed.filter((each) => !each.of.must_pass && !(0,case_rules/* isSuspect */.W3)(rules, each));
}
/** Where evidence is missing, a metric that did not block must not read as fine. */
function withheld({ metric }) {
    if (!metric.comparison || metric.comparison.reading === "worse")
        return metric;
    return { ...metric, comparison: { ...metric.comparison, reading: "not tested" } };
}


/***/ }),

/***/ 45481:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  V: () => (/* binding */ seededOrder)
});

// EXTERNAL MODULE: ./node_modules/pure-rand/lib/esm/distribution/uniformFloat64.js
var uniformFloat64 = __webpack_require__(18460);
// EXTERNAL MODULE: ./node_modules/pure-rand/lib/esm/generator/xoroshiro128plus.js
var xoroshiro128plus = __webpack_require__(19821);
;// CONCATENATED MODULE: ./src/stats/random.ts


/** The same seed always gives the same draws. */
function seeded(seed) {
    const generator = (0,xoroshiro128plus/* xoroshiro128plus */.b)(seed);
    // Without a jump, neighbouring seeds begin with nearly the same draws.
    generator.jump();
    return () => (0,uniformFloat64/* uniformFloat64 */.d)(generator);
}
/** A whole number from 0 to `n` - 1. */
function below(n, random) {
    return Math.floor(random() * n);
}
function shuffled(items, random) {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
        const other = below(last + 1, random);
        [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
}

// EXTERNAL MODULE: ./src/gate/trials.ts
var trials = __webpack_require__(35770);
;// CONCATENATED MODULE: ./src/gate/order.ts


/**
 * The cases at random, with each scenario spread evenly from start to end. It depends on the seed, the ids and
 * the scenarios alone: not on any result, nor on the order of the files.
 */
function seededOrder(cases, seed) {
    const random = seeded(seed);
    const byId = cases.toSorted((a, b) => (a.id < b.id ? -1 : 1));
    return [...(0,trials/* grouped */.zD)(byId, ({ scenario }) => [scenario ?? ""]).values()]
        .flatMap((scenario) => shuffled(scenario, random).map((each, rank) => ({ each, at: (rank + random()) / scenario.length })))
        .sort((a, b) => a.at - b.at)
        .map(({ each }) => each);
}


/***/ }),

/***/ 16161:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   S: () => (/* binding */ sizesFor),
/* harmony export */   w: () => (/* binding */ describeSizes)
/* harmony export */ });
/* harmony import */ var _stats_power_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(32450);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(16925);


const MOST_TRIALS = 100;
/** Past this, pinning more trials too is the cheaper way. */
const MOST_TRIALS_ALONE = 10;
const MOST_CASES = 1_000_000;
/** What it takes, beyond `design`, to bring the lower bound within `room` of the true change. */
function sizesFor(design, room, level, chance = _stats_power_js__WEBPACK_IMPORTED_MODULE_0__/* .POWER */ .wY) {
    const enough = (change) => (0,_stats_power_js__WEBPACK_IMPORTED_MODULE_0__/* .chanceWithin */ .S1)({ ...design, ...change }, room, level) >= chance;
    const both = (n) => ({
        trials: Math.max(n, design.trials),
        pinned: Math.max(n, design.pinned),
    });
    const alone = (0,_stats_power_js__WEBPACK_IMPORTED_MODULE_0__/* .leastEnough */ .c8)(design.trials + 1, MOST_TRIALS_ALONE, (trials) => enough({ trials }));
    const together = (0,_stats_power_js__WEBPACK_IMPORTED_MODULE_0__/* .leastEnough */ .c8)(Math.min(design.trials, design.pinned) + 1, MOST_TRIALS, (n) => enough(both(n)));
    const more = alone ? { trials: alone, pinned: design.pinned } : together ? both(together) : undefined;
    return { more, cases: (0,_stats_power_js__WEBPACK_IMPORTED_MODULE_0__/* .leastEnough */ .c8)(design.cases + 1, MOST_CASES, (cases) => enough({ cases })) };
}
/** "3 trials of each case, or about 90 cases". Empty if nothing is enough. */
function describeSizes({ more, cases }, design, canPin) {
    const ways = [];
    if (more) {
        const added = more.pinned - design.pinned;
        const how = canPin ? ` (\`tiergate pin --add-trials ${added}\`)` : "";
        ways.push(`${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .count */ .U9)(more.trials, "trial")} of each case${added > 0 ? ` with ${more.pinned} in the baseline${how}` : ""}`);
    }
    if (cases)
        ways.push(`about ${(0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .count */ .U9)(cases, "case")} in place of ${design.cases}`);
    return ways.join(", or ");
}


/***/ }),

/***/ 35770:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   CF: () => (/* binding */ scenarioOf),
/* harmony export */   Hh: () => (/* binding */ isPassed),
/* harmony export */   MK: () => (/* binding */ rateOf),
/* harmony export */   TH: () => (/* binding */ idOf),
/* harmony export */   TK: () => (/* binding */ isRejected),
/* harmony export */   ap: () => (/* binding */ disagrees),
/* harmony export */   bJ: () => (/* binding */ isError),
/* harmony export */   ji: () => (/* binding */ wasRun),
/* harmony export */   pq: () => (/* binding */ countOf),
/* harmony export */   t8: () => (/* binding */ isKept),
/* harmony export */   tC: () => (/* binding */ shareOf),
/* harmony export */   uQ: () => (/* binding */ isCompared),
/* harmony export */   xY: () => (/* binding */ trialsOf),
/* harmony export */   zD: () => (/* binding */ grouped)
/* harmony export */ });
/* harmony import */ var _stats_paired_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(5570);

const isRejected = ({ decision }) => decision === "reject";
const isError = ({ decision }) => decision === "error";
const isPassed = ({ decision }) => decision === "pass";
/** Evaluated, and not rejected. */
const isKept = ({ decision }) => decision === "pass" || decision === "defer";
const isEvaluated = (trace) => !isError(trace);
const isConfirming = ({ round }) => round === "confirming";
const isRegular = (trace) => !isConfirming(trace);
/** Most lists need no filtering, and a large set is spared the copies. */
function only(traces, wanted) {
    return traces.every(wanted) ? traces : traces.filter(wanted);
}
function trialsOf(of, { baseline }) {
    return {
        of,
        baseline: baseline === "compared" ? only(of.baseline, isEvaluated) : [],
        trials: only(of.candidate, isRegular),
        confirming: of.candidate.filter(isConfirming),
    };
}
const wasRun = ({ trials }) => trials.length > 0;
const isCompared = (each) => each.baseline.length > 0 && wasRun(each);
const idOf = ({ of }) => of.id;
function countOf(traces, wanted) {
    let found = 0;
    for (const trace of traces)
        if (wanted(trace))
            found++;
    return found;
}
function shareOf(traces, wanted) {
    return countOf(traces, wanted) / traces.length;
}
/** Averaged over cases, so that a case with more trials weighs no more. */
function rateOf(cases, wanted) {
    return (0,_stats_paired_js__WEBPACK_IMPORTED_MODULE_0__/* .meanOf */ .hm)(cases, ({ trials }) => shareOf(trials, wanted));
}
/** Whether a case earns confirming trials for the test. It must not depend on which side did worse. */
function disagrees({ baseline, trials }) {
    const rejected = countOf(baseline, isRejected) + countOf(trials, isRejected);
    return baseline.length > 1 && rejected > 0 && rejected < baseline.length + trials.length;
}
/** The items under each of their names, in the order in which the names first appear. */
function grouped(items, names) {
    const groups = new Map();
    for (const item of items) {
        for (const name of names(item)) {
            const group = groups.get(name);
            if (group)
                group.push(item);
            else
                groups.set(name, [item]);
        }
    }
    return groups;
}
function scenarioOf({ scenario }) {
    return scenario === undefined ? [] : [scenario];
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

/***/ 46966:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $_: () => (/* binding */ shareLowerBound),
/* harmony export */   In: () => (/* binding */ levelOf),
/* harmony export */   Ws: () => (/* binding */ shareUpperBound),
/* harmony export */   jA: () => (/* binding */ estimate),
/* harmony export */   sf: () => (/* binding */ scoreHalfWidth)
/* harmony export */ });
/* harmony import */ var jstat__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(32453);
/* harmony import */ var jstat__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(jstat__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _normal_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(72160);
/* harmony import */ var _paired_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(5570);



/**
 * A case with repeated trials on both sides gives its own variance. Any other gives its distance from the
 * mean change, which also holds the real differences between cases, and so errs on the wide side.
 */
function estimate(pairs) {
    const cases = pairs.length;
    const delta = (0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .meanOf */ .hm)(pairs, _paired_js__WEBPACK_IMPORTED_MODULE_2__/* .differenceOf */ .Pq);
    let [spread, parts, freedom] = [0, 0, 0];
    for (const pair of pairs) {
        const { baseline, candidate } = pair;
        const fewer = Math.min(baseline.length, candidate.length);
        if (fewer > 1)
            spread += (0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .variance */ .GV)(baseline) / baseline.length + (0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .variance */ .GV)(candidate) / candidate.length;
        else if (cases > 1)
            spread += (((0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .differenceOf */ .Pq)(pair) - delta) ** 2 * cases) / (cases - 1);
        parts += 1 / fewer;
        freedom += fewer > 1 ? fewer - 1 : (cases - 1) / cases;
    }
    return { delta, variance: spread / cases ** 2, trials: cases ** 2 / parts, freedom };
}
/**
 * A one-sided lower bound on a change in a share, wrong with chance `level`. The variance is read as counts of
 * lost and won trials. Each count gets its score limit, and the two are combined in quadrature. A plain
 * multiple of the standard error would rule out a drop of 10 points after 15 clean trials, where 29 are needed.
 */
function shareLowerBound(change, level) {
    const { delta, trials } = change;
    const z = (0,_normal_js__WEBPACK_IMPORTED_MODULE_1__/* .zAbove */ .uR)(level);
    const changed = change.variance * trials ** 2;
    const lost = (changed + Math.max(-changed, Math.min(changed, -delta * trials))) / 2;
    const reach = (count) => z * Math.sqrt(count + (z * z) / 4);
    const width = Math.hypot(reach(lost) + (z * z) / 2, reach(changed - lost) - (z * z) / 2) / trials;
    const unseen = 1 - level ** (1 / trials);
    return Math.max(-1, delta - Math.max(width, unseen));
}
function shareUpperBound(change, level) {
    return -shareLowerBound({ ...change, delta: -change.delta }, level);
}
/**
 * Half the width of a t interval for a score of any scale, with half a loss and half a win added, each the
 * size of the largest change seen. Undefined where the values give no scale, or there is only one pair.
 */
function scoreHalfWidth(pairs, change, level) {
    const { least, most, whole } = (0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .extentOf */ .OY)(pairs);
    const largest = pairs.reduce((size, pair) => Math.max(size, Math.abs((0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .differenceOf */ .Pq)(pair))), whole ? 1 : 0);
    const step = largest || (most - least) / 4;
    if (step === 0 || change.freedom < 0.5)
        return undefined;
    const t = change.freedom > 1000 ? (0,_normal_js__WEBPACK_IMPORTED_MODULE_1__/* .zAbove */ .uR)(level) : -jstat__WEBPACK_IMPORTED_MODULE_0___default().studentt.inv(level, change.freedom);
    return t * Math.sqrt(change.variance + (step / change.trials) ** 2);
}
/** The mean over cases of each side's mean. */
function levelOf(pairs, side) {
    return (0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .meanOf */ .hm)(pairs, (pair) => (0,_paired_js__WEBPACK_IMPORTED_MODULE_2__/* .mean */ .i2)(pair[side]));
}


/***/ }),

/***/ 72160:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   DO: () => (/* binding */ normalBelow),
/* harmony export */   uR: () => (/* binding */ zAbove),
/* harmony export */   xF: () => (/* binding */ skewedBelow)
/* harmony export */ });
/* harmony import */ var jstat__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(32453);
/* harmony import */ var jstat__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(jstat__WEBPACK_IMPORTED_MODULE_0__);

function normalBelow(z) {
    return jstat__WEBPACK_IMPORTED_MODULE_0___default().erfc(-z / Math.SQRT2) / 2;
}
/** The z that a standard normal exceeds with the given chance. */
function zAbove(chance) {
    return -jstat__WEBPACK_IMPORTED_MODULE_0___default().normal.inv(chance, 0, 1);
}
/** The chance of at most `z` for a standardised sum with the given skewness: Edgeworth's first two terms. */
function skewedBelow(z, skewness) {
    const density = Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI);
    const normal = normalBelow(z);
    // Far out in a short tail the series goes below zero.
    return Math.min(1, Math.max(normal / 4, normal - (density * skewness * (z * z - 1)) / 6));
}


/***/ }),

/***/ 5570:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   GV: () => (/* binding */ variance),
/* harmony export */   OY: () => (/* binding */ extentOf),
/* harmony export */   Pq: () => (/* binding */ differenceOf),
/* harmony export */   cz: () => (/* binding */ sum),
/* harmony export */   hm: () => (/* binding */ meanOf),
/* harmony export */   i2: () => (/* binding */ mean)
/* harmony export */ });
function sum(values) {
    let total = 0;
    for (const value of values)
        total += value;
    return total;
}
function mean(values) {
    return sum(values) / values.length;
}
function meanOf(items, value) {
    let total = 0;
    for (const item of items)
        total += value(item);
    return total / items.length;
}
/** The unbiased variance of two or more values. */
function variance(values) {
    const centre = mean(values);
    let squares = 0;
    for (const value of values)
        squares += (value - centre) ** 2;
    return squares / (values.length - 1);
}
function differenceOf({ baseline, candidate }) {
    return mean(candidate) - mean(baseline);
}
/** The least and the greatest value on either side, and whether all are whole numbers. */
function extentOf(pairs) {
    const extent = { least: Infinity, most: -Infinity, whole: true };
    const take = (value) => {
        extent.least = Math.min(extent.least, value);
        extent.most = Math.max(extent.most, value);
        extent.whole &&= Number.isInteger(value);
    };
    for (const { baseline, candidate } of pairs) {
        baseline.forEach(take);
        candidate.forEach(take);
    }
    return extent;
}


/***/ }),

/***/ 32450:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   S1: () => (/* binding */ chanceWithin),
/* harmony export */   c8: () => (/* binding */ leastEnough),
/* harmony export */   wY: () => (/* binding */ POWER),
/* harmony export */   z0: () => (/* binding */ detectableDrop)
/* harmony export */ });
/* harmony import */ var _binomial_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(63814);
/* harmony import */ var _interval_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(46966);
/* harmony import */ var _normal_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(72160);



/** The chance with which a planned size is meant to succeed. */
const POWER = 0.8;
function varianceOf({ cases, pinned, trials, noise }) {
    return (noise * (1 / pinned + 1 / trials)) / cases;
}
/** The chance that the lower bound comes within `room` of the true change. */
function chanceWithin(design, room, level) {
    const variance = varianceOf(design);
    const trials = design.cases * Math.min(design.pinned, design.trials);
    const slack = room + (0,_interval_js__WEBPACK_IMPORTED_MODULE_1__/* .shareLowerBound */ .$_)({ delta: 0, variance, trials }, level);
    if (variance === 0)
        return slack > 0 ? 1 : 0;
    return (0,_normal_js__WEBPACK_IMPORTED_MODULE_2__/* .normalBelow */ .DO)(slack / Math.sqrt(variance));
}
/** About the least drop that the exact test finds with chance `POWER`. */
function detectableDrop(design, level) {
    const { cases, pinned, trials } = design;
    const brokenCases = Math.ceil(-Math.log(level) / (0,_binomial_js__WEBPACK_IMPORTED_MODULE_0__/* .logChoose */ .Oo)(pinned + trials, trials));
    const overNoise = ((0,_normal_js__WEBPACK_IMPORTED_MODULE_2__/* .zAbove */ .uR)(level) + (0,_normal_js__WEBPACK_IMPORTED_MODULE_2__/* .zAbove */ .uR)(1 - POWER)) * Math.sqrt(varianceOf(design));
    return Math.hypot(brokenCases / cases, overNoise);
}
/** The least whole number in the range that is `enough`, given that all above it are too. */
function leastEnough(from, to, enough) {
    if (from > to || !enough(to))
        return undefined;
    let [low, high] = [from, to];
    while (low < high) {
        const middle = Math.floor((low + high) / 2);
        if (enough(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}


/***/ })

};
