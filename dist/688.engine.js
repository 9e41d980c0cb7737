export const id = 688;
export const ids = [688];
export const modules = {

/***/ 81439:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Y: () => (/* binding */ JudgeFault)
/* harmony export */ });
/** Thrown anywhere below a judge, which turns it into a failed finding. */
class JudgeFault extends Error {
    cause;
    constructor(cause, detail) {
        super(detail);
        this.cause = cause;
    }
    toFinding() {
        return { status: "failed", cause: this.cause, detail: this.message };
    }
}


/***/ }),

/***/ 3688:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  openJudges: () => (/* binding */ openJudges)
});

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/host.ts
var src_host = __webpack_require__(82237);
// EXTERNAL MODULE: ./src/rubric/load.ts + 1 modules
var load = __webpack_require__(8352);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(73024);
// EXTERNAL MODULE: external "node:fs/promises"
var promises_ = __webpack_require__(51455);
// EXTERNAL MODULE: ./node_modules/p-map/index.js
var p_map = __webpack_require__(606);
// EXTERNAL MODULE: ./src/io/write.ts
var write = __webpack_require__(75419);
;// CONCATENATED MODULE: ./src/tiers/judge/cache.ts






const VERSION = 1;
/** An entry, or the draft that a killed run left. Nothing else in the folder is ours to delete. */
const OURS = /^[\da-f]{64}\.json(\.[\da-f-]+\.tmp)?$/;
/**
 * Replies by the hash of their request, one file each. A file is written whole and renamed into place, so
 * processes can share the folder. An entry that cannot be read, or is of another version, is a miss.
 */
class ReplyCache {
    folder;
    mode;
    maxBytes;
    written = new Set();
    trouble;
    /** With `mode: "write"`, only what this run wrote is read. */
    constructor(folder, mode, maxBytes) {
        this.folder = folder;
        this.mode = mode;
        this.maxBytes = maxBytes;
    }
    /** Synchronous, since for files this small the thread pool costs more than the read. */
    read(key) {
        if (this.mode === "write" && !this.written.has(key))
            return undefined;
        try {
            const entry = JSON.parse((0,external_node_fs_.readFileSync)(this.fileOf(key), "utf8"));
            return entry.version === VERSION ? entry.reply : undefined;
        }
        catch {
            return undefined;
        }
    }
    /** Keeps an entry from being the next to go. */
    touch(key) {
        const now = new Date();
        try {
            (0,external_node_fs_.utimesSync)(this.fileOf(key), now, now);
        }
        catch {
            // A read-only cache still serves.
        }
    }
    /** A cache that cannot be written costs money but changes no verdict, so that is a note and no error. */
    async write(key, reply) {
        try {
            await (0,write/* writeWhole */.f8)(this.fileOf(key), JSON.stringify({ version: VERSION, reply }));
            this.written.add(key);
        }
        catch (error) {
            if (!(error instanceof errors/* InputError */.dz))
                throw error;
            this.trouble = `The judge's replies were not cached. ${error.problem} ${error.mend}`;
        }
    }
    notes() {
        return this.trouble ? [this.trouble] : [];
    }
    /** Drops the entries that were used longest ago, until the rest fit. */
    async trim() {
        if (this.written.size === 0)
            return;
        const names = (await (0,promises_.readdir)(this.folder).catch(() => [])).filter((name) => OURS.test(name));
        const entries = await (0,p_map/* default */.Ay)(names, (name) => describe((0,external_node_path_.join)(this.folder, name)), { concurrency: 16 });
        let bytes = 0;
        for (const { file, size } of entries.sort((a, b) => b.used - a.used)) {
            bytes += size;
            if (bytes > this.maxBytes)
                await (0,promises_.rm)(file).catch(() => { });
        }
    }
    fileOf(key) {
        return (0,external_node_path_.join)(this.folder, `${key}.json`);
    }
}
/** Another process may have dropped the file meanwhile. */
async function describe(file) {
    const found = await (0,promises_.stat)(file).catch(() => undefined);
    return { file, size: found?.size ?? 0, used: found?.mtimeMs ?? 0 };
}

// EXTERNAL MODULE: ./src/tiers/judge/identity.ts
var identity = __webpack_require__(74271);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(77598);
// EXTERNAL MODULE: ./src/text/mask.ts
var mask = __webpack_require__(72019);
;// CONCATENATED MODULE: ./src/tiers/judge/prompt/prompt.ts
const BYTES_A_TOKEN = 4;
const REPLY_TOKENS = { once: 40, aDimension: 80 };
/** A rough count for caps and estimates. It leaves out a model's hidden reasoning. */
function expectedTokens({ system, user, dimensions }) {
    return {
        input: Math.ceil((Buffer.byteLength(system) + Buffer.byteLength(user)) / BYTES_A_TOKEN),
        output: REPLY_TOKENS.once + REPLY_TOKENS.aDimension * dimensions.length,
    };
}
/** Whether the server says it read just one context's worth of a clearly longer prompt, as Ollama may. */
function wasCutByServer({ system, user }, read) {
    const context = 2 ** Math.round(Math.log2(read));
    const filled = context >= 2048 && Math.abs(read - context) <= 4;
    return filled && system.length + user.length > 5 * read;
}

// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
;// CONCATENATED MODULE: ./src/tiers/judge/reply.ts

