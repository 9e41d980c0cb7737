export const id = 138;
export const ids = [138,806];
export const modules = {

/***/ 22138:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  runAction: () => (/* binding */ runAction)
});

// EXTERNAL MODULE: external "node:events"
var external_node_events_ = __webpack_require__(78474);
// EXTERNAL MODULE: ./src/config/github.ts
var github = __webpack_require__(89463);
// EXTERNAL MODULE: ./src/host.ts
var src_host = __webpack_require__(82237);
// EXTERNAL MODULE: ./src/io/read.ts
var read = __webpack_require__(99322);
// EXTERNAL MODULE: ./src/report/progress.ts
var progress = __webpack_require__(18991);
// EXTERNAL MODULE: external "node:fs/promises"
var promises_ = __webpack_require__(51455);
// EXTERNAL MODULE: external "node:os"
var external_node_os_ = __webpack_require__(48161);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
// EXTERNAL MODULE: ./src/run/merge.ts
var run_merge = __webpack_require__(57177);
// EXTERNAL MODULE: ./src/run/run.ts
var run = __webpack_require__(19240);
// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(77598);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(73024);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/text/fingerprint.ts
var fingerprint = __webpack_require__(10739);
;// CONCATENATED MODULE: ./src/action/cache.ts





/** Runs a judged stage between restoring the judge's replies and saving them, however the run ends. */
async function withCache(job, { config, dir }, { stage, shard }, run) {
    // Production traces never recur, and their quotes should not reach a cache that pull requests can read.
    if (config.cache === false || stage === "patrol")
        return run();
    const folder = (0,external_node_path_.resolve)(dir, config.cache);
    // The path is part of an entry's identity, so it must not depend on where a runner keeps its workspace.
    const paths = [(0,external_node_path_.relative)(job.host.cwd, folder)];
    const anyPart = `tiergate-${(0,fingerprint/* fingerprint */.R)(job.checkout.config)}-`;
    const thisPart = `${anyPart}${shard ? `${shard.index}of${shard.count}` : "whole"}-`;
    // An entry cannot be replaced, so each run saves under a key of its own, and a prefix finds the newest.
    const key = `${thisPart}${(0,external_node_crypto_.randomUUID)()}`;
    if (stage !== "release") {
        await attempt(job, "restored", (cache) => cache.restoreCache(paths, key, [thisPart, anyPart]));
    }
    let record;
    try {
        record = await run();
        return record;
    }
    finally {
        const cost = record?.result.cost;
        const asked = !cost || [cost.L2, cost.L3].some((spend) => spend && spend.requests > 0);
        if (asked && (0,external_node_fs_.existsSync)(folder))
            await attempt(job, "saved", (cache) => cache.saveCache(paths, key));
    }
}
async function attempt(job, done, use) {
    try {
        const cache = await __webpack_require__.e(/* import() */ 691).then(__webpack_require__.bind(__webpack_require__, 61691));
        if (cache.isFeatureAvailable())
            await use(cache);
    }
    catch (error) {
        job.log.warning(`The judge's cache could not be ${done}: ${(0,errors/* messageOf */.bD)(error)}`);
    }
}

// EXTERNAL MODULE: ./src/cascade/policy.ts
var policy = __webpack_require__(96202);
// EXTERNAL MODULE: ./src/tiers/judge/identity.ts
var identity = __webpack_require__(74271);
// EXTERNAL MODULE: ./node_modules/picomatch/index.js
var picomatch = __webpack_require__(14006);
var picomatch_default = /*#__PURE__*/__webpack_require__.n(picomatch);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
// EXTERNAL MODULE: ./src/io/validate.ts
var validate = __webpack_require__(25528);
;// CONCATENATED MODULE: ./src/action/event.ts




const sha = schemas/* string */.YjP().regex(/^[0-9a-f]{7,64}$/, "expected a commit's hash");
const label = schemas/* object */.Ikc({ name: schemas/* string */.YjP() });
const side = schemas/* object */.Ikc({
    sha: sha.optional(),
    ref: schemas/* string */.YjP().optional(),
    repo: schemas/* object */.Ikc({ full_name: schemas/* string */.YjP().optional() }).nullish(),
});
/** A pull request, as an event and the API both give it. */
const pullSchema = schemas/* object */.Ikc({
    number: schemas/* int */.Whr(),
    labels: schemas/* array */.YOg(label).default([]),
    user: schemas/* object */.Ikc({ login: schemas/* string */.YjP().optional() }).nullish(),
    head: side.prefault({}),
    base: side.prefault({}),
});
const payloadSchema = schemas/* object */.Ikc({
    action: schemas/* string */.YjP().optional(),
    label: label.optional(),
    before: schemas/* string */.YjP().optional(),
    deleted: schemas/* boolean */.zMY().optional(),
    pull_request: pullSchema.optional(),
    merge_group: schemas/* object */.Ikc({ base_sha: sha, head_ref: schemas/* string */.YjP().optional() }).optional(),
});
function readEvent(env, payload) {
    const { GITHUB_REPOSITORY: repository = "", GITHUB_SERVER_URL: server, GITHUB_RUN_ID: id } = env;
    return {
        name: env.GITHUB_EVENT_NAME ?? "",
        payload: (0,validate/* validate */.t)(payloadSchema, payload, { file: env.GITHUB_EVENT_PATH ?? "the event" }),
        repository,
        ref: env.GITHUB_REF ?? "",
        sha: env.GITHUB_SHA,
        actor: env.GITHUB_ACTOR,
        run: {
            id: Number(id) || 0,
            attempt: Number(env.GITHUB_RUN_ATTEMPT) || 1,
            url: server && id ? `${server}/${repository}/actions/runs/${id}` : undefined,
        },
        workflow: /\/(\.github\/workflows\/[^@]+)@/.exec(env.GITHUB_WORKFLOW_REF ?? "")?.[1],
    };
}
function refuseUnsafe(event) {
    if (event.name !== "pull_request_target")
        return;
    throw new errors/* InputError */.dz("Tiergate refuses pull_request_target. That event checks out the default branch, so the wrong code would be graded, and checking out the pull request instead would run a stranger's code with your secrets.", "Run the workflow on pull_request. For forks, see github.forks in the config.");
}
function tagOf(event) {
    return /^refs\/tags\/(.+)$/.exec(event.ref)?.[1];
}
function stageFor(event, releaseTags) {
    const tag = tagOf(event);
    const released = tag !== undefined && picomatch_default()(releaseTags, { dot: true })(tag);
    switch (event.name) {
        case "push":
            return released ? "release" : "push";
        case "workflow_dispatch":
            return released ? "release" : "pr";
        case "pull_request":
        case "merge_group":
            return "pr";
        case "release":
            return "release";
        case "schedule":
            return "patrol";
        default:
            throw new errors/* InputError */.dz(`The event "${event.name}" has no stage.`, "Name one with the input `stage`.");
    }
}
/** Whether GitHub keeps the repository's secrets from this run. */
function isUntrusted({ payload: { pull_request: pull }, repository, actor }) {
    if ([actor, pull?.user?.login].includes("dependabot[bot]"))
        return true;
    // The repository of a fork that was deleted is null.
    const head = pull?.head.repo;
    return head === null || (head?.full_name ?? repository).toLowerCase() !== repository.toLowerCase();
}
/** A merge group's payload has no pull request, but its branch is named `gh-readonly-queue/BASE/pr-N-SHA`. */
function pullNumber({ payload, ref }) {
    if (!payload.merge_group)
        return payload.pull_request?.number;
    const number = /\/pr-(\d+)-[^/]+$/.exec(payload.merge_group.head_ref ?? ref)?.[1];
    return number === undefined ? undefined : Number(number);
}

;// CONCATENATED MODULE: ./src/action/judging.ts




/** The tiers at which a stage asks a model. */
function judgedTiers({ judge, verify, stages }, stage) {
    const { max_tier: maxTier, audit } = stages[stage];
    const configured = [...(judge ? ["L2"] : []), ...(verify?.judge ? ["L3"] : [])];
    return (0,policy/* usedTiers */.pq)({ configured, maxTier, audit });
}
/** What becomes of a run whose judge has no key. Only a run that GitHub denies secrets may go on, on L1. */
function withoutKey(job, project, { stage, apiKey }, policy) {
    const name = (0,identity/* missingKey */.aV)(project, job.host.env, judgedTiers(project.config, stage), apiKey);
    if (name === undefined)
        return {};
    if (!isUntrusted(job.event) || stage === "release") {
        const mend = `Give the step the input \`api-key\`, or the variable ${name}, from a secret of the repository.`;
        throw new errors/* InputError */.dz("The judge has no key.", mend);
    }
    const cause = "GitHub gives no secrets to a run from a fork or from Dependabot";
    if (policy.forks === "fail") {
        throw new errors/* InputError */.dz(`The judge has no key: ${cause}.`, "Push the branch to this repository, or give Dependabot its own secret. To gate such runs on the rules alone, set `github.forks: rules` on the base branch.");
    }
    const warning = `Nothing was judged: ${cause}, so the judge had no key. This verdict rests on the rules alone.`;
    return { rulesOnly: true, warnings: [warning] };
}

;// CONCATENATED MODULE: ./src/action/apply.ts







async function apply(job, plan) {
    const folder = (0,external_node_path_.resolve)(job.host.cwd, plan.request.out);
    if (!plan.baseline)
        return { kind: "evaluated", folder, record: await apply_run(job, plan) };
    const temporary = await (0,promises_.mkdtemp)((0,external_node_path_.join)(job.host.env.RUNNER_TEMP ?? (0,external_node_os_.tmpdir)(), "tiergate-"));
    try {
        const baseline = (0,external_node_path_.join)(temporary, "base.baseline.jsonl");
        await (0,promises_.writeFile)(baseline, plan.baseline);
        const record = await apply_run(job, { ...plan, request: { ...plan.request, baseline } });
        return { kind: "evaluated", folder, record };
    }
    finally {
        await (0,promises_.rm)(temporary, { recursive: true, force: true });
    }
}
async function apply_run(job, { project, request, merge }) {
    const { host } = job;
    if (merge)
        return (0,run_merge.mergeShards)(project, merge, request, host);
    const execute = () => (0,run.executeRun)(project, request, host);
    const judged = !request.rulesOnly && judgedTiers(project.config, request.stage).length > 0;
    return judged ? withCache(job, project, request, execute) : execute();
}

