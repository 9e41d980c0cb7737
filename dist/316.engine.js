export const id = 316;
export const ids = [316];
export const modules = {

/***/ 26316:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  runProcess: () => (/* binding */ runProcess)
});

// EXTERNAL MODULE: ./node_modules/commander/esm.mjs
var esm = __webpack_require__(48179);
// EXTERNAL MODULE: ./src/errors.ts
var errors = __webpack_require__(83916);
// EXTERNAL MODULE: ./src/host.ts
var src_host = __webpack_require__(82237);
// EXTERNAL MODULE: ./src/package-root.ts
var package_root = __webpack_require__(54956);
// EXTERNAL MODULE: ./src/text/inert.ts
var inert = __webpack_require__(68983);
// EXTERNAL MODULE: ./src/text/mask.ts
var mask = __webpack_require__(72019);
;// CONCATENATED MODULE: ./src/cli/cli.ts

const CONFIG_FLAG = ["--config <file>", "the config file (default: tiergate.yml)"];
function wholeNumber(value) {
    if (!/^\d{1,15}$/.test(value))
        throw new esm/* InvalidArgumentError */.Di("Give a whole number.");
    return Number(value);
}
function countOfOneOrMore(value) {
    if (wholeNumber(value) === 0)
        throw new esm/* InvalidArgumentError */.Di("Give a whole number of 1 or more.");
    return Number(value);
}
/** A share, typed as `0.1` or `10%`. */
function shareOfOne(value) {
    const share = value.endsWith("%") ? Number(value.slice(0, -1)) / 100 : Number(value);
    if (value.trim() === "" || !(share >= 0 && share <= 1)) {
        throw new esm/* InvalidArgumentError */.Di("Give a share from 0 to 1, such as 0.1 or 10%.");
    }
    return share;
}

;// CONCATENATED MODULE: ./src/cli/agree.ts

function defineAgree(cli) {
    cli
        .command("agree", "measure how well the judge agrees with people, by weighted kappa")
        .argument("<a>", "a run's folder, a baseline, labels, or a table of case_id and ratings")
        .argument("[b]", "another of those (default: the project's labels)")
        .option(...CONFIG_FLAG)
        .option("--blind", "count only labels given without seeing the judge's scores")
        .option("--record", "take table <a> as the configured judge's ratings, and record its standing")
        .option("--no-record", "leave the judge's standing as it is")
        .option("--out <file>", "where to record it (default: the config's agreement, or tiergate.agreement.json)")
        .action(async (a, b, options) => {
        const [{ agree }, { renderAgreement }] = await Promise.all([
            Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(52), __webpack_require__.e(456), __webpack_require__.e(101)]).then(__webpack_require__.bind(__webpack_require__, 94815)),
            Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(206)]).then(__webpack_require__.bind(__webpack_require__, 60206)),
        ]);
        const result = await agree({ ...options, a, b }, cli.host);
        const { saved } = result;
        const failed = saved?.state === "failed";
        if (failed)
            cli.say(`Warning: ${saved.file} was not written. ${saved.why}`);
        const exitCode = failed && (options.out !== undefined || options.record) ? 2 : 0;
        cli.finish({ json: result, text: () => renderAgreement(result, cli.style), exitCode });
    });
}

;// CONCATENATED MODULE: ./src/cli/calibrate.ts


function windowOf(value) {
    const [, size, days] = /^([1-9]\d{0,8}) ?(d|days?)?$/i.exec(value.trim()) ?? [];
    if (!size)
        throw new esm/* InvalidArgumentError */.Di("Give days, such as 30d, or a number of labels, such as 500.");
    return days ? { days: Number(size) } : { labels: Number(size) };
}
function defineCalibrate(cli) {
    cli
        .command("calibrate", "fit thresholds that keep false passes under a target")
        .argument("[inputs...]", "run folders, baselines, labels, or tables of case_id, confidence and pass (default: the baseline)")
        .option(...CONFIG_FLAG)
        .option("--false-pass <share>", "the share of bad traces that may pass (default: as last time, or 0.05)", shareOfOne)
        .option("--false-reject <share>", "the share of good traces that may be rejected (default: the same)", shareOfOne)
        .option("--window <size>", "use only the last days (30d) or the last labels (500)", windowOf)
        .option("--out <file>", "where to write (default: the config's calibration, or tiergate.calibration.json)")
        .option("--dry-run", "show the change, and write nothing")
        .option("--force", "replace a calibration even with one that has too few labels")
        .action(async (inputs, options) => {
        const [{ calibrate }, { renderCalibration }] = await Promise.all([
            Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(52), __webpack_require__.e(456), __webpack_require__.e(585)]).then(__webpack_require__.bind(__webpack_require__, 69635)),
            Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(614)]).then(__webpack_require__.bind(__webpack_require__, 53614)),
        ]);
        const result = await calibrate({ ...options, inputs }, cli.host);
        const { saved } = result;
        if (saved.state === "failed")
            cli.say(`Warning: ${saved.file} was not written. ${saved.why}`);
        // A user who named the file is counting on it. Without --out, the printed result may be all that was wanted.
        const exitCode = saved.state === "failed" && options.out !== undefined ? 2 : 0;
        cli.finish({ json: result, text: () => renderCalibration(result, cli.style), exitCode });
    });
}

// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(76760);
;// CONCATENATED MODULE: ./src/cli/compare.ts



function alpha(value) {
    const share = shareOfOne(value);
    if (share === 0 || share > 0.5)
        throw new esm/* InvalidArgumentError */.Di("Give a share over 0 and up to 0.5, such as 0.05.");
    return share;
}
function columns(value, earlier = []) {
    return [...earlier, ...value.split(",")];
}
function defineCompare(cli) {
    cli
        .command("compare", "gate two tables of results from any harness")
        .argument("<base>", "a CSV, JSON or JSONL table: case_id, pass, and optionally trial, scenario and scores")
        .argument("<candidate>", "the same table for the version under test")
        .option("--alpha <share>", "how often an unchanged agent may be blocked (default: 0.05)", alpha)
        .option("--margin <share>", "the drop that a pass must have ruled out (default: 0.1)", shareOfOne)
        .option("--min-drop <share>", "block only a drop that is larger than this (default: 0)", shareOfOne)
        .option("--max-errors <n>", "how many rows may have an empty pass (default: 0)", wholeNumber)
        .option("--fail-on-inconclusive", "exit 1 when a drop of the margin is not ruled out")
        .option("--early-stop", "replay the cases in a seeded order, and stop once a drop is certain")
        .option("--early-pass", "stop early also once a drop is ruled out")
        .option("--seed <n>", "fixes that order (default: 1)", wholeNumber)
        .option("--allow-missing", "report cases that the candidate lacks as removed, not as an error")
        .option("--lower-is-better <columns>", "numeric columns in which a rise is worse, with commas", columns)
        .option("--ignore <columns>", "numeric columns that are not dimensions, with commas", columns)
        .action(async (base, candidate, options) => {
        const [{ compareTables }, { renderGate }] = await Promise.all([
            Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(217), __webpack_require__.e(198)]).then(__webpack_require__.bind(__webpack_require__, 21989)),
            Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(806)]).then(__webpack_require__.bind(__webpack_require__, 23806)),
        ]);
        const { cwd } = cli.host;
        const result = await compareTables((0,external_node_path_.resolve)(cwd, base), (0,external_node_path_.resolve)(cwd, candidate), options);
        cli.finish({ json: result, text: () => renderGate(result, cli.style), exitCode: result.exit_code });
    });
}

;// CONCATENATED MODULE: ./src/cli/doctor.ts
function defineDoctor(_cli) { }

;// CONCATENATED MODULE: ./src/cli/health.ts

function defineHealth(cli) {
    cli
        .command("health", "find faults in the rubric from the judge's ratings, and suggest weights")
        .argument("[inputs...]", "run folders, baselines, labels, or tables of ratings (default: the baseline)")
        .option(...CONFIG_FLAG)
        .option("--pairs <file>", "suggest weights from a table of choices: more, less and, optionally, times")
        .action(async (inputs, options) => {
        const [{ health }, { renderHealth }] = await Promise.all([
            Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(52), __webpack_require__.e(456), __webpack_require__.e(313)]).then(__webpack_require__.bind(__webpack_require__, 43307)),
            Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(30)]).then(__webpack_require__.bind(__webpack_require__, 53030)),
        ]);
        const result = await health({ ...options, inputs }, cli.host);
        cli.finish({ json: result, text: () => renderHealth(result, cli.style) });
    });
}

;// CONCATENATED MODULE: ./src/cli/init.ts
function defineInit(_cli) { }