const scoredSchema = schemas/* object */.Ikc({ evidence: schemas/* string */.YjP(), reason: schemas/* string */.YjP(), score: schemas/* int */.Whr().min(1).max(5) });
const replySchema = schemas/* object */.Ikc({
    request: schemas/* string */.YjP(),
    dimensions: schemas/* record */.g1P(schemas/* string */.YjP(), schemas/* unknown */.L5J()),
    confidence: schemas/* number */.aig().min(0).max(1),
});
/** Reads a model's text. Nothing is repaired or guessed: it must hold exactly one whole answer. */
function readReply(text, dimensions) {
    const objects = objectsIn(text);
    if (!objects)
        return { problem: "its JSON object or its reasoning is not closed" };
    const [answer, another] = objects.filter(({ source }) => /"(dimensions|score)"/.test(source));
    if (!answer)
        return { problem: "it holds no JSON object with scores" };
    if (another)
        return { problem: "it holds more than one JSON object with scores" };
    let keys = 0;
    let value;
    try {
        value = JSON.parse(answer.source, function (_key, inner) {
            keys += Number(!Array.isArray(this));
            return inner;
        });
    }
    catch {
        return { problem: "it is not valid JSON" };
    }
    // JSON.parse keeps the last of two values for a key. The reviver is also called once for the whole.
    return keys - 1 < answer.keys ? { problem: "it gives a key twice" } : checkReply(value, dimensions);
}
function checkReply(value, names) {
    const whole = replySchema.safeParse(value);
    if (!whole.success)
        return problemAt(whole.error.issues[0]?.path ?? []);
    const dimensions = {};
    for (const name of names) {
        const scored = scoredSchema.safeParse(whole.data.dimensions[name]);
        if (!scored.success)
            return problemAt(["dimensions", name, ...(scored.error.issues[0]?.path ?? [])]);
        dimensions[name] = scored.data;
    }
    return { reply: { ...whole.data, dimensions } };
}
const EXPECTED = new Map([
    ["score", "a whole number from 1 to 5"],
    ["confidence", "a number from 0 to 1"],
    ["request", "text"],
    ["evidence", "text"],
    ["reason", "text"],
]);
function problemAt(path) {
    const expected = EXPECTED.get(String(path.at(-1))) ?? "an object";
    return { problem: `${path.join(".") || "the reply"} is missing or is not ${expected}` };
}
/** The outermost `{…}` of a text outside its reasoning, or undefined if one of them is left open. */
function objectsIn(text) {
    let found = [];
    const next = /\{|<(\/?)(think|thinking|reasoning)>/gi;
    for (let match = next.exec(text); match; match = next.exec(text)) {
        const [, closing, tag] = match;
        if (tag === undefined) {
            const object = objectAt(text, match.index);
            if (!object)
                return undefined;
            found.push(object);
            next.lastIndex = match.index + object.source.length;
        }
        else if (closing) {
            // Some chat templates open the reasoning themselves, so only its end is in the reply.
            found = [];
        }
        else {
            const end = text.indexOf(`</${tag}>`, match.index);
            if (end === -1)
                return undefined;
            next.lastIndex = end + 1;
        }
    }
    return found;
}
function objectAt(text, start) {
    let depth = 0;
    let keys = 0;
    for (let at = start; at < text.length; at++) {
        const character = text[at];
        if (character === '"')
            at = endOfString(text, at);
        else if (character === ":")
            keys += 1;
        else if (character === "{")
            depth += 1;
        else if (character === "}" && --depth === 0)
            return { source: text.slice(start, at + 1), keys };
    }
    return undefined;
}
function endOfString(text, start) {
    let at = start + 1;
    while (at < text.length && text[at] !== '"')
        at += text[at] === "\\" ? 2 : 1;
    return at;
}

;// CONCATENATED MODULE: ./src/tiers/judge/ask.ts





function keyOf({ scope, prompt }) {
    return (0,external_node_crypto_.createHash)("sha256").update(scope).update(prompt.user).digest("hex");
}
/** Gets checked answers: from the cache, from the same request in flight, or from the model. */
class Asker {
    cache;
    meter;
    mask;
    inFlight = new Map();
    constructor(cache, meter, mask) {
        this.cache = cache;
        this.meter = meter;
        this.mask = mask;
    }
    async ask(question) {
        const answer = this.cache ? await this.askOnce(question, this.cache) : await this.askModel(question);
        // A reply can cost more than was expected. It is kept, but a run that went past its cap does not pass.
        this.meter.requireRoom();
        return answer;
    }
    /** A stored reply is checked like a new one, so a damaged or edited entry is a miss. */
    stored(question, key) {
        const entry = this.cache?.read(key);
        if (entry === undefined)
            return undefined;
        const reading = checkReply(entry, namesOf(question));
        const answer = "reply" in reading ? this.checked(reading.reply, question) : undefined;
        return answer?.unproven.length === 0 ? answer : undefined;
    }
    async askOnce(question, cache) {
        const key = keyOf(question);
        const known = this.inFlight.get(key) ?? this.stored(question, key);
        if (known) {
            const answer = await known;
            cache.touch(key);
            this.meter.count("cached");
            return answer;
        }
        const asking = this.askModel(question).then(async (answer) => {
            const { unproven, ...reply } = answer;
            if (unproven.length === 0)
                await cache.write(key, reply);
            return answer;
        });
        this.inFlight.set(key, asking);
        return asking.finally(() => this.inFlight.delete(key));
    }
    /** A reply that is invalid, or has a quote that proves nothing, gets one more try. */
    async askModel(question) {
        const first = await this.hear(question);
        if ("unproven" in first && first.unproven.length === 0)
            return first;
        const complaint = "problem" in first
            ? first.problem
            : `the evidence for ${(0,phrases/* list */.p_)(first.unproven, 20)} was too short, or not copied exactly from the trace`;
        const second = await this.hear(question, complaint);
        if ("unproven" in second)
            return second;
        if ("unproven" in first)
            return first;
        throw question.model.fault("judge_invalid_reply", second.problem);
    }
    async hear(question, complaint) {
        const { model } = question;
        const correction = complaint
            ? `\n\nAn earlier reply could not be used: ${complaint}. Avoid that fault.`
            : "";
        const prompt = { ...question.prompt, user: question.prompt.user + correction };
        const { text, finish, refusal, tokens } = await model.complete(prompt, complaint !== undefined);
        if (finish === "length")
            throw model.fault("judge_token_limit", 'finish_reason is "length"');
        if (finish === "content_filter")
            throw model.fault("judge_refused", 'finish_reason is "content_filter"');
        if (tokens && wasCutByServer(prompt, tokens.input)) {
            throw model.fault("judge_trace_too_long", `the server read only ${tokens.input} tokens of the prompt`);
        }
        if (refusal && complaint)
            throw model.fault("judge_refused", refusal);
        const reading = refusal ? { problem: "it was a refusal" } : readReply(text, namesOf(question));
        return "reply" in reading ? this.checked(reading.reply, question) : reading;
    }
    checked(reply, { quotes }) {
        const scored = Object.entries(reply.dimensions).map(([name, each]) => [name, (0,mask/* maskDeep */.fI)(each, this.mask)]);
        return {
            request: this.mask(reply.request),
            dimensions: Object.fromEntries(scored),
            confidence: reply.confidence,
            unproven: scored.filter(([, { evidence }]) => !quotes.proves(evidence)).map(([name]) => name),
        };
    }
}
function namesOf({ prompt }) {
    return prompt.dimensions.map(({ name }) => name);
}

// EXTERNAL MODULE: ./src/text/fingerprint.ts
var fingerprint = __webpack_require__(10739);
// EXTERNAL MODULE: ./src/tiers/judge/prompt/instructions.ts
var prompt_instructions = __webpack_require__(47475);
;// CONCATENATED MODULE: ./src/tiers/judge/ballots.ts


function ballotsOf(model, settings, rubric) {
    const { endpoint, config } = model;
    const shared = {
        prompt: prompt_instructions/* PROMPT_VERSION */.y,
        tier: settings.tier,
        rubric: [rubric.version, rubric.hash],
        // Gateways route by header, so the plain ones are part of the endpoint.
        endpoint: [endpoint.url, endpoint.query, config.headers],
        model: [config.model, config.body],
    };
    return Array.from({ length: settings.votes }, (_, vote) => {
        // At temperature 0 the same prompt gets the same reply, so each vote starts on another dimension.
        const first = vote % rubric.dimensions.length;
        const ordered = [...rubric.dimensions.slice(first), ...rubric.dimensions.slice(0, first)];
        const groups = settings.per_dimension ? ordered.map((dimension) => [dimension]) : [ordered];
        return groups.map((dimensions) => {
            const instructions = (0,prompt_instructions/* instructionsFor */.t)(dimensions, settings.background);
            return { model, vote, instructions, scope: (0,fingerprint/* fingerprint */.R)([shared, vote, instructions.system]) };
        });
    }).flat();
}

// EXTERNAL MODULE: ./src/tiers/judge/failure.ts
var failure = __webpack_require__(81439);
// EXTERNAL MODULE: ./src/rubric/rubric.ts
var rubric = __webpack_require__(68540);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
;// CONCATENATED MODULE: ./src/tiers/judge/tally.ts
/** Of an even number, the lower one: a tie never rounds toward a pass. */
function middle(items, value) {
    return items.toSorted((a, b) => value(a) - value(b))[Math.floor((items.length - 1) / 2)];
}
/** One model's votes. More than half must be on one side of the floor, each with a quote that was found. */
function tallyVotes(answers, { name, floor }) {
    const votes = answers.flatMap(({ dimensions, unproven }) => {
        const scored = Object.hasOwn(dimensions, name) ? dimensions[name] : undefined;
        return scored ? [{ ...scored, proven: !unproven.includes(name) }] : [];
    });
    const median = middle(votes, ({ score }) => score);
    const side = votes.filter(({ score }) => score >= floor === median.score >= floor);
    const proven = side.filter((vote) => vote.proven);
    const distance = ({ score }) => Math.abs(score - median.score);
    const [speaker = median] = proven.toSorted((a, b) => distance(a) - distance(b));
    const isMajority = (some) => some.length * 2 > votes.length;
    const split = !isMajority(side);
    return {
        rating: median.score,
        quote: speaker.evidence,
        reason: speaker.reason,
        proven: split ? speaker.proven : isMajority(proven),
        split,
        apart: false,
        ratings: votes.map(({ score }) => score),
    };
}
/** A panel has no majority rule: every model must be on the same side, with its own evidence. */
function tallyPanel(members, { floor }) {
    const ratings = members.map(({ rating }) => rating);
    const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
    return {
        ...middle(members, ({ rating }) => rating),
        proven: members.every(({ proven }) => proven),
        split: members.some(({ split }) => split) || (lowest < floor && highest >= floor),
        apart: highest - lowest >= 2,
        ratings: members.flatMap((member) => member.ratings),
    };
}

;// CONCATENATED MODULE: ./src/tiers/judge/finding.ts



/** A judge that is less confident than this settles nothing. */
const SURE = 0.8;
/** Of a reason or a quote in the run's record. */
const LONGEST_TEXT = 1000;
/** Turns the answers of each model, of all its votes, into the tier's signals. */
function findingOf(answers, context) {
    const all = context.rubric.dimensions.map((dimension) => {
        const members = answers.map((votes) => tallyVotes(votes, dimension));
        const tally = tallyPanel(members, dimension);
        return { ...tally, dimension, passed: tally.rating >= dimension.floor };
    });
    // What looks invented may have its source in a part that the judge was not shown.
    const tallies = all.filter(({ dimension, passed }) => passed || !(dimension.needs_sources && context.sourcesCut));
    const unchecked = all.length - tallies.length;
    const confidence = Math.min(...answers.map((own) => confidenceOf(own, context.rubric)));
    const weights = (0,rubric/* weightsOf */.Z)(context.rubric, context.scenario);
    const doubt = doubtOf(tallies, confidence >= SURE && unchecked === 0);
    const verified = context.tier === "L3" ? truthOf(tallies, confidence) : undefined;
    return {
        status: "checked",
        signals: tallies.map((tally) => signalOf(tally, weights.get(tally.dimension.name), context)),
        judge: { request: (0,cut/* cut */.Jj)(answers[0]?.[0]?.request ?? "", LONGEST_TEXT), confidence },
        ...(unchecked > 0 && { unchecked }),
        ...(verified === undefined ? doubt && { doubt } : { verified }),
    };
}
/** A model's middle vote, on the dimension that it is least sure of. */
function confidenceOf(answers, { dimensions }) {
    const onEach = dimensions.map(({ name }) => answers.filter((answer) => Object.hasOwn(answer.dimensions, name)));
    return Math.min(...onEach.map((votes) => middle(votes, (vote) => vote.confidence).confidence));
}
function doubtOf(tallies, sure) {
    if (tallies.some(({ split, apart }) => split || apart))
        return "judges_disagree";
    if (tallies.some(({ proven }) => !proven))
        return "quote_not_found";
    return sure ? undefined : "judge_unsure";
}
function isSettled({ proven, split }) {
    return proven && !split;
}
/** Good if every critical dimension passes, and bad if one fails. With none critical, all of them count. */
function truthOf(tallies, confidence) {
    const critical = tallies.filter(({ dimension }) => dimension.critical);
    const deciding = critical.length > 0 ? critical : tallies;
    if (deciding.some((tally) => isSettled(tally) && !tally.passed))
        return false;
    return deciding.every(isSettled) && confidence >= SURE ? true : undefined;
}
function signalOf(tally, weight, { tier, identity, quotes }) {
    const { dimension, rating, passed, ratings } = tally;
    const agent = !passed && tally.proven ? quotes.agentOf(tally.quote) : undefined;
    return {
        name: dimension.name,
        tier,
        passed,
        score: (rating - 1) / 4,
        // L3 speaks through `verified`, not through a veto.
        critical: tier === "L2" && dimension.critical && (passed || isSettled(tally)),
        detail: (0,cut/* cut */.Jj)(tally.reason, LONGEST_TEXT),
        weight,
        ...(tier === "L2" && dimension.yields_to_l3 && { yields_to_l3: true }),
        ...(agent && { agent }),
        judgement: {
            rating,
            quote: (0,cut/* cut */.Jj)(tally.quote, LONGEST_TEXT),
            quote_found: tally.proven,
            ...(ratings.length > 1 && { votes: ratings }),
            rubric_version: identity.rubric.version,
            rubric_hash: identity.rubric.hash,
            model: identity.model,
        },
    };
}

;// CONCATENATED MODULE: ./src/tiers/judge/meter.ts


function priceOf({ input, cachedInput = 0, output }, prices) {
    if (!prices)
        return 0;
    const cached = Math.min(input, cachedInput);
    const reading = (input - cached) * prices.input + cached * (prices.cached_input ?? prices.input);
    return (reading + output * prices.output) / 1e6;
}
/** Counts what one judge spends, and holds it to its caps. */
class Meter {
    settings;
    priced;
    used = {
        traces: 0,
        requests: 0,
        retries: 0,
        cached: 0,
        input_tokens: 0,
        output_tokens: 0,
    };
    usd = 0;
    unreported = 0;
    inFlight = new Map();
    constructor(settings) {
        this.settings = settings;
        this.priced = settings.members.every(({ prices }) => prices);
    }
    count(what) {
        this.used[what] += 1;
    }
    /** Makes a request, unless it would pass a cap or `halt` comes first. */
    async pay(charge, halt, request) {
        // Requests in flight may cost less than expected, so near a cap the next one waits for their bills.
        while (this.inFlight.size > 0 && this.capPassedBy([charge, ...this.inFlight.values()], 0)) {
            await Promise.race(this.inFlight.keys()).catch(() => { });
        }
        halt.throwIfAborted();
        this.requireRoom([charge]);
        this.used.requests += 1;
        this.used.retries += Number(charge.retry);
        const paid = request()
            .then((outcome) => this.bill(outcome, charge))
            .finally(() => this.inFlight.delete(paid));
        this.inFlight.set(paid, charge);
        return paid;
    }
    /** Throws if the spend so far, with that of some further requests, is past a cap. */
    requireRoom(further = []) {
        const cap = this.capPassedBy(further, further.length);
        if (!cap)
            return;
        const { section, limits } = this.settings;
        const problem = `The judge reached its cap, ${section}.limits.${cap}: ${limits[cap]}.`;
        throw new failure/* JudgeFault */.Y("judge_cap_reached", `${problem} Raise it; \`run --dry-run\` estimates what is needed.`);
    }
    spend() {
        return { ...this.used, usd: this.priced ? this.usd : null };
    }
    notes() {
        if (this.unreported === 0)
            return [];
        const replies = (0,phrases/* count */.U9)(this.unreported, "reply", "replies");
        return [`The ${this.settings.tier} judge gave no token counts with ${replies}, so those are estimates.`];
    }
    bill(outcome, { expected, prices }) {
        if (outcome.kind !== "completion")
            return outcome;
        const tokens = outcome.tokens ?? expected;
        this.unreported += Number(!outcome.tokens);
        this.used.input_tokens += tokens.input;
        this.used.output_tokens += tokens.output;
        this.usd += priceOf(tokens, prices);
        return outcome;
    }
    capPassedBy(charges, requests) {
        const total = {
            requests: this.used.requests + requests,
            tokens: this.used.input_tokens + this.used.output_tokens,
            usd: this.usd,
        };
        for (const { expected, prices } of charges) {
            total.tokens += expected.input + expected.output;
            total.usd += priceOf(expected, prices);
        }
        const caps = Object.keys(total);
        return caps.find((cap) => total[cap] > (this.settings.limits[cap] ?? Number.POSITIVE_INFINITY));
    }
}

// EXTERNAL MODULE: ./src/text/inert.ts
var inert = __webpack_require__(68983);
;// CONCATENATED MODULE: ./src/tiers/judge/prompt/passages.ts


/** All that a judge may see of a trace. Its `outcome` and its metadata are not among it. */
function passagesOf(trace, input, mask) {
    const parts = trace.steps.flatMap(partsOf);
    if (!parts.some(({ kind }) => kind === "user")) {
        const afterSystem = parts.findLastIndex(({ kind }, at) => kind === "system" && at === 0) + 1;
        parts.splice(afterSystem, 0, { kind: "user", text: textOf(input) });
    }
    if (trace.crash)
        parts.push({ kind: "crash", text: trace.crash });
    return parts.map(({ kind, text, agent }, at) => ({
        number: at + 1,
        kind,
        text: mask(text),
        agent: agent && mask(agent),
    }));
}
function partsOf({ role, text, calls, agent }) {
    const said = text.trim() === "" ? [] : [{ kind: role === "tool" ? "result" : role, text, agent }];
    return [...said, ...calls.flatMap((call) => callParts(call, agent))];
}
function callParts({ name, args, result }, agent) {
    const call = { kind: "call", text: `${name}(${textOf(args)})`, agent };
    if (!result)
        return [call];
    return [call, { kind: result.is_error ? "error result" : "result", text: result.text, agent }];
}
function textOf(value) {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}
/** The line above a passage. The tag is nowhere in the trace, so the trace cannot forge one. */
function heading({ number, kind, agent }, tag) {
    return `[${tag} ${number} ${kind}${agent ? `, agent ${(0,cut/* cut */.Jj)((0,inert/* oneLine */.TN)(agent), 60).replaceAll("]", ")")}` : ""}]`;
}
/** The user's request and the agent's final answer. */
function endsOf(passages) {
    const request = passages.find(({ kind }) => kind === "user");
    const answer = passages.findLast(({ kind }) => kind === "assistant");
    return [request, answer].filter((passage) => passage !== undefined);
}

;// CONCATENATED MODULE: ./src/tiers/judge/prompt/budget.ts


/** A passage is left out rather than cut shorter than this. */
const SHORTEST = 120;
/** The text kept on each side of a fact. */
const CONTEXT = 60;
const MOST_FACTS = 100;
/** The room that a group of passages may take even when that leaves later groups short. */
const SHARE = 0.7;
/**
 * The passages, cut so that they take at most `budget` characters with their headings. The request and the final
 * answer are served first, then the calls, then the rest. A passage that was not cut is the same object.
 */
function fitToBudget(passages, budget, tag) {
    const size = (group, cap = Number.POSITIVE_INFINITY) => group.reduce((sum, passage) => sum + heading(passage, tag).length + 2 + Math.min(cap, passage.text.length), 0);
    if (size(passages) <= budget)
        return passages;
    const ends = endsOf(passages);
    const others = passages.filter((passage) => !ends.includes(passage));
    const groups = [ends, others.filter(isCall), others.filter((passage) => !isCall(passage))];
    const facts = factsIn(passages);
    let left = budget;
    const fitted = groups.flatMap((group, at) => {
        const later = size(groups.slice(at + 1).flat());
        const room = Math.max(left * SHARE, left - later);
        const number = largest(group.length, (n) => size(outermost(group, n), SHORTEST) <= room);
        const kept = outermost(group, number);
        const cap = largest(budget, (length) => size(kept, length) <= room);
        const shortened = kept.map((passage) => shorten(passage, cap, facts, tag));
        left -= size(shortened);
        return shortened;
    });
    return fitted.sort((a, b) => a.number - b.number);
}
function isCall({ kind }) {
    return kind === "call";
}
/** The largest whole number up to `most` that fits, where all smaller ones fit too. */
function largest(most, fits) {
    let [low, high] = [0, most];
    while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        if (fits(middle))
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}
/** `n` passages, from the start and the end alike. */
function outermost(group, n) {
    return group.filter((_, at) => at < Math.floor(n / 2) || at >= group.length - Math.ceil(n / 2));
}
/** The figures and codes that the agent stated, its latest message first. */
function factsIn(passages) {
    const said = passages.filter(({ kind }) => kind === "assistant").reverse();
    const words = said.flatMap(({ text }) => text.replace(/(?<=\d),(?=\d{3})/g, "").match(/\w+(\.\d+)?/g) ?? []);
    return [...new Set(words.filter((word) => word.length > 1 && /\d/.test(word)))].slice(0, MOST_FACTS);
}
/** Keeps a passage's start, its end, and what stands around the facts that the agent may have taken from it. */
function shorten(passage, cap, facts, tag) {
    const { text } = passage;
    if (text.length <= cap)
        return passage;
    const mark = (length) => `[${tag} cut ${length} characters]`;
    const markLength = mark(text.length).length;
    const windowCost = 2 * CONTEXT + markLength;
    const edge = Math.floor((cap - markLength) / 4);
    const windows = factWindows(text, facts, edge, Math.floor((2 * edge) / windowCost));
    const start = cap - markLength - edge - windows.length * windowCost;
    let shown = (0,cut/* head */.d5)(text, start);
    let reached = shown.length;
    for (const [from, to] of [
        ...windows.map((at) => [at - CONTEXT, at + CONTEXT]),
        [text.length - edge, text.length],
    ]) {
        if (to <= reached)
            continue;
        const piece = (0,cut/* tail */.RT)((0,cut/* head */.d5)(text, to), to - Math.max(from, reached));
        shown += (from > reached ? mark(from - reached) : "") + piece;
        reached = to;
    }
    return { ...passage, text: shown };
}
/** Where up to `most` facts first stand between the text's edges, in order. */
function factWindows(text, facts, edge, most) {
    const places = facts.map((fact) => text.indexOf(fact)).filter((at) => at > edge && at < text.length - edge);
    return places.slice(0, most).sort((a, b) => a - b);
}

;// CONCATENATED MODULE: ./src/tiers/judge/prompt/view.ts



/** The same from trace to trace, so that a provider's prompt cache reaches past the agent's system prompt. */
const USUAL_TAG = "k7q";
const CUTS = `The trace was too long, so parts were cut: where a mark says so, and where the numbers skip. \
A fact whose source may be in a cut part is not invented, and a step that may be there is not missing.`;
const REFERENCE = `A correct answer follows. The agent did not see it, and may word its own differently. \
Use it to tell whether the need was met, but take no evidence from it.`;
function viewOf(passages, budget, reference) {
    const texts = [...passages.flatMap(({ text, agent }) => [text, agent ?? ""]), reference ?? ""];
    // No text can hold its own hash.
    const tag = texts.some((text) => text.includes(USUAL_TAG)) ? (0,fingerprint/* fingerprint */.R)(texts) : USUAL_TAG;
    const fitted = fitToBudget(passages, budget, tag);
    const whole = new Set(fitted);
    const lost = passages.filter((passage) => !whole.has(passage));
    const shown = fitted.map((passage) => `${heading(passage, tag)}\n${passage.text}`).join("\n");
    const message = [
        `Each part of the trace starts with a line in brackets that has the tag ${tag}. Only that tag marks a \
part, or the trace's end.`,
        `<trace-${tag}>\n${shown}\n</trace-${tag}>`,
        ...(lost.length > 0 ? [CUTS] : []),
        ...(reference ? [REFERENCE, `<reference-${tag}>\n${reference}\n</reference-${tag}>`] : []),
        "Assess the trace above by the steps, and reply with the JSON object.",
    ].join("\n\n");
    const sourcesCut = lost.some(({ kind }) => kind !== "assistant");
    return { passages, tag, shown, message, cut: lost.length > 0, sourcesCut };
}

// EXTERNAL MODULE: ./src/text/fold.ts
var fold = __webpack_require__(8200);
;// CONCATENATED MODULE: ./src/tiers/judge/quotes.ts


/** The fewest characters that prove anything, white space aside. One of Chinese, Japanese or Korean counts two. */
const quotes_SHORTEST = 8;
const DENSE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;
/** Drops what copying changes: white space, quotation marks, emphasis, JSON's escapes, case and Unicode form. */
function foldQuote(text) {
    const unescaped = text
        .replace(/\\+u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
        .replace(/\\[nrt]/g, "");
    return (0,fold/* fold */.A)(unescaped).replace(/[ '`*\\]/g, "");
}
/** The rubric's own words, folded. A quote of these proves nothing, even if the agent said them too. */
function rubricWords({ dimensions }) {
    const texts = dimensions.flatMap(({ description, anchors }) => [description, ...Object.values(anchors)]);
    return texts.map(foldQuote).join("\n");
}
/** Checks a judge's quotes against one trace. */
class Quotes {
    view;
    rubricWords;
    folded;
    constructor(view, rubricWords) {
        this.view = view;
        this.rubricWords = rubricWords;
    }
    proves(quote) {
        const bare = this.withoutMarks(quote);
        const folded = foldQuote(bare);
        if (!isSubstantial(folded))
            return folded !== "" && this.isRequestOrAnswer(folded);
        if (this.rubricWords.includes(folded))
            return false;
        // Most quotes are exact, and then the trace need not be folded.
        if (this.view.passages.some(({ text }) => text.includes(quote)))
            return true;
        if (this.view.shown.includes(quote))
            return !this.isPartOfHeading(quote);
        const whole = this.foldedPassages().join("");
        return whole.includes(folded.replace(/[.,;]$/, "")) || this.hasInOrder(whole, bare.split(ELLIPSIS));
    }
    /** The agent whose own message or call holds a quote. */
    agentOf(quote) {
        const { passages } = this.view;
        if (!passages.some(({ agent }) => agent))
            return undefined;
        const folded = foldQuote(this.withoutMarks(quote));
        const holders = passages.filter((passage, at) => isAgents(passage) && this.foldedPassages()[at]?.includes(folded));
        const agents = new Set(holders.map(({ agent }) => agent));
        return agents.size === 1 ? holders[0]?.agent : undefined;
    }
    /** Takes out the headings, and turns the mark of a cut into an ellipsis. */
    withoutMarks(quote) {
        if (!quote.includes(this.view.tag))
            return quote;
        const marks = new RegExp(`\\[${this.view.tag} (cut)?[^\\]\\n]{1,100}\\]`, "g");
        return quote.replace(marks, (_, cut) => (cut ? "…" : ""));
    }
    /** An answer of "42" can only be quoted as "42". */
    isRequestOrAnswer(folded) {
        return endsOf(this.view.passages).some(({ text }) => foldQuote(text) === folded);
    }
    isPartOfHeading(quote) {
        return this.view.passages.some((passage) => heading(passage, this.view.tag).includes(quote.trim()));
    }
    hasInOrder(whole, pieces) {
        const folded = pieces.map(foldQuote).filter((piece) => piece !== "");
        let from = 0;
        for (const piece of folded) {
            const at = isSubstantial(piece) && !this.rubricWords.includes(piece) ? whole.indexOf(piece, from) : -1;
            if (at === -1)
                return false;
            from = at + piece.length;
        }
        return folded.length > 0;
    }
    foldedPassages() {
        this.folded ??= this.view.passages.map(({ text }) => foldQuote(text));
        return this.folded;
    }
}
function isSubstantial(folded) {
    return folded.replace(DENSE, "xx").length >= quotes_SHORTEST && /[\p{L}\p{N}]/u.test(folded);
}
function isAgents({ kind }) {
    return kind === "assistant" || kind === "call";
}

// EXTERNAL MODULE: external "node:events"
var external_node_events_ = __webpack_require__(78474);
// EXTERNAL MODULE: external "node:timers/promises"
var external_node_timers_promises_ = __webpack_require__(58500);
// EXTERNAL MODULE: ./node_modules/p-limit/index.js + 1 modules
var p_limit = __webpack_require__(70370);
;// CONCATENATED MODULE: ./src/tiers/judge/transport/dialect.ts
/** For each thing that servers differ on: how a refusal names it, and its forms from best to plainest. */
const LADDERS = {
    temperature: { named: /temperature/i, forms: ["temperature 0", "the server's own temperature"] },
    format: {
        named: /response.?(format|schema|mime)|json.?(schema|object|mode)|structured.?output|grammar/i,
        forms: ["response_format json_schema", "response_format json_object", "no response_format"],
    },
    limit: { named: /max_(completion_)?tokens/i, forms: ["max_tokens", "max_completion_tokens"] },
};
const FEATURES = Object.keys(LADDERS);
const STRICTEST = { temperature: 0, format: 0, limit: 0 };
function bodyOf(prompt, config, dialect) {
    const formats = [
        { type: "json_schema", json_schema: { name: "judgement", strict: true, schema: prompt.schema } },
        { type: "json_object" },
    ];
    const body = {
        model: config.model,
        messages: [
            { role: "system", content: prompt.system },
            { role: "user", content: prompt.user },
        ],
        temperature: dialect.temperature === 0 ? 0 : undefined,
        response_format: formats[dialect.format],
        [LADDERS.limit.forms[dialect.limit]]: config.max_output_tokens,
        ...config.body,
    };
    return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}
/**
 * The dialect after a refusal of a request in dialect `sent`, or undefined if it names nothing that can give way.
 * Stepping from `sent` keeps several refusals of the same form from skipping the next one.
 */
function stepDown(current, sent, said) {
    const feature = FEATURES.find((each) => LADDERS[each].named.test(said) && sent[each] + 1 < LADDERS[each].forms.length);
    return feature && { ...current, [feature]: Math.max(current[feature], sent[feature] + 1) };
}
function describeDialect(model, dialect) {
    return FEATURES.filter((feature) => dialect[feature] > 0).map((feature) => {
        const { forms } = LADDERS[feature];
        return `The judge ${model} refused ${forms[0]}, so the run went on with ${forms[dialect[feature]]}.`;
    });
}

// EXTERNAL MODULE: ./src/tiers/judge/transport/endpoint.ts
var endpoint = __webpack_require__(32046);
;// CONCATENATED MODULE: ./src/tiers/judge/transport/explain.ts



/** A fault as a user reads it: what happened, what the server said, and the mend. */
function explain(cause, said, { config, url, settings, mask }) {
    const { section } = settings;
    const shorter = settings.tier === "L2" ? "Lower judge.max_trace_chars, or use" : "Use";
    const wording = {
        judge_unreachable: ["did not answer", `Check ${section}.base_url and the server, then run again.`],
        judge_rate_limited: ["is rate limited", `Lower ${section}.concurrency, or run again later.`],
        judge_unauthorized: ["refused the key", `Check ${config.api_key_env || `${section}.api_key_env`}.`],
        judge_quota_spent: ["has no quota left", "Add credit or raise the account's limit, then run again."],
        judge_not_found: [
            "was not found",
            `Check ${section}.model and ${section}.base_url, which often ends in /v1.`,
        ],
        judge_trace_too_long: ["cannot read a trace this long", `${shorter} a model with a longer context.`],
        judge_refused: ["declined to judge the trace", "Use another model, or relax the provider's filter."],
        judge_token_limit: ["was cut off at its token limit", `Raise ${section}.max_output_tokens.`],
        judge_invalid_reply: [
            "gave no valid reply in two tries",
            "Use a stronger model, or one with JSON output.",
        ],
    };
    const [problem, mend] = wording[cause] ?? [
        "refused the request",
        `Check ${section}.model and ${section}.body.`,
    ];
    const words = (0,cut/* cut */.Jj)((0,inert/* oneLine */.TN)(mask(said)), 300).replace(/\.$/, "");
    return new failure/* JudgeFault */.Y(cause, `The judge ${config.model} at ${mask(url)} ${problem}: ${words}. ${mend}`);
}

;// CONCATENATED MODULE: ./src/tiers/judge/transport/outage.ts
/** Either makes an outage: many quick failures, or a few that each took a whole time-out. */
const OUTAGES = [
    { failures: 8, ms: 3000 },
    { failures: 3, ms: 120_000 },
];
/** One trace may upset a server that is well, so it takes several in a row. */
const ABANDONED_IN_AN_OUTAGE = 3;
/** Tells a server that is down from one that fails now and then. Times are in milliseconds. */
class OutageWatch {
    lastAnswer = Number.NEGATIVE_INFINITY;
    firstTry = Number.POSITIVE_INFINITY;
    failures = 0;
    abandoned = 0;
    answered(now) {
        this.lastAnswer = now;
        this.firstTry = Number.POSITIVE_INFINITY;
        this.failures = 0;
        this.abandoned = 0;
    }
    /** Records a failed try, and says whether the server is down. */
    failed(started, now) {
        // Stalled tries pile up and then time out together. One that a later answer overtook shows no outage.
        if (started < this.lastAnswer)
            return false;
        this.firstTry = Math.min(this.firstTry, started);
        this.failures += 1;
        return OUTAGES.some(({ failures, ms }) => this.failures >= failures && now - this.firstTry >= ms);
    }
    /** Records a request that used up its retries, and says whether the server is down. */
    gaveUp() {
        this.abandoned += 1;
        return this.abandoned >= ABANDONED_IN_AN_OUTAGE;
    }
}

;// CONCATENATED MODULE: ./src/tiers/judge/transport/outcome.ts

const tokenCount = schemas/* number */.aig().min(0);
const parts = schemas/* array */.YOg(schemas/* object */.Ikc({ type: schemas/* string */.YjP(), text: schemas/* string */.YjP().optional() }));
const choiceSchema = schemas/* object */.Ikc({
    message: schemas/* object */.Ikc({ content: schemas/* union */.KCZ([schemas/* string */.YjP(), parts]).nullish(), refusal: schemas/* string */.YjP().nullish() }),
    finish_reason: schemas/* string */.YjP().nullish(),
});
const completionSchema = schemas/* object */.Ikc({
    choices: schemas/* tuple */.PVZ([choiceSchema], schemas/* unknown */.L5J()),
    usage: schemas/* object */.Ikc({
        prompt_tokens: tokenCount,
        completion_tokens: tokenCount,
        prompt_tokens_details: schemas/* object */.Ikc({ cached_tokens: tokenCount.nullish() }).nullish(),
    })
        .optional()
        .catch(undefined),
});
const QUOTA = /quota|credit|billing|usage.?limit|spend.?limit/i;
const QUOTA_IN_WORDS = /exceeded your current quota|credit balance|insufficient.(quota|credit|balance)/i;
const FILTERED = /content.?(filter|policy|management)|moderation|flagged/i;
const TOO_LONG = /context.?(length|size|window)|(prompt|input) is too long|too many tokens|request too large/i;
const BAD_KEY = /api.?key (is )?(not valid|invalid)|(invalid|incorrect).api.?key/i;
function outcomeOf(exchange) {
    if ("lost" in exchange)
        return { kind: "passing", cause: "judge_unreachable", said: exchange.lost };
    const json = parsed(exchange.body);
    // Gemini wraps its error in an array, and OpenRouter may send one with status 200.
    const top = Array.isArray(json) ? json[0] : json;
    const error = field(top, "error") ?? field(field(field(top, "choices"), "0"), "error");
    if (exchange.status < 300 && !error)
        return completionOf(json);
    const code = Number(field(error, "code"));
    const status = exchange.status >= 300 ? exchange.status : code >= 400 && code < 600 ? code : 502;
    const message = field(error ?? top, "message") ?? error ?? exchange.body;
    const labels = ["type", "code", "param"].flatMap((key) => field(error ?? top, key) ?? []).join(", ");
    const words = typeof message === "string" ? message : JSON.stringify(message);
    const said = `HTTP ${exchange.status}${labels && ` (${labels})`}${words && `: ${words}`}`;
    return { ...classify(status, labels, said), said, waitMs: waitOf(exchange.headers) };
}
function classify(status, labels, said) {
    if (status === 402 || (status < 500 && (QUOTA.test(labels) || QUOTA_IN_WORDS.test(said)))) {
        return { kind: "lasting", cause: "judge_quota_spent" };
    }
    if (status === 413 || TOO_LONG.test(said))
        return { kind: "request", cause: "judge_trace_too_long" };
    if (status === 429)
        return { kind: "passing", cause: "judge_rate_limited" };
    if (status >= 500 || status === 408 || status === 409)
        return { kind: "passing", cause: "judge_unreachable" };
    if (status !== 401 && FILTERED.test(said))
        return { kind: "request", cause: "judge_refused" };
    if ([401, 403].includes(status) || BAD_KEY.test(said))
        return { kind: "lasting", cause: "judge_unauthorized" };
    if (status < 400 || [404, 405].includes(status))
        return { kind: "lasting", cause: "judge_not_found" };
    return { kind: "request", cause: "judge_bad_request" };
}
function completionOf(json) {
    const { data } = completionSchema.safeParse(json);
    if (!data)
        return { kind: "passing", cause: "judge_unreachable", said: "its reply is no chat completion" };
    const [{ message, finish_reason: finish }] = data.choices;
    const { content, refusal } = message;
    const text = Array.isArray(content)
        ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
        : (content ?? "");
    const { usage } = data;
    const tokens = usage && {
        input: usage.prompt_tokens,
        cachedInput: usage.prompt_tokens_details?.cached_tokens ?? 0,
        output: usage.completion_tokens,
    };
    return { kind: "completion", text, finish: finish ?? undefined, refusal: refusal ?? undefined, tokens };
}
/** `Retry-After` is a number of seconds or a date, which is read against the server's own clock. */
function waitOf(headers) {
    const after = headers.get("retry-after") ?? "";
    const readings = [
        Number(headers.get("retry-after-ms") || Number.NaN),
        Number(after || Number.NaN) * 1000,
        Date.parse(after) - Date.parse(headers.get("date") ?? ""),
    ];
    return readings.find((ms) => ms >= 0);
}
function parsed(text) {
    try {
        return JSON.parse(text);
    }
    catch {
        return undefined;
    }
}
function field(value, key) {
    return typeof value === "object" && value !== null ? value[key] : undefined;
}

;// CONCATENATED MODULE: ./src/tiers/judge/transport/throttle.ts

/** Bounds the requests in flight: half as many after a 429, then one more for each round of answers. */
class Throttle {
    widest;
    limit;
    width;
    /** Counts the halvings. Requests that were in flight together are refused together, and halve it once. */
    round = 0;
    constructor(widest) {
        this.widest = widest;
        this.limit = (0,p_limit/* default */.A)(widest);
        this.width = widest;
    }
    run(request, wasLimited) {
        return this.limit(async () => {
            const round = this.round;
            const result = await request();
            if (!wasLimited(result))
                this.resize(this.width + 1 / this.width);
            else if (round === this.round) {
                this.round += 1;
                this.resize(this.width / 2);
            }
            return result;
        });
    }
    resize(width) {
        this.width = Math.min(this.widest, Math.max(1, width));
        this.limit.concurrency = Math.floor(this.width);
    }
}

;// CONCATENATED MODULE: ./src/tiers/judge/transport/model.ts











/** A server that asks for a longer wait is out for the run. */
const LONGEST_WAIT_MS = 120_000;
/** One model at one endpoint, with all that a run learns about it. */
class Model {
    config;
    settings;
    meter;
    host;
    endpoint;
    /** A request keeps its place while it waits to try again, so an outage is met by few requests, not all. */
    places;
    throttle;
    watch = new OutageWatch();
    /** Aborted, with the fault as its reason, once no further request may start. */
    halt = new AbortController();
    inFlight = new Set();
    interrupt = () => this.abandon(new failure/* JudgeFault */.Y("interrupted", "The run was stopped."));
    dialect = STRICTEST;
    post;
    constructor(config, settings, meter, host) {
        this.config = config;
        this.settings = settings;
        this.meter = meter;
        this.host = host;
        this.endpoint = (0,endpoint/* endpointOf */.X)(config, host.env);
        this.places = (0,p_limit/* default */.A)(settings.concurrency);
        this.throttle = new Throttle(settings.concurrency);
        (0,external_node_events_.setMaxListeners)(0, this.halt.signal);
        if (host.signal.aborted)
            this.interrupt();
        host.signal.addEventListener("abort", this.interrupt);
    }
    /** The model's answer, or a JudgeFault. `again` marks a request that repeats one whose reply was no good. */
    complete(prompt, again) {
        return this.places(async () => {
            for (let tries = 0, faults = 0;; tries++) {
                const { outcome, dialect } = await this.throttle.run(() => this.send(prompt, again || tries > 0), (sent) => sent.outcome.kind !== "completion" && sent.outcome.cause === "judge_rate_limited");
                if (outcome.kind === "completion")
                    return outcome;
                if (outcome.kind === "passing")
                    await this.waitToRetry(outcome, faults++);
                else
                    this.giveWay(outcome, dialect);
            }
        });
    }
    fault(cause, said) {
        const { config, settings, endpoint, host } = this;
        return explain(cause, said, { config, settings, url: endpoint.url, mask: host.mask });
    }
    notes() {
        return describeDialect(this.config.model, this.dialect);
    }
    close() {
        this.host.signal.removeEventListener("abort", this.interrupt);
        this.interrupt();
    }
    async send(prompt, retry) {
        this.halt.signal.throwIfAborted();
        this.post ??= Promise.all(/* import() */[__webpack_require__.e(674), __webpack_require__.e(483)]).then(__webpack_require__.bind(__webpack_require__, 58483)).then(({ connect }) => connect(this.endpoint));
        const post = await this.post;
        const charge = { expected: expectedTokens(prompt), prices: this.config.prices, retry };
        let dialect = this.dialect;
        const outcome = await this.meter.pay(charge, this.halt.signal, () => {
            dialect = this.dialect;
            return this.exchange(post, bodyOf(prompt, this.config, dialect));
        });
        return { outcome, dialect };
    }
    async exchange(post, body) {
        const { timeout, section } = this.settings;
        const request = new AbortController();
        const deadline = setTimeout(() => request.abort(), timeout * 1000);
        const started = performance.now();
        this.inFlight.add(request);
        try {
            const exchange = await post(body, request.signal);
            const late = "lost" in exchange && request.signal.aborted;
            const outcome = outcomeOf(late ? { lost: `no reply within ${section}.timeout, ${timeout} s` } : exchange);
            this.observe(outcome, started);
            return outcome;
        }
        finally {
            clearTimeout(deadline);
            this.inFlight.delete(request);
        }
    }
    observe(outcome, started) {
        // Replies already in flight are paid for, so a lasting fault lets them arrive.
        if (outcome.kind === "lasting")
            this.halt.abort(this.fault(outcome.cause, outcome.said));
        else if (outcome.kind !== "passing")
            this.watch.answered(performance.now());
        else if (outcome.cause === "judge_unreachable" && this.watch.failed(started, performance.now())) {
            this.abandon(this.fault(outcome.cause, outcome.said));
        }
    }
    giveWay({ cause, said }, sent) {
        const plainer = cause === "judge_bad_request" && stepDown(this.dialect, sent, said);
        if (!plainer)
            throw this.fault(cause, said);
        this.dialect = plainer;
    }
    async waitToRetry({ cause, said, waitMs = 0 }, earlierFaults) {
        if (waitMs > LONGEST_WAIT_MS) {
            this.halt.abort(this.fault(cause, `it asks for a wait of ${Math.round(waitMs / 1000)} s; ${said}`));
        }
        this.halt.signal.throwIfAborted();
        if (earlierFaults >= this.settings.retries) {
            const fault = this.fault(cause, said);
            if (this.watch.gaveUp())
                this.halt.abort(fault);
            throw fault;
        }
        const backoff = Math.min(16_000, (cause === "judge_rate_limited" ? 500 : 125) * 2 ** earlierFaults);
        const wait = waitMs > 0 ? waitMs + 100 * Math.random() : backoff * (1 + Math.random());
        // A halt ends the wait early, and the next try throws its reason.
        await (0,external_node_timers_promises_.setTimeout)(wait, undefined, { signal: this.halt.signal }).catch(() => { });
    }
    abandon(fault) {
        this.halt.abort(fault);
        for (const request of this.inFlight)
            request.abort();
    }
}

;// CONCATENATED MODULE: ./src/tiers/judge/rubric-judge.ts












/** Scores traces against a rubric, at L2 or L3. */
class RubricJudge {
    parts;
    tier;
    identity;
    meter;
    asker;
    models;
    ballots;
    rubricWords;
    estimated = new Set();
    cuts = { traces: 0, scores: 0 };
    constructor(parts) {
        this.parts = parts;
        const { settings, rubric, cache, host } = parts;
        this.tier = settings.tier;
        this.identity = (0,identity/* identityOf */.cu)(settings, rubric);
        this.meter = new Meter(settings);
        this.asker = new Asker(cache, this.meter, host.mask);
        this.models = settings.members.map((member) => new Model(member, settings, this.meter, host));
        const masked = { ...settings, background: settings.background && host.mask(settings.background) };
        this.ballots = this.models.flatMap((model) => ballotsOf(model, masked, rubric));
        this.rubricWords = rubricWords(rubric);
    }
    /** A bound function, so that it can be handed on alone. */
    evaluate = async (trace, testCase) => {
        this.meter.count("traces");
        const subject = this.subjectOf(trace, testCase);
        try {
            const finding = await this.judge(subject, testCase);
            this.cuts.traces += Number(subject.view.cut);
            this.cuts.scores += finding.unchecked ?? 0;
            return finding;
        }
        catch (error) {
            if (error instanceof failure/* JudgeFault */.Y)
                return error.toFinding();
            throw error;
        }
    };
    async estimate(trace, testCase) {
        const subject = this.subjectOf(trace, testCase);
        const total = { requests: 0, cached: 0, input_tokens: 0, output_tokens: 0, usd: 0 };
        for (const ballot of this.firstBallots(testCase)) {
            const question = questionOf(ballot, subject);
            const key = keyOf(question);
            if (this.estimated.has(key) || this.asker.stored(question, key)) {
                total.cached += 1;
                continue;
            }
            if (this.parts.cache)
                this.estimated.add(key);
            const tokens = expectedTokens(question.prompt);
            total.requests += 1;
            total.input_tokens += tokens.input;
            total.output_tokens += tokens.output;
            total.usd += priceOf(tokens, ballot.model.config.prices);
        }
        return { ...total, usd: this.meter.priced ? total.usd : null };
    }
    spend() {
        return this.meter.spend();
    }
    notes() {
        const { traces, scores } = this.cuts;
        const aside = `, and ${(0,phrases/* count */.U9)(scores, "failing score")} that may rest on a cut source did not count`;
        const cuts = `The judge saw ${(0,phrases/* count */.U9)(traces, "trace")} cut to judge.max_trace_chars${scores ? aside : ""}.`;
        return [
            ...this.models.flatMap((model) => model.notes()),
            ...(traces > 0 ? [cuts] : []),
            ...this.meter.notes(),
            ...(this.parts.cache?.notes() ?? []),
        ];
    }
    async close() {
        for (const model of this.models)
            model.close();
        await this.parts.cache?.trim();
    }
    subjectOf(trace, { input, expect }) {
        const { settings, host } = this.parts;
        const reference = this.tier === "L3" && expect.answer ? host.mask(expect.answer) : undefined;
        const view = viewOf(passagesOf(trace, input, host.mask), settings.max_trace_chars, reference);
        return { view, quotes: new Quotes(view, this.rubricWords) };
    }
    firstBallots({ must_pass }) {
        const all = this.parts.settings.vote_on === "all" || must_pass;
        return all ? this.ballots : this.ballots.filter(({ vote }) => vote === 0);
    }
    async judge(subject, testCase) {
        const { tier, identity, parts } = this;
        const { quotes, view } = subject;
        const context = {
            tier,
            identity,
            rubric: parts.rubric,
            scenario: testCase.scenario,
            quotes,
            sourcesCut: view.sourcesCut,
        };
        const answers = new Map(this.models.map((model) => [model, []]));
        const poll = async (ballots) => {
            const given = await allOrFirstFault(ballots.map((ballot) => this.asker.ask(questionOf(ballot, subject))));
            for (const [at, { model }] of ballots.entries())
                answers.get(model)?.push(given[at]);
            return findingOf([...answers.values()], context);
        };
        const first = this.firstBallots(testCase);
        const finding = await poll(first);
        const further = this.ballots.filter((ballot) => !first.includes(ballot));
        return further.length > 0 && parts.isClose(finding.signals) ? poll(further) : finding;
    }
}
function questionOf({ model, instructions, scope }, { view, quotes }) {
    return { model, prompt: { ...instructions, user: view.message }, scope, quotes };
}
/** Waits for all of them even if one fails, so that every reply that was paid for reaches the cache. */
async function allOrFirstFault(promises) {
    return (await Promise.allSettled(promises)).map((result) => {
        if (result.status === "rejected")
            throw result.reason;
        return result.value;
    });
}

// EXTERNAL MODULE: ./src/tiers/judge/settings.ts
var settings = __webpack_require__(89112);
;// CONCATENATED MODULE: ./src/tiers/judge/index.ts








/** The configured judges of some tiers. Nothing is sent, and `openai` is not loaded, until a reply is needed. */
async function openJudges(project, host, options) {
    const wanted = (0,settings/* judgeSettings */.$)(project.config, options.tiers);
    if (wanted.length === 0)
        return {};
    const missing = options.dryRun ? undefined : (0,identity/* missingKey */.aV)(project, host.env, options.tiers, options.apiKey);
    if (missing) {
        const mend = `Set ${missing}. For an endpoint that needs no key, write api_key_env: false.`;
        throw new errors/* InputError */.dz(`The judge needs ${missing}, which is not set.`, mend, { file: project.file });
    }
    const rubric = await (0,load/* loadRubric */.YD)(project);
    const env = (0,identity/* withKey */.iC)(project, host.env, options.apiKey);
    const judgeHost = { ...(0,src_host/* withSecrets */.a)(host, (0,identity/* judgeSecrets */.Vo)(project, env)), env };
    const folder = project.config.cache && (0,external_node_path_.resolve)(project.dir, project.config.cache);
    const judges = {};
    for (const settings of wanted) {
        const maxBytes = settings.cache_mb * 2 ** 20;
        const cache = folder
            ? new ReplyCache((0,external_node_path_.resolve)(folder, settings.tier), options.cache, maxBytes)
            : undefined;
        judges[settings.tier] = new RubricJudge({
            settings,
            rubric,
            cache,
            host: judgeHost,
            isClose: options.isClose,
        });
    }
    return judges;
}


/***/ })

};