// EXTERNAL MODULE: external "node:timers/promises"
var external_node_timers_promises_ = __webpack_require__(58500);
// EXTERNAL MODULE: ./node_modules/@actions/github/lib/utils.js + 21 modules
var utils = __webpack_require__(61845);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
;// CONCATENATED MODULE: ./src/action/github.ts




const ATTEMPTS = 3;
const TIMEOUT_MS = 60_000;
const LONGEST_WAIT_SECONDS = 60;
/** Without a token, only a public repository can be read. */
function openApi(token, repository) {
    // Octokit's own log would print a server's words unfiltered.
    const client = new utils/* GitHub */.gq({ auth: token, log: { debug() { }, info() { }, warn() { }, error() { } } });
    client.hook.wrap("request", async (request, options) => {
        for (let attempt = 1;; attempt++) {
            try {
                options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
                return await request(options);
            }
            catch (error) {
                const wait = secondsToWait(error, options.method, attempt);
                if (attempt === ATTEMPTS || !(wait <= LONGEST_WAIT_SECONDS))
                    throw error;
                await (0,external_node_timers_promises_.setTimeout)(wait * 1000);
            }
        }
    });
    return { client, repo: repoOf(repository) };
}
function repoOf(fullName) {
    const [owner = "", repo = ""] = fullName.split("/");
    return { owner, repo };
}
/** Infinite where asking again cannot help. A POST that met a server's fault may have worked, so it is not repeated. */
function secondsToWait(error, method, attempt) {
    const { status = 500, response } = error;
    const asked = response?.headers["retry-after"];
    if ((status === 403 || status === 429) && asked !== undefined)
        return Number(asked);
    return status >= 500 && method !== "POST" ? attempt / 4 : Number.POSITIVE_INFINITY;
}
/** The HTTP status, if the server answered. */
function statusOf(error) {
    const { status, response } = error;
    return response ? status : undefined;
}
function describeFailure(error) {
    const status = statusOf(error);
    return (0,cut/* cut */.Jj)(`${status ? `HTTP ${status}: ` : ""}${(0,errors/* messageOf */.bD)(error).replace(/ - https:\S+$/, "")}`, 300);
}

// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 7 modules
var core = __webpack_require__(33838);
// EXTERNAL MODULE: ./src/config/load.ts
var load = __webpack_require__(61036);
// EXTERNAL MODULE: ./src/record/record.ts
var record = __webpack_require__(75380);
// EXTERNAL MODULE: ./src/run/shard.ts
var shard = __webpack_require__(66941);
// EXTERNAL MODULE: ./src/store/run-folder.ts
var run_folder = __webpack_require__(39089);
;// CONCATENATED MODULE: ./src/action/inputs.ts






function readAccess() {
    return {
        config: (0,core/* getInput */.V4)("config") || load/* CONFIG_FILE */.g2,
        token: (0,core/* getInput */.V4)("github-token") || undefined,
        apiKey: (0,core/* getInput */.V4)("api-key") || undefined,
    };
}
function readInputs() {
    const inputs = {
        stage: stageOf((0,core/* getInput */.V4)("stage").toLowerCase() || "auto"),
        shard: (0,core/* getInput */.V4)("shard") ? (0,shard/* parseShard */.u)((0,core/* getInput */.V4)("shard")) : undefined,
        traces: linesOf("traces"),
        merge: linesOf("merge"),
        out: (0,core/* getInput */.V4)("out") || run_folder/* DEFAULT_OUT */.xu,
    };
    if (inputs.merge && (inputs.shard || inputs.traces)) {
        const mend = "Give `shard` and `traces` in the matrix job, and `merge` in a job that needs it.";
        throw new errors/* InputError */.dz("A step that merges shards evaluates nothing itself.", mend);
    }
    return inputs;
}
function linesOf(name) {
    const lines = (0,core/* getMultilineInput */.q3)(name).filter((line) => line !== "");
    return lines.length > 0 ? lines : undefined;
}
function stageOf(text) {
    const stage = ["auto", ...record/* STAGES */.a].find((each) => each === text);
    if (stage)
        return stage;
    throw new errors/* InputError */.dz(`There is no stage "${text}".`, `Give one of: auto, ${record/* STAGES */.a.join(", ")}.`);
}

// EXTERNAL MODULE: ./src/text/inert.ts
var text_inert = __webpack_require__(68983);
;// CONCATENATED MODULE: ./src/action/log.ts



const ANNOTATION_LENGTH = 4000;
function createLog(mask) {
    const inert = (text) => (0,text_inert/* withoutCommands */.Df)((0,text_inert/* printable */.g$)(mask(text)));
    const annotate = (write) => (text, where = {}) => write((0,cut/* cut */.Jj)(inert(text), ANNOTATION_LENGTH), { ...where, title: inert(where.title ?? "Tiergate") });
    return { info: (text) => (0,core/* info */.pq)(inert(text)), warning: annotate(core/* warning */.$e), error: annotate(core/* error */.z3) };
}

// EXTERNAL MODULE: ./node_modules/yaml/dist/index.js
var dist = __webpack_require__(38815);
// EXTERNAL MODULE: external "node:stream/consumers"
var consumers_ = __webpack_require__(38321);
;// CONCATENATED MODULE: ./src/action/repository/tree.ts


function commitOf(read, list) {
    let listed;
    const entries = () => {
        listed ??= list();
        return listed;
    };
    return {
        entries,
        read: async (path) => (isInside(path) ? read(path) : undefined),
        glob: async (pattern) => {
            const matches = picomatch_default()(pattern, { dot: true });
            return [...(await entries()).keys()].filter((path) => matches(path));
        },
    };
}
function isInside(path) {
    return !external_node_path_.posix.isAbsolute(path) && !/^\.\.(\/|$)|[\n\0]/.test(path);
}
/** A path that a config gives, from the repository's root. */
function besideConfig(config, path) {
    return external_node_path_.posix.isAbsolute(path) ? path : external_node_path_.posix.join(external_node_path_.posix.dirname(config), path);
}
/** The same for a glob, in which the name of the config's folder must stand for itself. */
function globBesideConfig(config, pattern) {
    const [, not = "", rest = ""] = /^(!?)(.*)$/s.exec(pattern) ?? [];
    return not + besideConfig(config.replace(/[()[\]{}*?!+@|]/g, "\\$&"), rest);
}
async function changedPaths(before, after) {
    const [old, now] = await Promise.all([before.entries(), after.entries()]);
    return [...new Set([...old.keys(), ...now.keys()])].filter((path) => old.get(path)?.id !== now.get(path)?.id);
}

;// CONCATENATED MODULE: ./src/action/repository/contents.ts



/** A commit read through the API, for a checkout that has neither it nor the credentials to fetch it. */
function apiCommit(api, sha) {
    let proved = false;
    const read = async (path) => {
        let content;
        try {
            content = await download(api, sha, path);
        }
        catch (error) {
            if (statusOf(error) !== 404)
                throw error;
            // An unknown commit and a repository that the token cannot see answer 404 too.
            if (!proved)
                await api.client.rest.repos.getCommit({ ...api.repo, ref: sha, per_page: 1 });
        }
        proved = true;
        return content;
    };
    return commitOf(read, () => list(api, sha));
}
async function download({ client, repo }, ref, path) {
    const file = { ...repo, path, ref };
    const { data } = await client.rest.repos.getContent({ ...file, mediaType: { format: "object" } });
    if (Array.isArray(data) || data.type !== "file")
        return undefined;
    if (data.encoding === "base64")
        return Buffer.from(data.content, "base64");
    // Over 1 MB, a file comes only in the raw form.
    const asStream = { mediaType: { format: "raw" }, request: { parseSuccessResponseBody: false } };
    const raw = await client.rest.repos.getContent({ ...file, ...asStream });
    return (0,consumers_.buffer)(raw.data);
}
async function list({ client, repo }, sha) {
    const { data } = await client.rest.git.getTree({ ...repo, tree_sha: sha, recursive: "1" });
    if (data.truncated)
        throw new Error("the repository has more files than the API lists");
    const files = data.tree.filter(({ type }) => type !== "tree");
    return new Map(files.map(({ path, sha: id, type }) => [path, { id, submodule: type === "commit" }]));
}

// EXTERNAL MODULE: external "node:child_process"
var external_node_child_process_ = __webpack_require__(31421);
// EXTERNAL MODULE: external "node:util"
var external_node_util_ = __webpack_require__(57975);
// EXTERNAL MODULE: ./src/limits.ts
var limits = __webpack_require__(30351);
;// CONCATENATED MODULE: ./src/action/repository/git.ts




const git_TIMEOUT_MS = 120_000;
function gitIn(cwd, env) {
    const options = { cwd, env: { ...env, GIT_TERMINAL_PROMPT: "0" }, timeout: git_TIMEOUT_MS };
    return async (args, input = "") => {
        const running = (0,external_node_util_.promisify)(external_node_child_process_.execFile)("git", args, {
            ...options,
            encoding: "buffer",
            maxBuffer: limits/* LIMITS */.b1.fileBytes,
        });
        running.child.stdin?.on("error", () => { }).end(input);
        return (await running).stdout;
    };
}
/** Read from the commit itself, since `HEAD^1` does not resolve in a shallow clone. */
async function headOf(git) {
    const [header = ""] = String(await git(["cat-file", "--batch"], "HEAD\n")).split("\n\n");
    const sha = /^(\w+) commit /.exec(header)?.[1];
    if (sha === undefined)
        throw new Error("no commit is checked out");
    return { sha, parents: header.match(/(?<=^parent )\w+$/gm) ?? [] };
}
/** Git calls a file missing when its commit is, so the commit is first proved to be here, or fetched. */
async function gitCommit(git, sha) {
    const prove = () => git(["cat-file", "-e", `${sha}^{tree}`]);
    await prove().catch(() => fetchCommit(git, sha).then(prove));
    return commitOf((path) => readBlob(git, `${sha}:${path}`), async () => parseEntries(String(await git(["ls-tree", "-r", "-z", "--full-tree", sha]))));
}
/** A depth would cut the history of a full clone, which later steps may need. */
async function fetchCommit(git, sha) {
    const shallow = String(await git(["rev-parse", "--is-shallow-repository"])).trim() === "true";
    const depth = shallow ? ["--depth=1"] : [];
    await git(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...depth, "origin", sha]);
}
async function readBlob(git, name) {
    const reply = await git(["cat-file", "--batch", "--follow-symlinks"], `${name}\n`);
    const start = reply.indexOf("\n") + 1;
    return /^\w+ blob \d+\n$/.test(reply.toString("utf8", 0, start)) ? reply.subarray(start, -1) : undefined;
}
function parseEntries(listing) {
    const rows = [...listing.matchAll(/\d+ (\w+) (\w+)\t([^\0]+)\0/g)];
    return new Map(rows.map(([, type, id = "", path = ""]) => [path, { id, submodule: type === "commit" }]));
}