// EXTERNAL MODULE: ./src/config/load.ts
var load = __webpack_require__(61036);
// EXTERNAL MODULE: ./src/store/run-folder.ts
var run_folder = __webpack_require__(39089);
;// CONCATENATED MODULE: ./src/cli/record-output.ts


const TRACES_FLAG = ["--traces <glob...>", "recorded traces, in place of the config's agent"];
const BASELINE_FLAG = ["--baseline <file>", "in place of the config's baseline"];
const OUT_FLAG = ["--out <dir>", `the run's folder (default: ${run_folder/* DEFAULT_OUT */.xu})`];
const TRIALS_FLAG = ["--trials <number>", "runs of the agent on each case"];
/** Prints a run's record, and where its report is. */
async function finishRun(cli, record, out = run_folder/* DEFAULT_OUT */.xu, exitCode) {
    const { renderTerminal } = await Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(806)]).then(__webpack_require__.bind(__webpack_require__, 23806));
    cli.finish({
        json: record.result,
        text: () => `${renderTerminal(record, cli.style).trimEnd()}\n\nReport: ${(0,external_node_path_.join)(out, run_folder/* RUN_FILES */.al.report)}`,
        exitCode: exitCode ?? record.result.exit_code,
    });
}

;// CONCATENATED MODULE: ./src/cli/merge.ts



function defineMerge(cli) {
    cli
        .command("merge", "give one verdict from the shards of a run")
        .argument("<folders...>", "the shards' folders, or a folder that holds them")
        .option(...CONFIG_FLAG)
        .option(...BASELINE_FLAG)
        .option(...OUT_FLAG)
        .action(async (folders, { config, baseline, out }) => {
        const { mergeShards } = await Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(52), __webpack_require__.e(559), __webpack_require__.e(610), __webpack_require__.e(456), __webpack_require__.e(217), __webpack_require__.e(775), __webpack_require__.e(608), __webpack_require__.e(177)]).then(__webpack_require__.bind(__webpack_require__, 57177));
        const project = await (0,load/* loadProject */.gi)(config, cli.host.cwd);
        await finishRun(cli, await mergeShards(project, folders, { baseline, out }, cli.host), out);
    });
}

;// CONCATENATED MODULE: ./src/cli/pin.ts




function definePin(cli) {
    cli
        .command("pin", "run every configured tier on a version that you trust, and write the baseline")
        .option(...CONFIG_FLAG)
        .option(...TRACES_FLAG)
        .option(...BASELINE_FLAG)
        .option(...TRIALS_FLAG, countOfOneOrMore)
        .option("--add-trials [number]", "pool more trials with the pinned ones", countOfOneOrMore)
        .addOption(new esm/* Option */.c$("--new-cases", "pin only the cases that the baseline lacks").conflicts("addTrials"))
        .option("--resume", "reuse the traces that an interrupted pin saved")
        .action(async ({ config, addTrials, newCases, ...flags }) => {
        const [{ executePin }, { renderPin }] = await Promise.all([
            Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(52), __webpack_require__.e(559), __webpack_require__.e(456), __webpack_require__.e(217), __webpack_require__.e(775), __webpack_require__.e(962), __webpack_require__.e(886)]).then(__webpack_require__.bind(__webpack_require__, 13886)),
            Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(317)]).then(__webpack_require__.bind(__webpack_require__, 77317)),
        ]);
        const request = {
            ...flags,
            add: addTrials ? "trials" : newCases ? "cases" : undefined,
            trials: typeof addTrials === "number" ? addTrials : flags.trials,
        };
        const result = await executePin(await (0,load/* loadProject */.gi)(config, cli.host.cwd), request, cli.host);
        cli.finish({ json: result, text: () => renderPin(result, cli.style) });
    });
}

;// CONCATENATED MODULE: ./src/cli/promote.ts
function definePromote(_cli) { }

;// CONCATENATED MODULE: ./src/cli/report.ts



function defineReport(cli) {
    cli
        .command("report", "render a run's comment, page and JUnit file again, without evaluating")
        .argument("[dir]", `the run's folder (default: that of --out, or ${run_folder/* DEFAULT_OUT */.xu})`)
        .option("--out <dir>", "where to write them (default: the run's folder)")
        .action(async (given, flags) => {
        const { writeReports } = await Promise.all(/* import() */[__webpack_require__.e(610), __webpack_require__.e(608), __webpack_require__.e(531)]).then(__webpack_require__.bind(__webpack_require__, 79608));
        const dir = given ?? flags.out ?? run_folder/* DEFAULT_OUT */.xu;
        const out = flags.out ?? dir;
        const record = await (0,run_folder/* readRunFolder */.MW)((0,external_node_path_.resolve)(cli.host.cwd, dir));
        await writeReports((0,external_node_path_.resolve)(cli.host.cwd, out), record);
        // Rendering succeeded, whatever the verdict was.
        await finishRun(cli, record, out, 0);
    });
}