;// CONCATENATED MODULE: ./src/action/repository/commits.ts


function openCommit({ checkout, api }, sha) {
    return gitCommit(checkout.git, sha).catch(() => apiCommit(api, sha));
}
/** The commit that is checked out. */
async function openHead(job) {
    return openCommit(job, (await checkedOut(job)).sha);
}
/** Without git, `actions/checkout` unpacks an archive of the event's commit. */
function checkedOut({ checkout, api, event }) {
    return headOf(checkout.git).catch(async () => {
        const ref = event.sha ?? "";
        const { data } = await api.client.rest.repos.getCommit({ ...api.repo, ref, per_page: 1 });
        return { sha: data.sha, parents: data.parents.map(({ sha }) => sha) };
    });
}
/** The commit that a pull request or a merge group would land on. */
async function baseSha(job) {
    const { merge_group: group, pull_request: pull } = job.event.payload;
    if (group)
        return group.base_sha;
    // The payload's base can be older than the test merge's. It serves only where the branch itself is checked out.
    const { sha, parents } = await checkedOut(job);
    const base = parents.length === 2 && sha !== pull?.head.sha ? parents[0] : pull?.base.sha;
    if (base === undefined)
        throw new Error("the event names no base commit");
    return base;
}

// EXTERNAL MODULE: ./node_modules/tinyglobby/dist/index.mjs + 1 modules
var tinyglobby_dist = __webpack_require__(73382);
// EXTERNAL MODULE: ./src/baseline/read.ts + 1 modules
var baseline_read = __webpack_require__(51126);
// EXTERNAL MODULE: ./src/cases/read.ts + 4 modules
var cases_read = __webpack_require__(10058);
;// CONCATENATED MODULE: ./src/action/pull/bar-files.ts