;// CONCATENATED MODULE: ./src/cli/review.ts
function defineReview(_cli) { }

// EXTERNAL MODULE: ./src/record/record.ts
var record = __webpack_require__(75380);
// EXTERNAL MODULE: ./src/run/shard.ts
var run_shard = __webpack_require__(66941);
;// CONCATENATED MODULE: ./src/cli/run.ts






function stageNamed(value) {
    const stage = record/* STAGES */.a.find((name) => name === value.toLowerCase());
    if (!stage)
        throw new esm/* InvalidArgumentError */.Di(`The stages are ${record/* STAGES */.a.join(", ")}.`);
    return stage;
}
function requestOf({ config: _config, dryRun: _dryRun, shard, ...flags }) {
    const { traces, baseline, trials, rulesOnly } = flags;
    return {
        ...flags,
        shard: shard === undefined ? undefined : (0,run_shard/* parseShard */.u)(shard),
        flags: [
            ...(traces ? ["--traces", ...traces] : []),
            ...(baseline ? ["--baseline", baseline] : []),
            ...(trials ? ["--trials", String(trials)] : []),
            ...(shard ? ["--shard", shard] : []),
            ...(rulesOnly ? ["--rules-only"] : []),
        ],
    };
}
function defineRun(cli) {
    cli
        .command("run", "evaluate the agent and compare it with the baseline")
        .option(...CONFIG_FLAG)
        .option("--stage <stage>", record/* STAGES */.a.join(", "), stageNamed, "pr")
        .option(...TRACES_FLAG)
        .option(...BASELINE_FLAG)
        .option(...OUT_FLAG)
        .option(...TRIALS_FLAG, countOfOneOrMore)
        .option("--shard <i/n>", "evaluate one part of the cases, for `merge` to decide")
        .option("--seed <number>", "fixes every random choice", wholeNumber)
        .option("--resume", "reuse the traces that an interrupted run saved")
        .option("--rules-only", "gate on L1 alone, whatever the stage allows")
        .option("--dry-run", "count the judge's calls and estimate their cost, without making them")
        .action(async (flags) => {
        const request = requestOf(flags);
        const project = await (0,load/* loadProject */.gi)(flags.config, cli.host.cwd);
        if (!flags.dryRun) {
            const { executeRun } = await Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(52), __webpack_require__.e(559), __webpack_require__.e(610), __webpack_require__.e(456), __webpack_require__.e(217), __webpack_require__.e(775), __webpack_require__.e(608), __webpack_require__.e(962), __webpack_require__.e(240)]).then(__webpack_require__.bind(__webpack_require__, 19240));
            return finishRun(cli, await executeRun(project, request, cli.host), flags.out);
        }
        const [{ estimateRun }, { renderEstimate }] = await Promise.all([
            Promise.all(/* import() */[__webpack_require__.e(175), __webpack_require__.e(453), __webpack_require__.e(52), __webpack_require__.e(559), __webpack_require__.e(610), __webpack_require__.e(456), __webpack_require__.e(217), __webpack_require__.e(775), __webpack_require__.e(608), __webpack_require__.e(962), __webpack_require__.e(132)]).then(__webpack_require__.bind(__webpack_require__, 87132)),
            Promise.all(/* import() */[__webpack_require__.e(901), __webpack_require__.e(610), __webpack_require__.e(38)]).then(__webpack_require__.bind(__webpack_require__, 95038)),
        ]);
        const estimate = await estimateRun(project, request, cli.host);
        cli.finish({ json: estimate, text: () => renderEstimate(estimate, cli.style) });
    });
}

;// CONCATENATED MODULE: ./src/cli/commands.ts












/** In the order of `--help`. */
const COMMANDS = [
    defineInit,
    defineDoctor,
    definePin,
    defineRun,
    defineMerge,
    defineReport,
    defineCompare,
    defineCalibrate,
    defineAgree,
    defineHealth,
    defineReview,
    definePromote,
];