/** The paths and globs, from the config's folder, of every file that has a part in the bar. */
function barPatterns(config) {
    const { checks, verify } = config;
    const format = checks.output_format;
    const schema = typeof format === "object" && "schema" in format ? [format.schema] : [];
    return {
        cases: config.cases,
        baseline: [config.baseline],
        rubric: [config.rubric],
        calibration: [config.calibration],
        agreement: [config.agreement],
        labels: verify?.labels ?? [],
        check: [
            ...checks.custom.flatMap(({ module, command }) => module ?? pathsIn(command)),
            ...schema.filter((path) => typeof path === "string"),
        ],
        verifier: pathsIn(verify?.command),
        protected: config.github.protected_paths,
    };
}
/** The words of a command that may name a file. */
function pathsIn(command = []) {
    const words = typeof command === "string" ? (command.match(/"[^"]*"|'[^']*'|[^\s;|&<>=]+/g) ?? []) : command;
    return words
        .map((word) => word.replace(/^["']|["']$/g, ""))
        .filter((word) => /^[\p{L}\p{N}_.][\p{L}\p{N}_./ @+-]*$/u.test(word));
}
async function configIn(tree, path) {
    const content = await tree.read(path);
    return content ? orUnreadable(() => (0,load/* parseConfig */.o4)((0,read/* decode */.D4)(content, { file: path }), path)) : "missing";
}
async function readBar(tree, placed) {
    const files = [];
    for (const [role, patterns] of Object.entries(barPatterns(placed.config))) {
        for (const [path, content] of await readFiles(tree, placed.path, patterns)) {
            files.push({ role, path, content });
        }
    }
    const texts = (wanted) => files.flatMap(({ role, path, content }) => role === wanted ? [[(0,read/* decode */.D4)(content, { file: path }), path]] : []);
    return {
        ...placed,
        files: files.map(({ role, path, content }) => ({ role, path, digest: digestOf(content) })),
        cases: await orUnreadable(async () => (await Promise.all(texts("cases").map((file) => (0,cases_read/* parseCases */.B)(...file)))).flat()),
        baseline: await orUnreadable(() => texts("baseline").map((file) => (0,baseline_read/* parseBaseline */.n)(...file))[0] ?? "missing"),
    };
}
async function readFiles(tree, config, patterns) {
    const found = new Map();
    const take = async (path) => {
        const content = await tree.read(path);
        if (content)
            found.set(path, content);
        return content !== undefined;
    };
    for (const pattern of patterns) {
        if ((await take(besideConfig(config, pattern))) || !(0,tinyglobby_dist/* isDynamicPattern */.ey)(pattern))
            continue;
        for (const path of (await tree.glob(globBesideConfig(config, pattern))).sort())
            await take(path);
    }
    return found;
}
/** The same for a file in a commit and in a checkout, where git has changed its line ends or fetched it from LFS. */
function digestOf(content) {
    const text = content.toString("latin1");
    const pointer = /^version https:\/\/git-lfs\S+\noid sha256:(\w+)\nsize \d+\n$/.exec(text)?.[1];
    return pointer ?? (0,external_node_crypto_.createHash)("sha256").update(text.replaceAll("\r\n", "\n"), "latin1").digest("hex");
}
/** A broken file on the base must not stop the pull request that mends it. The run reports one on the head. */
async function orUnreadable(parse) {
    try {
        return await parse();
    }
    catch (error) {
        if (error instanceof errors/* InputError */.dz)
            return "unreadable";
        throw error;
    }
}

;// CONCATENATED MODULE: ./src/action/pull/base.ts









/** Runs `read`, in which any failure means that the base is unknown. That is never taken for an empty base. */
async function readingBase(read) {
    try {
        return await read();
    }
    catch (error) {
        throw new errors/* InputError */.dz(`The base commit could not be read, by git or through the API (${describeFailure(error)}).`, "Give the job the permission `contents: read`, or check out with `fetch-depth: 2`, and run it again.");
    }
}
function readBase(job) {
    return readingBase(async () => {
        const sha = await baseSha(job);
        const commit = await openCommit(job, sha);
        const { config: path } = job.checkout;
        const config = await configIn(commit, path);
        const former = config === "missing" ? await formerConfig(job, commit) : undefined;
        return { sha, commit, path, config, ...former };
    });
}
/** The config that a new one takes over from. Without this, a renamed config would start with no bar at all. */
async function formerConfig(job, base) {
    const { checkout, event } = job;
    const kept = await (await openHead(job)).entries();
    const others = (await base.glob("**/*.{yml,yaml,json}")).filter((path) => !path.startsWith(".github/"));
    const stillGated = await gatedConfigs(checkout, event.workflow);
    const given = [
        ...others.filter((path) => !kept.has(path)),
        ...(await gatedConfigs(base, event.workflow)).filter((path) => !stillGated.includes(path)),
    ];
    const own = await configIn(checkout, checkout.config);
    const baseline = typeof own === "string" ? undefined : besideConfig(checkout.config, own.baseline);
    for (const path of new Set([...given, ...others.filter((path) => /tiergate[^/]*\.ya?ml$/.test(path))])) {
        const config = await configIn(base, path);
        if (typeof config === "string")
            continue;
        if (given.includes(path) || besideConfig(path, config.baseline) === baseline)
            return { path, config };
    }
    return undefined;
}
const step = schemas/* object */.Ikc({ uses: schemas/* string */.YjP().optional(), with: schemas/* record */.g1P(schemas/* string */.YjP(), schemas/* unknown */.L5J()).optional() });
const workflowSchema = schemas/* object */.Ikc({
    jobs: schemas/* record */.g1P(schemas/* string */.YjP(), schemas/* object */.Ikc({ steps: schemas/* array */.YOg(step).default([]) })),
});
/** The configs that a workflow's Tiergate steps name. */
async function gatedConfigs(tree, workflow) {
    const content = workflow && (await tree.read(workflow));
    const jobs = content && workflowSchema.safeParse((0,dist/* parse */.qg)(String(content), { logLevel: "silent" })).data?.jobs;
    return Object.values(jobs || {})
        .flatMap(({ steps }) => steps.filter(({ uses = "" }) => /tiergate/i.test(uses)))
        .map((each) => external_node_path_.posix.normalize(String(each.with?.config ?? load/* CONFIG_FILE */.g2)));
}

// EXTERNAL MODULE: ./src/baseline/replay.ts
var replay = __webpack_require__(38216);
// EXTERNAL MODULE: ./src/text/phrases.ts
var phrases = __webpack_require__(16925);
;// CONCATENATED MODULE: ./src/bar/baseline.ts



const NAMED = 20;
/** What a pull request did to the cases that were pinned already. Pinning other cases is free. */
function baselineChanges(before, after) {
    const ids = [...before.cases.keys()].sort();
    const dropped = ids.filter((id) => !after.cases.has(id));
    const repinned = ids.filter((id) => after.cases.has(id) && digest(before.cases.get(id)) !== digest(after.cases.get(id)));
    const changes = [];
    if ((0,fingerprint/* fingerprint */.R)(instruments(before)) !== (0,fingerprint/* fingerprint */.R)(instruments(after))) {
        const sentence = "The baseline is pinned with other checks, another judge or another verifier.";
        changes.push({ sentence, now: instruments(after) });
    }
    if (repinned.length > 0) {
        const now = repinned.map((id) => [id, digest(after.cases.get(id))]);
        changes.push({ sentence: describeRepin(repinned, before, after), now });
    }
    if (dropped.length > 0) {
        const sentence = `The baseline no longer holds ${(0,phrases/* count */.U9)(dropped.length, "case")}: ${named(dropped)}.`;
        changes.push({ sentence, now: dropped });
    }
    return changes;
}
function instruments({ header: { tiers, checks, judge, verify } }) {
    return { tiers, checks, judge, verify };
}
function digest(pinned) {
    return (0,fingerprint/* fingerprint */.R)(pinned);
}
function named(ids) {
    return (0,phrases/* list */.p_)(ids.map((id) => `\`${id}\``), NAMED);
}
function describeRepin(ids, before, after) {
    const [old, now] = [rejections(before), rejections(after)];
    const share = (tallies, id) => (tallies.get(id) ?? []).reduce((sum, rejected, _, all) => sum + Number(rejected) / all.length, 0);
    const total = (tallies) => {
        const trials = ids.flatMap((id) => tallies.get(id) ?? []);
        return `${trials.filter(Boolean).length} of ${trials.length}`;
    };
    const worseFirst = ids.toSorted((a, b) => share(now, b) - share(old, b) - (share(now, a) - share(old, a)));
    const rejected = `rejected trials go from ${total(old)} to ${total(now)}`;
    return `The baseline is pinned again for ${(0,phrases/* count */.U9)(ids.length, "case")}, whose ${rejected}: ${named(worseFirst)}.`;
}
/** For each case, whether each of its trials was rejected. */
function rejections(baseline) {
    const byCase = new Map();
    for (const { case_id, decision } of (0,replay/* baselineTraces */.G)(baseline)) {
        byCase.set(case_id, [...(byCase.get(case_id) ?? []), decision === "reject"]);
    }
    return byCase;
}

;// CONCATENATED MODULE: ./src/bar/cases.ts


/** `metadataCounts` where a verifier or a user's check is given the case, and may take its truth from there. */
function caseChanges(before, after, metadataCounts) {
    const byId = new Map(after.map((each) => [each.id, each]));
    return before.flatMap((old) => {
        const now = byId.get(old.id);
        if (!now)
            return [{ sentence: `Case \`${old.id}\` is removed.`, now: [old.id, null] }];
        const found = [...edits(old, now, metadataCounts), ...exemptions(old, now)];
        if (found.length === 0)
            return [];
        const { place: _, metadata, ...content } = now;
        return [{ sentence: `Case \`${old.id}\` ${(0,phrases/* list */.p_)(found)}.`, now: [content, metadataCounts && metadata] }];
    });
}
function edits(old, now, metadataCounts) {
    const parts = ({ input, scenario, expect, metadata }) => new Map([
        ["input", input],
        ["scenario", scenario],
        ...Object.entries(expect).map(([key, value]) => [`expect.${key}`, value]),
        ["metadata", metadataCounts && metadata],
    ]);
    const [a, b] = [parts(old), parts(now)];
    const edited = [...new Set([...a.keys(), ...b.keys()])]
        .filter((key) => (0,fingerprint/* fingerprint */.R)(a.get(key)) !== (0,fingerprint/* fingerprint */.R)(b.get(key)))
        .map((key) => `\`${key}\``);
    return edited.length > 0 ? [`is edited (${edited.join(", ")})`] : [];
}
function exemptions(old, now) {
    const until = now.quarantine?.until;
    return [
        ...(old.must_pass && !now.must_pass ? ["is no longer `must_pass`"] : []),
        ...(until && until > (old.quarantine?.until ?? "") ? [`is quarantined until ${until}`] : []),
    ];
}

;// CONCATENATED MODULE: ./src/bar/directions.ts
const any = () => true;
const added = (before) => before === undefined;
const removed = (_, after) => after === undefined;
/** For a floor, which is loosest when it is not set. */
const higher = (before = Number.NEGATIVE_INFINITY, after) => Number(after) > Number(before);
/** For a limit, which is loosest when it is not set. */
const lower = (before = Number.POSITIVE_INFINITY, after) => Number(after) < Number(before);
/** For a limit that is 0 when it is not set. */
const lowerFromNone = (before = 0, after = 0) => Number(after) <= Number(before);
const grows = (before, after) => Array.isArray(before) && Array.isArray(after) && before.every((item) => after.includes(item));
const shrinks = (before, after) => grows(after, before);
function toward(...looseToStrict) {
    return (before, after) => looseToStrict.includes(before) && looseToStrict.indexOf(after) > looseToStrict.indexOf(before);
}
/** A new `!pattern` takes files out of `paths`, and so does a first pattern beside only those. */
const watchesMore = (before, after) => {
    if (after === undefined)
        return true;
    const signed = (list, negative) => (list ?? []).filter((pattern) => pattern.startsWith("!") === negative);
    const wanted = signed(before, false);
    return (wanted.length > 0 &&
        grows(wanted, signed(after, false)) &&
        shrinks(signed(before, true), signed(after, true)));
};
/** These shape no score. Where one keeps a trace from being judged, the run is an error. */
const JUDGE_TRANSPORT = ["api_key_env", "concurrency", "timeout", "retries", "limits", "prices", "cache_mb"];
/** By a key's path, where `*` is any one key. A key that is not here needs approval for any change. */
const DIRECTIONS = {
    // The cases themselves are compared, wherever they are kept.
    cases: any,
    tools: added,
    cache: any,
    history: any,
    pin: any,
    "patrol.sample": higher,
    paths: watchesMore,
    // The agent is what is being tested. But recorded traces in place of a live agent could be the old agent's.
    "agent.command": any,
    "agent.url": any,
    "agent.module": any,
    "agent.traces": (before) => before !== undefined,
    "agent.case_id": any,
    "agent.api": any,
    "agent.api_key_env": any,
    "agent.api_key_header": any,
    "agent.headers": any,
    "agent.version": any,
    "agent.model": any,
    "agent.concurrency": any,
    "agent.timeout": lower,
    "agent.retries": lower,
    "checks.read_only_tools": shrinks,
    "checks.handover_tools": grows,
    "checks.forbidden_tools": grows,
    "checks.forbidden_text": grows,
    "checks.forbidden_patterns": grows,
    "checks.output_format": added,
    "checks.length.min": higher,
    "checks.length.max": lower,
    "checks.budgets.repeated_calls": lowerFromNone,
    "checks.budgets.tool_errors": lowerFromNone,
    "checks.budgets.*": lower,
    "checks.agents.*.tools": shrinks,
    "checks.overrides.*.critical": (_, after) => after === true,
    "verify.concurrency": any,
    "verify.timeout": any,
    ...Object.fromEntries(["judge", "verify.judge"].flatMap((judge) => JUDGE_TRANSPORT.map((key) => [`${judge}.${key}`, any]))),
    "thresholds.accept": higher,
    "thresholds.reject": higher,
    "thresholds.coverage": higher,
    "thresholds.band": higher,
    "gate.alpha": higher,
    "gate.margin": lower,
    "gate.min_drop": lower,
    "gate.max_errors": lower,
    "gate.max_false_pass": lower,
    "gate.floors.pass_rate": higher,
    "gate.floors.*.*": higher,
    "gate.limits.*.*": lower,
    "stages.*.max_tier": toward("L1", "L2", "L3"),
    "stages.*.mode": toward("cascade", "full"),
    "stages.*.trials": higher,
    "stages.*.on_inconclusive": toward("warn", "fail"),
    "stages.*.audit": higher,
    "stages.*.max_extra_runs": (before, after) => removed(before, after) || Number(after) > Number(before),
    "stages.*.early_stop": toward("block_and_pass", "block", false),
    "github.protected_paths": grows,
    "github.comment": any,
    "github.forks": toward("rules", "fail"),
    "github.report_only": toward(true, false),
};
function isFree(path, before, after) {
    const rule = Object.entries(DIRECTIONS).find(([pattern]) => {
        const keys = pattern.split(".");
        return keys.length === path.length && keys.every((key, at) => key === "*" || key === path[at]);
    });
    return rule?.[1](before, after) ?? false;
}

;// CONCATENATED MODULE: ./src/bar/config.ts



const VALUE_LENGTH = 200;
/** Compares configs with their defaults filled in, so that spelling one out, or a comment, changes nothing. */
function configChanges(before, after) {
    return changesAt([], before, after);
}
function changesAt(path, before, after) {
    if ((0,fingerprint/* fingerprint */.R)(before) === (0,fingerprint/* fingerprint */.R)(after) || isFree(path, before, after))
        return [];
    const [old, now] = [sectionOf(before), sectionOf(after)];
    if (old && now) {
        const keys = [...new Set([...old.keys(), ...now.keys()])].sort();
        const inner = keys.flatMap((key) => changesAt([...path, key], old.get(key), now.get(key)));
        // A section that comes or goes is one change, not one for each of its defaults.
        if ((before && after) || (inner.length === 0 && keys.length > 0))
            return inner;
    }
    return [{ sentence: `\`${path.join(".")}\` ${describe(before, after)}.`, now: [path, after ?? null] }];
}
function sectionOf(value) {
    if (value === undefined)
        return new Map();
    const isSection = typeof value === "object" && value !== null && !Array.isArray(value);
    return isSection ? new Map(Object.entries(value)) : undefined;
}
function describe(before, after) {
    if (before === undefined)
        return `is set to ${shown(after)}`;
    if (after === undefined)
        return `is removed; it was ${shown(before)}`;
    return describeList(before, after) ?? `goes from ${shown(before)} to ${shown(after)}`;
}
/** Only the items that differ, which would be lost in a long list that is cut short. */
function describeList(before, after) {
    if (!Array.isArray(before) || !Array.isArray(after))
        return undefined;
    const without = (all, others) => all.filter((item) => !others.some((other) => (0,fingerprint/* fingerprint */.R)(other) === (0,fingerprint/* fingerprint */.R)(item)));
    const parts = Object.entries({ loses: without(before, after), gains: without(after, before) });
    const said = parts.flatMap(([verb, items]) => (items.length > 0 ? [`${verb} ${shown(items)}`] : []));
    return said.join(" and ") || undefined;
}
function shown(value) {
    return `\`${(0,cut/* cut */.Jj)(JSON.stringify(value), VALUE_LENGTH)}\``;
}

;// CONCATENATED MODULE: ./src/bar/changes.ts




/** Everything between two bars that needs approval. What can only make the gate stricter is left out. */
function barChanges(before, after) {
    const moved = {
        sentence: `The config moves from \`${before.path}\` to \`${after.path}\`.`,
        now: after.path,
    };
    const { verify, checks } = after.config;
    const metadataCounts = verify?.command !== undefined || checks.custom.length > 0;
    const byContent = (role) => role !== "cases" && role !== "baseline";
    const ofRole = (wanted) => fileChanges(before, after, (role) => role === wanted);
    return [
        ...(before.path === after.path ? [] : [moved]),
        ...configChanges(before.config, after.config),
        ...fileChanges(before, after, byContent),
        ...pinChanges(before.baseline, after.baseline, ofRole("baseline")),
        ...(before.cases === "unreadable" || after.cases === "unreadable"
            ? ofRole("cases")
            : caseChanges(before.cases, after.cases, metadataCounts)),
    ];
}
/** What an approval is given for. It outlasts commits, on either branch, that leave these changes as they are. */
function subjectOf(changes) {
    return (0,fingerprint/* fingerprint */.R)(changes.map(({ now }) => now));
}
function pinChanges(before, after, ofFile) {
    if (before === "missing")
        return [];
    return typeof before === "string" || typeof after === "string" ? ofFile : baselineChanges(before, after);
}
function fileChanges(before, after, wanted) {
    const byPath = ({ files }) => new Map(files.filter(({ role }) => wanted(role)).map((file) => [file.path, file]));
    const [old, now] = [byPath(before), byPath(after)];
    return [...new Map([...old, ...now]).values()]
        .filter(({ path }) => old.get(path)?.digest !== now.get(path)?.digest)
        .map(({ role, path }) => {
        const verb = old.has(path) ? "is edited" : "is added";
        return {
            sentence: `The ${role} file \`${path}\` ${now.has(path) ? verb : "is removed, or no longer used"}.`,
            now: [path, now.get(path)?.digest ?? null],
        };
    });
}

;// CONCATENATED MODULE: ./src/action/pull/history.ts

function sameLabel(a, b) {
    return a?.toLowerCase() === b.toLowerCase();
}
/**
 * The pull request's head when a label was last put on, or undefined where that says nothing about today's change.
 * Both times are GitHub's own, of the label and of each push, so neither a commit's date nor a force push moves them.
 */
async function headWhenLabelled(api, pull, label) {
    const time = await labelTime(api, pull.number, label);
    const fork = pull.head.repo?.full_name;
    if (time === undefined || fork === undefined)
        return undefined;
    const branch = { ...repoOf(fork), ref: `refs/heads/${pull.head.ref}`, per_page: 100 };
    const pages = api.client.paginate.iterator(api.client.rest.repos.listActivities, branch);
    for await (const { data: newestFirst } of pages) {
        // Times are in whole seconds. A push in the label's own second may have come after it.
        const push = newestFirst.find(({ timestamp }) => Date.parse(timestamp) < time);
        if (push)
            return push.after;
    }
    return undefined;
}
async function labelTime({ client, repo }, pull, label) {
    const issue = { ...repo, issue_number: pull, per_page: 100 };
    const last = (await client.paginate(client.rest.issues.listEvents, issue)).findLast((entry) => entry.event === "base_ref_changed" ||
        (entry.event === "labeled" && "label" in entry && sameLabel(entry.label.name, label)));
    return last?.event === "labeled" ? Date.parse(last.created_at) : undefined;
}

;// CONCATENATED MODULE: ./src/action/authorship.ts
const WORKFLOW_BOT = "github-actions[bot]";
/** The comments or issues that this Action wrote. Anyone can copy a marker, so the author must be the token's too. */
async function ownPosts(api, posts, marker) {
    const marked = posts.filter(({ body }) => body?.startsWith(marker));
    const byOthers = marked.some(({ user }) => user?.login !== WORKFLOW_BOT);
    const authors = [WORKFLOW_BOT, ...(byOthers ? await tokenLogins(api) : [])];
    return marked.filter(({ user }) => user && authors.includes(user.login));
}
/** REST names the owner of a personal token, and refuses an app's. GraphQL names both. */
async function tokenLogins({ client }) {
    try {
        return [(await client.rest.users.getAuthenticated()).data.login];
    }
    catch {
        return client
            .graphql("{ viewer { login } }")
            .then(({ viewer }) => [`${viewer.login.replace(/\[bot\]$/, "")}[bot]`])
            .catch(() => []);
    }
}

;// CONCATENATED MODULE: ./src/action/pull/sticky.ts



/** What a label was found to stand for, and the pull request's head at the time. */
const grantSchema = schemas/* object */.Ikc({ subject: schemas/* string */.YjP(), head: schemas/* string */.YjP().optional() });
const grantsSchema = schemas/* object */.Ikc({ approval: grantSchema.optional(), override: grantSchema.optional() });
const stateSchema = grantsSchema.extend({ version: schemas/* literal */.euz(1), run: schemas/* number */.aig(), attempt: schemas/* number */.aig() });
function markerOf(job) {
    return `<!-- tiergate:${(0,fingerprint/* fingerprint */.R)(job.checkout.config)} -->`;
}
/** Only what directly follows the marker is read: an agent's words stand further down. */
function stateIn(body, marker) {
    try {
        return stateSchema.parse(JSON.parse(/^<!-- (\{.*?\}) -->/.exec(body.slice(marker.length))?.[1] ?? ""));
    }
    catch {
        return undefined;
    }
}
/** Oldest first. There are several only after two runs have each found none. */
async function findStickies(job, pull) {
    const { client, repo } = job.api;
    const marker = markerOf(job);
    const all = await client.paginate(client.rest.issues.listComments, {
        ...repo,
        issue_number: pull,
        per_page: 100,
    });
    const own = await ownPosts(job.api, all, marker);
    return own.map(({ id, body = "" }) => ({ id, state: stateIn(body, marker) }));
}
async function readGrants(job, pull) {
    return (await findStickies(job, pull))[0]?.state ?? {};
}
/** Leaves the pull request with at most one comment for this config: the newest run's. */
async function writeSticky(job, pull, draft) {
    const { client, repo } = job.api;
    const { id: run, attempt } = job.event.run;
    const stickies = await findStickies(job, pull);
    const isNewer = ({ state }) => state !== undefined && (state.run - run || state.attempt - attempt) > 0;
    if (stickies.some(isNewer))
        return job.log.info("A newer run has written the comment, so it stays.");
    const [kept, ...doubles] = stickies;
    const { approval, override } = draft.grants ?? kept?.state ?? {};
    const state = { version: 1, run, attempt, approval, override };
    const body = `${markerOf(job)}<!-- ${JSON.stringify(state)} -->\n${draft.text}`;
    if (kept)
        await client.rest.issues.updateComment({ ...repo, comment_id: kept.id, body });
    else if (draft.create)
        await client.rest.issues.createComment({ ...repo, issue_number: pull, body });
    for (const { id } of doubles)
        await client.rest.issues.deleteComment({ ...repo, comment_id: id });
}

;// CONCATENATED MODULE: ./src/action/pull/labels.ts





/** The pull request at the commit that this run grades, with the labels that it has now. */
async function readPull({ event, api }) {
    const asOfEvent = event.payload.pull_request;
    try {
        const number = pullNumber(event);
        if (number === undefined)
            throw new Error("the merge group's branch names no pull request");
        const { data } = await api.client.rest.pulls.get({ ...api.repo, pull_number: number });
        const now = pullSchema.parse({ ...data, number });
        return { ...(asOfEvent ?? now), labels: now.labels };
    }
    catch (error) {
        // A run that is started again gets its first payload, whose labels may be long gone.
        if (asOfEvent && event.run.attempt === 1)
            return asOfEvent;
        throw new errors/* InputError */.dz(`The pull request's labels could not be read (${describeFailure(error)}).`, "Give the job the permission `pull-requests: write`, or `read`, and run it again.");
    }
}
/** A label counts only for what stood when it was put on. The cheapest proof of that is tried first. */
async function standingOf(job, pull, claim) {
    if (!carries(pull, claim.label))
        return { state: "absent" };
    const holds = { state: "holds", grant: { subject: claim.subject, head: pull.head.sha } };
    if (cameWithEvent(job, claim.label))
        return holds;
    const queued = job.event.payload.merge_group !== undefined;
    const grants = await readGrants(job, pull.number).catch(() => undefined);
    const grant = grants?.[claim.kind];
    // In the queue the change is merged with those ahead of it, so it is known by its head.
    if (grant && (grant.subject === claim.subject || (queued && grant.head === pull.head.sha)))
        return holds;
    try {
        return (await historyAgrees(job, pull, claim)) ? holds : { state: "lapsed", grant };
    }
    catch (error) {
        if (grant)
            return { state: "lapsed", grant };
        // A private fork's pushes are hidden. But the queue admits only a head on which this check has passed.
        if (queued && grants && statusOf(error) === 404)
            return holds;
        return { state: "unknown", cause: describeFailure(error) };
    }
}
function carries(pull, label) {
    return pull?.labels.some(({ name }) => sameLabel(name, label)) ?? false;
}
function cameWithEvent({ event: { payload } }, label) {
    if (payload.action === "opened")
        return carries(payload.pull_request, label);
    return payload.action === "labeled" && sameLabel(payload.label?.name, label);
}
async function historyAgrees(job, pull, claim) {
    const head = await headWhenLabelled(job.api, pull, claim.label);
    return head !== undefined && (head === pull.head.sha || (await claim.subjectAt(head)) === claim.subject);
}

;// CONCATENATED MODULE: ./src/action/pull/moved-bar.ts




/** What the checked-out pull request changes in the base's bar. */
async function movedBar(job, base, config) {
    const after = await readBar(job.checkout, { path: job.checkout.config, config });
    return compare(base, after, await openHead(job));
}
/** What an approval would have been for at an earlier head, against the commit that this head branched from. */
async function subjectAt(job, base, sha) {
    const { client, repo } = job.api;
    const span = { ...repo, basehead: `${base.sha}...${sha}`, per_page: 1 };
    const fork = (await client.rest.repos.compareCommitsWithBasehead(span)).data.merge_base_commit.sha;
    const [commit, head] = [await openCommit(job, fork), await openCommit(job, sha)];
    const path = job.checkout.config;
    const config = await configIn(head, path);
    if (typeof config === "string")
        return config;
    const then = { ...base, commit, config: await configIn(commit, base.path) };
    return subjectOf((await compare(then, await readBar(head, { path, config }), head)).changes);
}
async function compare(base, after, head) {
    const config = typeof base.config === "string" ? after.config : base.config;
    const before = await readBar(base.commit, { path: base.path, config });
    if (base.config === "missing" && before.baseline === "missing")
        return { changes: [], baseline: undefined };
    const mended = {
        sentence: "The base's config cannot be read, so any key may have changed.",
        now: after.config,
    };
    const changes = [
        ...(base.config === "unreadable" ? [mended] : []),
        ...barChanges(before, after),
        ...(await hiddenChanges(base.commit, head, after)),
    ];
    return { changes, baseline: await baselineOf(base.commit, before) };
}
function baselineOf(tree, { baseline, path, config }) {
    return typeof baseline === "string" ? undefined : tree.read(besideConfig(path, config.baseline));
}
/** What the files on the runner do not show: a submodule that holds part of the bar, and judge's replies in git. */
async function hiddenChanges(base, head, { path: file, config }) {
    const guarded = Object.values(barPatterns(config)).flatMap((all) => all.map((one) => besideConfig(file, one)));
    const cache = config.cache && besideConfig(file, `${config.cache}/`);
    const changes = [];
    for (const [path, { id, submodule }] of await head.entries()) {
        const counts = submodule
            ? guarded.some((one) => one.startsWith(`${path}/`))
            : cache && path.startsWith(cache);
        if (!counts || (await base.entries()).get(path)?.id === id)
            continue;
        const sentence = submodule
            ? `The submodule \`${path}\`, which holds part of the bar, moves to another commit.`
            : `The file \`${path}\` is committed to the judge's cache, where it would stand in for the judge.`;
        changes.push({ sentence, now: [path, id] });
    }
    return changes;
}

;// CONCATENATED MODULE: ./src/action/pull/guard.ts





/** Finds what a pull request does to the bar, and what its labels allow. `policy` is the base's. */
async function guardPull(job, base, config, policy) {
    const { changes, baseline } = await readingBase(() => movedBar(job, base, config));
    const pull = await readPull(job).catch((error) => {
        // Without an approval to look for, unknown labels can only cost an override.
        if (changes.length > 0)
            throw error;
        job.log.warning(`${error.problem} So no override applies.`);
    });
    // A pull request that is aimed at another branch is another change.
    const scoped = (subject) => (0,fingerprint/* fingerprint */.R)([pull?.base.ref, subject]);
    const check = async (claim, wanted = true) => pull && wanted ? standingOf(job, pull, claim) : { state: "absent" };
    const approval = await check({
        kind: "approval",
        label: policy.approval_label,
        subject: scoped(subjectOf(changes)),
        subjectAt: async (head) => scoped(await subjectAt(job, base, head)),
    }, changes.length > 0);
    const override = await check({
        kind: "override",
        label: policy.override_label,
        subject: scoped(pull?.head.sha),
        subjectAt: async (head) => scoped(head),
    });
    const approved = approval.state === "holds";
    const trusted = approved || changes.length === 0;
    const sentences = changes.map(({ sentence }) => job.host.mask(sentence));
    const request = {
        bar: changes.length > 0 ? { changes: sentences, approved, label: policy.approval_label } : undefined,
        override: override.state === "holds" ? policy.override_label : undefined,
        warnings: [
            ...whyNot(approval, policy.approval_label, "these changes to the bar"),
            ...whyNot(override, policy.override_label, "this commit"),
        ],
    };
    const grants = { approval: approval.grant, override: override.grant };
    return { request, trusted, baseline: trusted ? undefined : baseline, grants };
}
function whyNot(standing, label, subject) {
    const mend = "To give it again, remove it and add it back.";
    if (standing.state === "lapsed") {
        return [`The label \`${label}\` has lapsed: it was not put on for ${subject}. ${mend}`];
    }
    if (standing.state !== "unknown")
        return [];
    const cause = `GitHub did not tell whether it was put on for ${subject} (${standing.cause})`;
    return [`The label \`${label}\` does not count: ${cause}. ${mend}`];
}

;// CONCATENATED MODULE: ./src/action/untouched.ts





/** Whether a change leaves alone all that `paths` names, and Tiergate's own files. In doubt, it does not. */
async function isUntouched(job, config, base) {
    if (!config.paths?.length)
        return false;
    try {
        const before = base ?? (await beforePush(job));
        if (!before)
            return false;
        const head = await openHead(job);
        const [changed, entries] = [await changedPaths(before, head), await head.entries()];
        const watched = watcher(job.checkout.config, config, config.paths);
        // A submodule's files are not listed, so any of them may be the agent's.
        return !changed.some((path) => watched(path) || entries.get(path)?.submodule);
    }
    catch (error) {
        job.log.warning(`The changed files could not be listed (${describeFailure(error)}), so all is evaluated.`);
        return false;
    }
}
/** A new branch has a hash of zeros. */
async function beforePush(job) {
    const { name, payload } = job.event;
    const sha = name === "push" ? payload.before : undefined;
    return sha && /^(?!0+$)[0-9a-f]+$/.test(sha) ? openCommit(job, sha) : undefined;
}
function watcher(file, config, paths) {
    const matcher = (patterns) => {
        const globs = patterns.map((pattern) => globBesideConfig(file, pattern).replace(/\/$/, ""));
        const matches = picomatch_default()(globs.flatMap((glob) => [glob, glob === "." ? "**" : `${glob}/**`]), { dot: true });
        const literals = patterns.map((pattern) => besideConfig(file, pattern));
        return (path) => literals.includes(path) || matches(path);
    };
    const wanted = paths.filter((pattern) => !pattern.startsWith("!"));
    const included = wanted.length > 0 ? matcher(wanted) : () => true;
    const excluded = matcher(paths.filter((pattern) => pattern.startsWith("!")).map((not) => not.slice(1)));
    const inputs = [config.tools, config.agent.module, ...(config.agent.traces ?? [])];
    const own = matcher([
        ...Object.values(barPatterns(config)).flat(),
        ...inputs.filter((path) => path !== undefined),
    ]);
    return (path) => path === file || own(path) || (included(path) && !excluded(path));
}

;// CONCATENATED MODULE: ./src/action/plan.ts










/** Reads the event, both configs and the labels, and says what to run. It spends nothing. */
async function plan(job, access, setting) {
    const { event } = job;
    refuseUnsafe(event);
    setting.speaks = true;
    const { stage: asked, merge, ...inputs } = readInputs();
    setting.speaks = inputs.shard === undefined;
    if (event.payload.deleted)
        return { kind: "not_evaluated", why: "The branch or tag was deleted." };
    const { project, base } = await readConfigs(job, access, setting);
    const { config } = project;
    const stage = asked === "auto" ? stageFor(event, config.github.release_tags) : asked;
    setting.stage = stage;
    const guard = base && (await guardPull(job, base, config, setting.policy));
    setting.grants = guard?.grants;
    if (!guard || guard.trusted)
        setting.policy = config.github;
    if (stage !== "release" && !guard?.request.bar && (await isUntouched(job, config, base?.commit))) {
        return { kind: "not_evaluated", why: "None of the files that `paths` names has changed." };
    }
    const request = { ...inputs, ...guard?.request, stage, apiKey: access.apiKey };
    const keyless = merge ? {} : withoutKey(job, project, request, setting.policy);
    const warnings = [...(keyless.warnings ?? []), ...warningsOf(job, guard, asked === "auto" && stage)];
    return {
        kind: "planned",
        project,
        merge,
        baseline: guard?.baseline,
        request: { ...request, ...keyless, warnings },
    };
}
/** The base's comes first, so that its policy holds even where the pull request's config is broken. */
async function readConfigs(job, access, setting) {
    const { pull_request, merge_group } = job.event.payload;
    const base = pull_request || merge_group ? await readBase(job) : undefined;
    if (typeof base?.config === "object")
        setting.policy = base.config.github;
    const file = (0,external_node_path_.resolve)(job.host.cwd, access.config);
    if (!(0,external_node_fs_.existsSync)(file)) {
        const mend = "Run actions/checkout before this step, and name the file with the input `config`.";
        throw new errors/* InputError */.dz("There is no such config file.", mend, { file });
    }
    const project = await (0,load/* loadProject */.gi)(file, job.host.cwd);
    if (!base || base.config === "missing")
        setting.policy = project.config.github;
    return { project, base };
}
function warningsOf({ event }, guard, chosen) {
    const tag = tagOf(event);
    const unreleased = `The tag \`${tag}\` does not match \`github.release_tags\`, so it was not verified as a release.`;
    return [...(guard?.request.warnings ?? []), ...(tag && chosen && chosen !== "release" ? [unreleased] : [])];
}

// EXTERNAL MODULE: ./src/report/comment.ts
var comment = __webpack_require__(54231);
// EXTERNAL MODULE: ./src/report/markdown.ts
var markdown = __webpack_require__(54285);
;// CONCATENATED MODULE: ./src/action/publish/notice.ts



function describeError(error, cwd) {
    if (error instanceof errors/* InputError */.dz)
        return error.describeFrom(cwd);
    return `This is a bug in Tiergate. Please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
/** The Markdown for any outcome, so that a run with no record still replaces the last run's comment. */
function markdownOf(outcome, host, options) {
    if (outcome.kind === "evaluated")
        return host.mask((0,comment/* renderComment */.w)(outcome.record, options));
    if (outcome.kind === "not_evaluated")
        return `**⚪ Tiergate: not evaluated**\n\n${(0,markdown/* inertProse */.CH)(outcome.why)}\n`;
    const lines = host.mask(describeError(outcome.error, host.cwd)).split("\n").slice(0, 4);
    const parts = [
        "**⚠️ Error: nothing was evaluated**",
        ...lines.map(markdown/* inertProse */.CH),
        ...(options.reportOnly ? ["Report only: this does not fail the check."] : []),
        ...(options.runUrl ? [`<sub>Tiergate · [the run, with its log](<${options.runUrl}>)</sub>`] : []),
    ];
    return `${parts.join("\n\n")}\n`;
}

// EXTERNAL MODULE: ./src/report/terminal.ts + 2 modules
var terminal = __webpack_require__(23806);
// EXTERNAL MODULE: ./src/report/wording/verdict.ts
var verdict = __webpack_require__(55116);
;// CONCATENATED MODULE: ./src/action/repository/checkout.ts





/** The repository may stand in a folder of the workspace. Where git is of no use, it is the workspace. */
async function openCheckout(configPath, host) {
    const file = (0,external_node_path_.resolve)(host.cwd, configPath);
    const asked = gitIn((0,external_node_path_.dirname)(file), host.env)(["rev-parse", "--show-toplevel", "--show-prefix"]);
    const [top, prefix] = (await asked.then(String, () => undefined))?.split("\n") ?? [];
    const root = top ?? host.cwd;
    return {
        root,
        config: top ? `${prefix}${(0,external_node_path_.basename)(file)}` : fromRoot(root, file),
        git: gitIn(root, host.env),
        read: async (path) => {
            const found = isInside(path) && (await (0,promises_.stat)((0,external_node_path_.join)(root, path)).catch(() => undefined))?.isFile();
            return found ? (0,promises_.readFile)((0,external_node_path_.join)(root, path)) : undefined;
        },
        glob: (pattern) => (0,tinyglobby_dist/* glob */.TI)(pattern, { cwd: root, dot: true, expandDirectories: false }),
    };
}
function fromRoot(root, file) {
    return (0,external_node_path_.relative)(root, file).split(external_node_path_.sep).join("/");
}

;// CONCATENATED MODULE: ./src/action/publish/annotations.ts

/** GitHub shows ten of a level for each step, and the verdict takes one. */
const MOST = 9;
/** For the cases that caused the verdict, and then the other broken ones. */
function caseAnnotations({ result, decisions, transcripts }) {
    const causes = result.grounds.flatMap(({ verdict, cases }) => (verdict === "block" ? cases : []));
    const broken = result.changes.filter(({ kind }) => kind === "broken").map(({ id }) => id);
    const places = new Map(transcripts.map(({ case_id, place }) => [case_id, place]));
    const ids = [...new Set([...causes, ...broken])].filter((id) => places.has(id)).slice(0, MOST);
    return ids.flatMap((id) => {
        const place = places.get(id);
        const trace = decisions.find(({ case_id, decision }) => case_id === id && decision === "reject");
        if (!place || !trace)
            return [];
        const failed = trace.signals.filter(({ passed }) => !passed);
        const signal = failed.find(({ critical }) => critical) ?? failed[0];
        const message = (0,text_inert/* oneLine */.TN)(signal ? `${signal.name}: ${signal.detail}` : trace.reason);
        return [{ title: `Tiergate: case ${(0,text_inert/* oneLine */.TN)(id)} fails`, message, place }];
    });
}

;// CONCATENATED MODULE: ./src/action/publish/outputs.ts


function writeOutputs(outcome, stage) {
    const run = outcome.kind === "evaluated" ? outcome : undefined;
    const result = run?.record.result;
    (0,core/* setOutput */.uH)("verdict", result?.verdict ?? (outcome.kind === "failed" ? "error" : "not_evaluated"));
    (0,core/* setOutput */.uH)("stage", result?.stage ?? stage ?? "");
    (0,core/* setOutput */.uH)("pass-rate", typeof result?.pass_rate === "number" ? rounded(result.pass_rate) : "");
    (0,core/* setOutput */.uH)("false-pass-risk", result ? riskOf(result.false_pass) : "unknown");
    (0,core/* setOutput */.uH)("report-path", run ? (0,external_node_path_.join)(run.folder, "report.html") : "");
}
function rounded(share) {
    return String(Number(share.toFixed(4)));
}
/** The higher of the bounds for the passed and the deferred. A group with no evidence leaves the whole unknown. */
function riskOf(risk) {
    if (risk.state === "verified")
        return "0";
    if (risk.state !== "measured")
        return risk.state;
    const groups = [risk.passed, risk.deferred].filter(({ let_through }) => let_through > 0);
    const bounds = groups.flatMap(({ bad_among_let_through: rate }) => (rate ? [rate.upper] : []));
    return bounds.length < groups.length ? "unknown" : rounded(Math.max(0, ...bounds));
}

;// CONCATENATED MODULE: ./src/action/publish/patrol-issue.ts



/** Keeps one open issue for this config. After a person has closed it, the next fall opens another. */
async function raisePatrolIssue(job, report) {
    const { client, repo } = job.api;
    const marker = markerOf(job);
    const body = `${marker}\n${report}`;
    const open = { ...repo, state: "open", per_page: 100 };
    for await (const { data } of client.paginate.iterator(client.rest.issues.listForRepo, open)) {
        const issues = data.filter(({ pull_request }) => !pull_request);
        const [ours] = await ownPosts(job.api, issues, marker);
        if (!ours)
            continue;
        await client.rest.issues.update({ ...repo, issue_number: ours.number, body });
        return job.log.info(`Updated issue ${ours.number}.`);
    }
    const title = (0,cut/* cut */.Jj)(`Tiergate patrol: production got worse (${job.checkout.config})`, 256);
    const { data } = await client.rest.issues.create({ ...repo, title, body });
    job.log.info(`Opened issue ${data.number}.`);
}

;// CONCATENATED MODULE: ./src/action/publish/publish.ts













/** Under GitHub's limits of 1 MiB and 65,536 characters, with room for a marker. */
const SUMMARY_BYTES = 1_000_000;
const POST_BYTES = 59_000;
/** Tells the outcome in every place, and returns the exit code. No place that fails changes the verdict. */
async function publish(job, setting, outcome) {
    const { report_only: reportOnly, comment } = setting.policy;
    const code = exitCodeOf(outcome);
    const markdown = (maxBytes) => markdownOf(outcome, job.host, { maxBytes, reportOnly, runUrl: job.event.run.url });
    const result = outcome.kind === "evaluated" ? outcome.record.result : undefined;
    const pull = job.event.payload.pull_request?.number;
    writeOutputs(outcome, setting.stage);
    writeLog(job, outcome, code !== 0 && !reportOnly);
    if (setting.speaks || outcome.kind === "failed") {
        await publish_attempt(job, "summary", () => core/* summary */.z.addRaw(markdown(SUMMARY_BYTES)).write());
    }
    if (setting.speaks && pull !== undefined && comment !== "never") {
        // An override is recorded whatever the setting. A pull request that leaves the agent alone gets no new comment.
        const notable = code !== 0 || result?.overridden_by !== undefined;
        const create = notable || (comment === "always" && result !== undefined);
        const draft = { text: markdown(POST_BYTES), create, grants: setting.grants };
        await publish_attempt(job, "comment", () => writeSticky(job, pull, draft), "pull-requests");
    }
    if (setting.speaks && result?.stage === "patrol" && result.verdict === "block") {
        await publish_attempt(job, "patrol's issue", () => raisePatrolIssue(job, markdown(POST_BYTES)), "issues");
    }
    return reportOnly ? 0 : code;
}
function exitCodeOf(outcome) {
    if (outcome.kind === "evaluated")
        return outcome.record.result.exit_code;
    return outcome.kind === "failed" ? 2 : 0;
}
async function publish_attempt(job, what, write, scope) {
    try {
        await write();
    }
    catch (error) {
        const cause = describeFailure(error);
        const denied = statusOf(error) === 403 && !/rate limit/i.test(cause);
        const mend = denied ? ` It needs \`${scope}: write\`, which a fork or Dependabot never gets.` : "";
        const instead = scope ? " The job's summary has the report." : "";
        job.log.warning(`The ${what} could not be written (${cause}).${mend}${instead}`);
    }
}
function writeLog(job, outcome, failing) {
    const { log, host } = job;
    const flag = failing ? log.error : log.warning;
    if (outcome.kind === "not_evaluated") {
        log.info(`Tiergate: not evaluated. ${outcome.why}`);
    }
    else if (outcome.kind === "failed") {
        const { error } = outcome;
        flag(describeError(error, host.cwd), error instanceof errors/* InputError */.dz ? pointTo(job, error.place) : {});
    }
    else {
        const { result } = outcome.record;
        log.info((0,terminal.renderTerminal)(outcome.record, { color: false, width: 120 }));
        if (result.shard && result.exit_code === 0)
            return;
        if (result.verdict !== "pass")
            flag((0,verdict/* headline */.Pl)(result));
        for (const warning of result.warnings)
            log.warning(warning);
        for (const { title, message, place } of caseAnnotations(outcome.record)) {
            flag(message, { title, ...pointTo(job, place) });
        }
    }
}
function pointTo({ checkout, host }, place) {
    const file = place && fromRoot(checkout.root, (0,external_node_path_.resolve)(host.cwd, place.file));
    return file && isInside(file) ? { file, startLine: place.line } : {};
}

;// CONCATENATED MODULE: ./src/action/main.ts














const FAILED = 2;
const INTERRUPTED = 130;
/** Runs the Action as this process. */
async function runAction() {
    const interruption = new AbortController();
    (0,external_node_events_.setMaxListeners)(0, interruption.signal);
    for (const name of ["SIGINT", "SIGTERM"])
        process.once(name, () => interruption.abort());
    const access = readAccess();
    const host = (0,src_host/* createHost */.D)({
        cwd: process.env.GITHUB_WORKSPACE,
        secrets: [access.token, access.apiKey].filter((secret) => secret !== undefined),
        signal: interruption.signal,
        onProgress: (0,progress/* progressLines */.L)((line) => log.info(line)),
    });
    const log = createLog(host.mask);
    const code = await gate(access, host, log).catch((error) => {
        log.error(describeError(error, host.cwd));
        return FAILED;
    });
    // The cache's client leaves sockets open, which would keep the step waiting.
    process.stdout.write("", () => process.exit(code));
}
async function gate(access, host, log) {
    const file = host.env.GITHUB_EVENT_PATH;
    const event = readEvent(host.env, file ? (0,read/* parseJson */.qF)(await (0,read/* readText */.yR)(file), { file }) : {});
    const api = openApi(access.token, event.repository);
    const job = { event, api, host, log, checkout: await openCheckout(access.config, host) };
    const setting = { policy: github/* githubSchema */.N.parse({}), speaks: false };
    const outcome = await plan(job, access, setting)
        .then((next) => (next.kind === "planned" ? apply(job, next) : next))
        .catch((error) => ({ kind: "failed", error }));
    // A cancelled run has usually been replaced by a newer one, which will write the comment.
    return host.signal.aborted ? INTERRUPTED : publish(job, setting, outcome);
}


/***/ }),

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

/***/ 23806:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  renderGate: () => (/* binding */ renderGate),
  renderOutline: () => (/* binding */ renderOutline),
  renderTerminal: () => (/* binding */ renderTerminal)
});