// EXTERNAL MODULE: ./node_modules/cli-progress/cli-progress.js
var cli_progress = __webpack_require__(98502);
// EXTERNAL MODULE: ./src/report/progress.ts
var progress = __webpack_require__(18991);
;// CONCATENATED MODULE: ./src/cli/progress.ts


function progressDisplay(stream, interactive) {
    if (!interactive)
        return { update: (0,progress/* progressLines */.L)((line) => stream.write(`${line}\n`)), clear: () => { } };
    let shown;
    const clear = () => {
        shown?.bar.stop();
        shown = undefined;
    };
    const update = ({ phase, done, total }) => {
        if (shown?.phase !== phase)
            clear();
        if (!shown) {
            const format = total === undefined ? `${phase}: {value} traces` : `${phase} {bar} {value}/{total}`;
            const look = { format, barsize: 30, barCompleteChar: "█", barIncompleteChar: "░" };
            shown = { phase, bar: new cli_progress.SingleBar({ ...look, stream, clearOnComplete: true, linewrap: true }) };
            shown.bar.start(total ?? Number.MAX_SAFE_INTEGER, done);
        }
        shown.bar.update(done);
    };
    return { update, clear };
}

;// CONCATENATED MODULE: ./src/cli/main.ts








const BAD_INPUT = 2;
const INTERRUPTED = 130;
function usesColor({ env, stdout }) {
    if (env.NO_COLOR)
        return false;
    return env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY === true && env.TERM !== "dumb";
}
/** Runs one command line and returns its exit code. */
async function main(args, terminal) {
    const { cwd, env, signal, now, stdout, stderr } = terminal;
    const json = args.includes("--json");
    const progress = progressDisplay(stderr, stderr.isTTY === true && !env.CI);
    const host = (0,src_host/* createHost */.D)({ cwd, env, signal, now, onProgress: progress.update });
    const print = (stream, text) => {
        progress.clear();
        stream.write(`${(0,inert/* withoutCommands */.Df)(host.mask(text))}\n`);
    };
    // The escape keeps a runner from reading `##[` as a command, and parses back to the same text.
    const printJson = (value) => print(stdout, JSON.stringify((0,mask/* maskDeep */.fI)(value, host.mask), null, 2).replaceAll("##", "#\\u0023"));
    const program = new esm/* Command */.uB("tiergate")
        .description("Tells whether a change made an LLM agent worse, and how sure that is.")
        .version((0,package_root/* packageVersion */.Tl)())
        .exitOverride()
        .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) });
    let exitCode = 0;
    const cli = {
        host,
        style: { color: usesColor(terminal), width: stdout.columns || 110 },
        command: (name, summary) => program.command(name).description(summary),
        say: (line) => print(stderr, (0,inert/* printable */.g$)(line)),
        finish: (outcome) => {
            if (json)
                printJson(outcome.json);
            else
                print(stdout, outcome.text());
            exitCode = outcome.exitCode ?? 0;
        },
    };
    for (const define of COMMANDS)
        define(cli);
    for (const command of program.commands)
        command.option("--json", "print the result as JSON, and nothing else");
    try {
        await program.parseAsync(args, { from: "user" });
        return exitCode;
    }
    catch (error) {
        progress.clear();
        if (host.signal.aborted)
            return INTERRUPTED;
        if (error instanceof esm/* CommanderError */.b7 && error.exitCode === 0)
            return 0;
        if (!(error instanceof esm/* CommanderError */.b7))
            cli.say(describeError(error, cwd));
        if (json)
            printJson({ verdict: "error", reasons: [(0,errors/* messageOf */.bD)(error)] });
        return BAD_INPUT;
    }
}
function describeError(error, cwd) {
    if (error instanceof errors/* InputError */.dz)
        return `Error: ${error.describeFrom(cwd)}`;
    return `This is a bug in Tiergate. Please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}

;// CONCATENATED MODULE: ./src/cli/process.ts

/** Runs the CLI as this process. A signal ends the agents and requests first, and then the process. */
async function runProcess() {
    const interruption = new AbortController();
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
        process.once(name, () => interruption.abort());
    // A reader that has gone, as in `tiergate run | head`, must not change the exit code.
    process.stdout.on("error", () => { });
    const { env, stdout, stderr } = process;
    const terminal = { cwd: process.cwd(), env, stdout, stderr, signal: interruption.signal };
    process.exitCode = await main(process.argv.slice(2), terminal);
}


/***/ })

};