// EXTERNAL MODULE: ./node_modules/picocolors/picocolors.js
var picocolors = __webpack_require__(57336);
var picocolors_default = /*#__PURE__*/__webpack_require__.n(picocolors);
// EXTERNAL MODULE: ./node_modules/string-width/index.js + 6 modules
var string_width = __webpack_require__(94668);
// EXTERNAL MODULE: ./src/text/cut.ts
var cut = __webpack_require__(83147);
// EXTERNAL MODULE: ./src/text/inert.ts
var inert = __webpack_require__(68983);
;// CONCATENATED MODULE: ./src/report/columns.ts

/** Lines of aligned cells, which may be coloured. `align` has an `l` or an `r` for each column. */
function columns(rows, align) {
    const widths = [...align].map((_, at) => rows.reduce((most, row) => Math.max(most, (0,string_width/* default */.A)(row[at] ?? "")), 0));
    const pad = (cell, at) => {
        const room = " ".repeat(Math.max(0, (widths[at] ?? 0) - (0,string_width/* default */.A)(cell)));
        return align[at] === "r" ? room + cell : cell + room;
    };
    return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

// EXTERNAL MODULE: ./src/report/outline.ts
var outline = __webpack_require__(52596);
// EXTERNAL MODULE: ./src/report/wording/outlines.ts
var outlines = __webpack_require__(5610);
;// CONCATENATED MODULE: ./src/report/wrap.ts

/** A word in pieces of at most `width` columns. Chinese has no spaces, so a whole sentence can be one word. */
function pieces(word, width) {
    if ((0,string_width/* default */.A)(word) <= width)
        return [word];
    const done = [];
    let piece = "";
    let used = 0;
    for (const character of word) {
        const size = (0,string_width/* default */.A)(character);
        if (used + size > width && piece !== "") {
            done.push(piece);
            [piece, used] = ["", 0];
        }
        piece += character;
        used += size;
    }
    return [...done, piece];
}
/** A line of at most `width` columns, ending in "…" if it was cut. */
function clip(text, width) {
    return (0,string_width/* default */.A)(text) <= width ? text : `${pieces(text, width - 1)[0]}…`;
}
/** One line of uncoloured text as lines of at most `width` columns. The two indents are equally wide. */
function wrap(text, width, firstIndent = "", indent = firstIndent) {
    const room = Math.max(1, width - indent.length);
    const lines = [];
    let used = Number.POSITIVE_INFINITY;
    for (const word of text.split(" ").flatMap((whole) => pieces(whole, room))) {
        const size = (0,string_width/* default */.A)(word);
        const fits = used + 1 + size <= room;
        lines.push(fits ? `${lines.pop()} ${word}` : word);
        used = fits ? used + 1 + size : size;
    }
    return lines.map((line, at) => (at === 0 ? firstIndent : indent) + line);
}

;// CONCATENATED MODULE: ./src/report/terminal.ts








const CASES_SHOWN = 8;
const LONGEST_SPAN = 1000;
const NARROWEST_NAME = 14;
/** A report longer than a screen repeats its verdict at the end, where the reader is. */
const SCREEN_LINES = 24;
const ICONS = { good: "✓", bad: "✗", warn: "!", quiet: "" };
function penFor({ color, width }) {
    const { bold, green, red, yellow, dim } = picocolors_default().createColors(color);
    return { width, bold, tones: { good: green, bad: red, warn: yellow, quiet: dim } };
}
function plain(line) {
    return (0,inert/* oneLine */.TN)(line.map((span) => (0,cut/* cut */.Jj)((0,outline/* textOf */.b6)(span), LONGEST_SPAN)).join(""));
}
function cell(span, pen, room = Number.POSITIVE_INFINITY) {
    const text = clip(plain([span]), room);
    return typeof span !== "string" && "tone" in span ? pen.tones[span.tone](text) : text;
}
/** Where no table fits: each row as its name, and then its cells with their headings. */
function stacked({ head, rows }, pen) {
    return rows.flatMap(([name = "", ...cells]) => {
        const parts = cells.map((span, at) => `${head[at + 1]} ${plain([span])}`);
        return [...wrap(plain([name]), pen.width, "  "), ...wrap(parts.join(", "), pen.width, "    ")];
    });
}
function table(content, pen) {
    const head = content.head.map((text) => text.replace(" (95% interval)", " (95%)"));
    const draw = (room) => {
        const rows = content.rows.map((row) => row.map((span, at) => cell(span, pen, at === 0 ? room : undefined)));
        return columns([head.map(pen.tones.quiet), ...rows], content.align).map((line) => `  ${line}`);
    };
    const excess = (lines) => Math.max(...lines.map((line) => (0,string_width/* default */.A)(line))) - pen.width;
    const full = draw(pen.width);
    if (excess(full) <= 0)
        return full;
    const names = Math.max(...content.rows.map(([name = ""]) => (0,string_width/* default */.A)(cell(name, pen, pen.width))));
    const narrow = draw(Math.max(NARROWEST_NAME, names - excess(full)));
    return excess(narrow) <= 0 ? narrow : stacked(content, pen);
}
function block(content, pen) {
    switch (content.kind) {
        case "table":
            return table(content, pen);
        case "paragraph":
            return wrap(plain(content.line), pen.width, "  ");
        case "warning":
            return wrap(`Warning: ${plain(content.line)}`, pen.width, "! ", "  ")
                .map(pen.tones.warn)
                .map(pen.bold);
        case "list":
            return content.items.flatMap(({ line, details }) => [
                ...wrap(plain(line), pen.width, "  - ", "    "),
                ...details.flatMap((more) => wrap((0,cut/* cut */.Jj)(plain(more), LONGEST_SPAN / 2), pen.width, "      ")),
            ]);
        case "command":
            // Left unwrapped, so that it can be copied.
            return [`    ${(0,inert/* oneLine */.TN)(content.text)}`];
    }
}
function section({ title, blocks, brief = blocks }, pen) {
    const heading = title === undefined ? [] : wrap(title, pen.width).map(pen.bold);
    return ["", ...heading, ...brief.flatMap((content) => block(content, pen))];
}
function renderOutline({ tone, headline, lead, sections }, style) {
    const pen = penFor(style);
    const verdict = wrap(plain([headline]), pen.width, `${ICONS[tone]} `, "  ")
        .map(pen.tones[tone])
        .map(pen.bold);
    const lines = [
        ...verdict,
        ...lead.flatMap((line) => wrap(plain(line), pen.width, "  ")),
        ...sections.flatMap((part) => section(part, pen)),
    ];
    return (0,inert/* withoutCommands */.Df)([...lines, ...(lines.length > SCREEN_LINES ? ["", ...verdict] : [])].join("\n"));
}
function renderTerminal(record, style) {
    return renderOutline((0,outlines/* runOutline */.cF)(record, CASES_SHOWN), style);
}
/** The verdict on two tables, for `compare`. */
function renderGate(result, style) {
    return renderOutline((0,outlines/* gateOutline */.Ax)(result, CASES_SHOWN), style);
}


/***/ }),

/***/ 19240:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   executeRun: () => (/* binding */ executeRun)
/* harmony export */ });
/* harmony import */ var _conclude_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(77090);
/* harmony import */ var _context_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(40670);
/* harmony import */ var _gather_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(41962);
/* harmony import */ var _publish_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(96384);
/* harmony import */ var _setup_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(49277);
/* harmony import */ var _shard_file_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(66804);






/** Evaluates, gates and writes the run's folder. Every shell comes through here. */
function executeRun(project, request, host) {
    return (0,_setup_js__WEBPACK_IMPORTED_MODULE_4__/* .withSetup */ ._)(project, host, request.apiKey, async (setup) => {
        if (request.stage === "patrol")
            return (await __webpack_require__.e(/* import() */ 968).then(__webpack_require__.bind(__webpack_require__, 12968))).executePatrol(setup, request);
        const context = await (0,_context_js__WEBPACK_IMPORTED_MODULE_1__/* .prepareRun */ .Z)(setup, request);
        const gathered = await (0,_gather_js__WEBPACK_IMPORTED_MODULE_2__/* .gather */ .k)(context);
        await (0,_shard_file_js__WEBPACK_IMPORTED_MODULE_5__/* .writeShard */ .mO)(context, gathered);
        return (0,_publish_js__WEBPACK_IMPORTED_MODULE_3__/* .publish */ .m)(context, gathered, (0,_conclude_js__WEBPACK_IMPORTED_MODULE_0__/* .conclude */ .E)(context, gathered));
    });
}


/***/ })

};
