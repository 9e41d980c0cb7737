export const id = 569;
export const ids = [569];
export const modules = {

/***/ 36108:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   W: () => (/* binding */ HARD_ERRORS),
/* harmony export */   i: () => (/* binding */ TIERS)
/* harmony export */ });
const TIERS = ["L1", "L2", "L3"];
/** The L1 signals whose failure is a hard error: a new kind of these blocks without a noise test. */
const HARD_ERRORS = [
    "has_output",
    "known_tools",
    "valid_arguments",
    "forbidden_tools",
    "forbidden_text",
];


/***/ }),

/***/ 61625:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   c: () => (/* binding */ CHECK_NAMES),
/* harmony export */   d: () => (/* binding */ checksSchema)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(92857);
/* harmony import */ var _cascade_signal_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(36108);
/* harmony import */ var _fields_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(90081);



/** The built-in checks, by the name of their signal, in the order that they are reported. */
const CHECK_NAMES = [
    "has_output",
    "output_format",
    "known_tools",
    "valid_arguments",
    "forbidden_tools",
    "forbidden_text",
    "allowed_tools",
    "expected_calls",
    "required_facts",
    "length",
    "repeated_calls",
    "tool_errors",
    "turn_budget",
    "call_budget",
    "token_budget",
    "cost_budget",
    "time_budget",
];
const amount = zod__WEBPACK_IMPORTED_MODULE_1__/* .int */ .Whr().min(0);
const argumentRule = zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([
    (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(["ignore", "any_order"]),
    zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({ pattern: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .pattern */ .T1.describe("A pattern that the argument must match.") }),
    zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({ tolerance: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().min(0).describe("How far a number may be from the expected one.") }),
]);
const outputFormat = zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([
    (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(["json"]),
    zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
        schema: zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq, zod__WEBPACK_IMPORTED_MODULE_1__/* .record */ .g1P(zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP(), zod__WEBPACK_IMPORTED_MODULE_1__/* .unknown */ .L5J())])
            .describe("A JSON Schema for the final answer, or the path of one."),
    }),
    zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({ pattern: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .pattern */ .T1.describe("A pattern that the final answer must match.") }),
]);
const length = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    min: amount.optional().describe("The fewest characters."),
    max: amount.optional().describe("The most characters."),
})
    .refine(({ min = 0, max = min }) => min <= max, {
    error: "min is over max",
    params: { mend: "Lower min, or raise max." },
});
const budgets = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    turns: amount.optional().describe("The most turns of the agent in a trace."),
    tool_calls: amount.optional().describe("The most tool calls in a trace."),
    tokens: amount.optional().describe("The most tokens in a trace."),
    cost: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().min(0).optional().describe("The most that a trace may cost."),
    seconds: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .seconds */ .YA.optional().describe("The most seconds that a trace may take."),
    repeated_calls: amount.optional().describe("The most repeated calls in a trace; otherwise none."),
    tool_errors: amount.optional().describe("The most failed calls in a trace; otherwise none."),
});
const override = zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([
    zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
        critical: zod__WEBPACK_IMPORTED_MODULE_1__/* .boolean */ .zMY().optional().describe("Whether a failure rejects the trace."),
        tier: (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(_cascade_signal_js__WEBPACK_IMPORTED_MODULE_2__/* .TIERS */ .i).optional().describe("The tier at which the check runs."),
    }),
    (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(["off"]),
    zod__WEBPACK_IMPORTED_MODULE_1__/* .literal */ .euz(false).transform(() => "off"),
]);
const customCheck = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    name: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq.optional().describe("The name of the check's signal. A module may give its own."),
    module: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq
        .optional()
        .describe("A JavaScript module whose default export is a check, or a list of them."),
    command: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .command */ .G5.optional().describe("A program that gets the case and the trace on standard input."),
    tier: (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(_cascade_signal_js__WEBPACK_IMPORTED_MODULE_2__/* .TIERS */ .i).optional().describe("The tier at which the check runs; otherwise the module's, or L1."),
    critical: zod__WEBPACK_IMPORTED_MODULE_1__/* .boolean */ .zMY()
        .optional()
        .describe("Whether a failure rejects the trace; otherwise as the module says, or true."),
    concurrency: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .positiveInteger */ .Cq.default(4).describe("Runs of the check at a time."),
    timeout: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .seconds */ .YA.default(60).describe("Seconds that one run of the check may take."),
})
    .refine((check) => (check.module === undefined) !== (check.command === undefined), {
    error: "it needs exactly one of module and command",
    params: { mend: "Give a module or a command." },
})
    .refine((check) => check.command === undefined || check.name !== undefined, {
    error: "a command needs a name for its signal",
    params: { mend: "Add a name." },
});
const eachCheck = Object.fromEntries(CHECK_NAMES.map((name) => [
    name,
    override.optional().describe(`Changes \`${name}\`, or turns it \`off\`.`),
]));
const checksSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    read_only_tools: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te.default([]).describe("Tools whose calls change nothing, as names or globs."),
    handover_tools: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te.default([]).describe("Tools that give the task to a person, as names or globs."),
    match: (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(["default", "exact", "in_order", "superset"])
        .default("default")
        .describe("How calls are compared with the expected ones, where a case does not say."),
    arguments: zod__WEBPACK_IMPORTED_MODULE_1__/* .record */ .g1P(_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq, zod__WEBPACK_IMPORTED_MODULE_1__/* .record */ .g1P(_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq, argumentRule))
        .default({})
        .describe("Rules for comparing arguments, by a tool's name or glob and then by the argument's path."),
    error_prefixes: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te
        .default(["Error"])
        .describe("A tool's result that starts with one of these is an error."),
    error_pattern: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .pattern */ .T1.optional().describe("A tool's result that matches this is an error too."),
    forbidden_tools: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te.default([]).describe("Tools that no trace may call, as names or globs."),
    forbidden_text: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te.default([]).describe("Phrases that the agent may never say."),
    forbidden_patterns: zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .pattern */ .T1), _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .pattern */ .T1])
        .transform((value) => [value].flat())
        .default([])
        .describe("Patterns that nothing the agent says may match."),
    output_format: outputFormat
        .optional()
        .describe("The final answer's format: `json`, a schema or a pattern."),
    length: length.optional().describe("Bounds on the length of the final answer."),
    budgets: budgets.prefault({}).describe("Limits on the path of one trace."),
    agents: zod__WEBPACK_IMPORTED_MODULE_1__/* .record */ .g1P(_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq, zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({ tools: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te.describe("The tools it may call, as names or globs.") }))
        .default({})
        .describe("What each of several agents may do, by its name in the trace."),
    overrides: zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej(eachCheck).prefault({}).describe("Changes to the built-in checks."),
    custom: zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(customCheck).default([]).describe("Your own checks."),
});


/***/ }),

/***/ 90081:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Cq: () => (/* binding */ positiveInteger),
/* harmony export */   G5: () => (/* binding */ command),
/* harmony export */   OZ: () => (/* binding */ url),
/* harmony export */   Qq: () => (/* binding */ text),
/* harmony export */   T1: () => (/* binding */ pattern),
/* harmony export */   Te: () => (/* binding */ texts),
/* harmony export */   Vm: () => (/* binding */ word),
/* harmony export */   YA: () => (/* binding */ seconds),
/* harmony export */   f0: () => (/* binding */ paths),
/* harmony export */   uM: () => (/* binding */ share)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(92857);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _text_pattern_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(18665);



const text = zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP().min(1);
const share = zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().min(0).max(1);
const positiveInteger = zod__WEBPACK_IMPORTED_MODULE_1__/* .int */ .Whr().min(1);
const seconds = zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().positive().max(86_400);
/** One text or a list of them, read as a list. */
const texts = zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(text), text]).transform((value) => [value].flat());
const paths = texts.refine((list) => list.length > 0, "it names no file");
/** A line for the shell, or a program and its arguments. */
const command = zod__WEBPACK_IMPORTED_MODULE_1__/* .union */ .KCZ([text, zod__WEBPACK_IMPORTED_MODULE_1__/* .array */ .YOg(zod__WEBPACK_IMPORTED_MODULE_1__/* .string */ .YjP()).min(1)]);
const url = zod__WEBPACK_IMPORTED_MODULE_1__/* .url */ .OZ5({
    protocol: /^https?$/,
    error: "expected a URL that starts with http:// or https://",
});
const pattern = text.superRefine((source, context) => {
    try {
        (0,_text_pattern_js__WEBPACK_IMPORTED_MODULE_2__/* .compilePattern */ .E)(source);
    }
    catch (error) {
        const mend = "Patterns have RE2's syntax, without back-references or look-around.";
        context.addIssue({ code: "custom", message: (0,_errors_js__WEBPACK_IMPORTED_MODULE_0__/* .messageOf */ .bD)(error), params: { mend } });
    }
});
/** One of some fixed words, in any letter case. */
function word(words) {
    const known = (value) => words.find((each) => typeof value === "string" && each.toLowerCase() === value.toLowerCase()) ?? value;
    return zod__WEBPACK_IMPORTED_MODULE_1__/* .preprocess */ .vkY(known, zod__WEBPACK_IMPORTED_MODULE_1__/* ["enum"] */ .k5n(words));
}


/***/ }),

/***/ 29991:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   T: () => (/* binding */ gateSchema)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(92857);
/* harmony import */ var _fields_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(90081);


const floorsSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    pass_rate: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM.optional().describe("The least pass rate, averaged over cases."),
    dimensions: zod__WEBPACK_IMPORTED_MODULE_1__/* .record */ .g1P(_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq, zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig()).optional().describe("The least mean rating, by dimension."),
    scenarios: zod__WEBPACK_IMPORTED_MODULE_1__/* .record */ .g1P(_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq, _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM).optional().describe("The least pass rate, by scenario."),
});
function limit(of) {
    return zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
        max: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().min(0).optional().describe("The highest mean for a trace."),
        max_rise: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().min(0).optional().describe("The largest rise over the baseline: 0.2 is 20%."),
    })
        .optional()
        .describe(`A limit on ${of}.`);
}
const limitsSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    turns: limit("the agent's turns"),
    tool_calls: limit("tool calls"),
    repeated_calls: limit("calls that repeat an earlier one"),
    tool_errors: limit("calls whose result is an error"),
    tokens: limit("the agent's tokens"),
    cost: limit("the agent's cost"),
    seconds: limit("the agent's time"),
});
const gateSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    alpha: zod__WEBPACK_IMPORTED_MODULE_1__/* .number */ .aig().gt(0).max(0.5).default(0.05).describe("How often an unchanged agent may be blocked."),
    margin: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM.default(0.1).describe("The drop that a passing run must have ruled out."),
    min_drop: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM.default(0).describe("A significant drop blocks only if it is larger than this."),
    max_errors: zod__WEBPACK_IMPORTED_MODULE_1__/* .int */ .Whr().min(0).default(0).describe("Traces that may fail to be evaluated."),
    floors: floorsSchema.optional().describe("Levels that a run must reach, with or without a baseline."),
    limits: limitsSchema.optional().describe("Limits on path measures, which otherwise never block."),
    max_false_pass: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .share */ .uM
        .optional()
        .describe("The most that the upper bound on bad traces among early passes may be."),
});


/***/ }),

/***/ 89463:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   N: () => (/* binding */ githubSchema)
/* harmony export */ });
/* harmony import */ var zod__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(92857);
/* harmony import */ var _fields_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(90081);


const githubSchema = zod__WEBPACK_IMPORTED_MODULE_1__/* .strictObject */ .rej({
    approval_label: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq.default("tiergate:approve").describe("The label that approves a moved bar."),
    override_label: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .text */ .Qq
        .default("tiergate:override")
        .describe("The label that lets a blocked commit through."),
    protected_paths: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te
        .default([])
        .describe("Globs for more files whose change needs approval, such as what the verifier imports."),
    comment: (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(["always", "on_failure", "never"])
        .default("always")
        .describe("When a pull request gets a comment."),
    forks: (0,_fields_js__WEBPACK_IMPORTED_MODULE_0__/* .word */ .Vm)(["fail", "rules"])
        .default("fail")
        .describe("What a run from a fork or Dependabot does without the judge's key: fail, or gate on L1."),
    report_only: zod__WEBPACK_IMPORTED_MODULE_1__/* .boolean */ .zMY().default(false).describe("Report the verdict, and never fail the check."),
    release_tags: _fields_js__WEBPACK_IMPORTED_MODULE_0__/* .texts */ .Te.default(["**"]).describe("Globs for the tags that get the `release` stage."),
})
    .refine((github) => github.approval_label.toLowerCase() !== github.override_label.toLowerCase(), {
    error: "one label would both approve a moved bar and override a block",
    params: { mend: "Give approval_label and override_label different names." },
});


/***/ }),

/***/ 61036:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   g2: () => (/* binding */ CONFIG_FILE),
/* harmony export */   gi: () => (/* binding */ loadProject),
/* harmony export */   o4: () => (/* binding */ parseConfig)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(83916);
/* harmony import */ var _io_read_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(99322);
/* harmony import */ var _io_validate_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(25528);
/* harmony import */ var _io_yaml_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(43473);
/* harmony import */ var _schema_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(46877);







const CONFIG_FILE = "tiergate.yml";
function parseConfig(text, file) {
    const { value, locate } = (0,_io_yaml_js__WEBPACK_IMPORTED_MODULE_5__/* .parseYaml */ .h)(text, file);
    return (0,_io_validate_js__WEBPACK_IMPORTED_MODULE_4__/* .validate */ .t)(_schema_js__WEBPACK_IMPORTED_MODULE_6__/* .configSchema */ .Q, withoutEmptyKeys(value ?? {}), locate);
}
/** A section whose lines are all commented out reads as null, and means the same as leaving it out. */
function withoutEmptyKeys(value) {
    if (typeof value !== "object" || value === null || Array.isArray(value))
        return value;
    return Object.fromEntries(Object.entries(value).filter(([, section]) => section !== null));
}
async function loadProject(path, cwd) {
    const file = (0,node_path__WEBPACK_IMPORTED_MODULE_1__.resolve)(cwd, path ?? CONFIG_FILE);
    if (!(0,node_fs__WEBPACK_IMPORTED_MODULE_0__.existsSync)(file)) {
        const mend = "Write one with `tiergate init`, or give the path of yours with --config.";
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz("There is no such config file.", mend, { file });
    }
    return { file, dir: (0,node_path__WEBPACK_IMPORTED_MODULE_1__.dirname)(file), config: parseConfig(await (0,_io_read_js__WEBPACK_IMPORTED_MODULE_3__/* .readText */ .yR)(file), file) };
}


/***/ }),

/***/ 46877:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  Q: () => (/* binding */ configSchema)
});

// EXTERNAL MODULE: ./node_modules/zod/v4/classic/schemas.js + 11 modules
var schemas = __webpack_require__(92857);
// EXTERNAL MODULE: ./node_modules/zod/v4/classic/coerce.js
var coerce = __webpack_require__(49567);
// EXTERNAL MODULE: ./src/config/fields.ts
var fields = __webpack_require__(90081);
;// CONCATENATED MODULE: ./src/config/agent.ts


const SOURCES = ["traces", "command", "url", "module"];
const headerName = schemas/* string */.YjP().regex(/^[\w-]+$/, "expected the name of a header");
const agentSchema = schemas/* strictObject */.rej({
    traces: fields/* paths */.f0.optional().describe("Recorded traces: a path, a glob or a list of them."),
    command: fields/* command */.G5.optional().describe("Runs the agent on the case that it gets on standard input."),
    url: fields/* url */.OZ.optional().describe("An HTTP endpoint that runs the agent."),
    module: fields/* text */.Qq.optional().describe("A JavaScript module whose default export runs the agent."),
    case_id: fields/* text */.Qq
        .default("case_id")
        .describe("Where a recorded trace has its case's id: a dotted path, a span attribute, or `$file`."),
    api: (0,fields/* word */.Vm)(["tiergate", "openai"])
        .optional()
        .describe("What `url` speaks; by default `openai` if it ends in /chat/completions, else `tiergate`."),
    api_key_env: fields/* text */.Qq.optional().describe("The environment variable that holds the key for `url`."),
    api_key_header: headerName
        .default("Authorization")
        .describe("The header for that key, which in `Authorization` is sent as a bearer token."),
    headers: schemas/* record */.g1P(headerName, coerce/* string */.Yj())
        .default({})
        .describe("Further headers for `url`, which should hold no secret."),
    version: coerce/* string */.Yj().optional().describe("Names the agent in reports, in place of the commit."),
    model: fields/* text */.Qq.optional().describe("The agent's model, where its traces do not name it."),
    concurrency: fields/* positiveInteger */.Cq.default(4).describe("Runs of the agent at a time."),
    timeout: fields/* seconds */.YA.default(120).describe("Seconds that one run of the agent may take."),
    retries: schemas/* int */.Whr().min(0).max(10).default(2).describe("Further tries after a fault that may pass."),
})
    .refine((agent) => SOURCES.filter((source) => agent[source] !== undefined).length === 1, {
    error: "it needs exactly one source of traces",
    params: { mend: `Give one of: ${SOURCES.join(", ")}.` },
});

// EXTERNAL MODULE: ./src/config/checks.ts
var checks = __webpack_require__(61625);
// EXTERNAL MODULE: ./src/config/gate.ts
var gate = __webpack_require__(29991);
// EXTERNAL MODULE: ./src/config/github.ts
var github = __webpack_require__(89463);
;// CONCATENATED MODULE: ./src/config/judge.ts


const byHeader = schemas/* record */.g1P(schemas/* string */.YjP().regex(/^[\w-]+$/), fields/* text */.Qq, { error: "expected texts by header name" });
const dollars = schemas/* number */.aig().min(0);
/** Fields of a request that the judge depends on. */
const OWN_FIELDS = ["model", "messages", "stream"];
const endpointFields = {
    model: fields/* text */.Qq.describe("The judge's model, which should be clearly stronger than the agent's."),
    base_url: fields/* url */.OZ.optional().describe("An OpenAI-compatible endpoint; else OPENAI_BASE_URL, else OpenAI's."),
    api_key_env: schemas/* union */.KCZ([schemas/* string */.YjP().regex(/^[A-Za-z_]\w*$/, "expected a variable's name, not the key"), schemas/* literal */.euz(false)])
        .default("OPENAI_API_KEY")
        .describe("The environment variable that holds the key, or false if the endpoint needs none."),
    api_version: fields/* text */.Qq.optional().describe("Azure's `api-version`, which also sends the key as `api-key`."),
    headers: byHeader.default({}).describe("Extra headers that are not secret."),
    header_env: byHeader
        .default({})
        .describe("Secret headers, each with the environment variable that holds its value."),
    body: schemas/* record */.g1P(schemas/* string */.YjP(), schemas/* unknown */.L5J())
        .refine((body) => !OWN_FIELDS.some((field) => field in body), {
        error: `it cannot set ${OWN_FIELDS.join(", ")}`,
        params: { mend: "Remove that field." },
    })
        .default({})
        .describe("Extra fields of each request, such as `reasoning_effort`; null leaves a field out."),
    max_output_tokens: fields/* positiveInteger */.Cq.optional().describe("The most tokens in a reply, reasoning included."),
    prices: schemas/* strictObject */.rej({
        input: dollars.describe("US dollars for a million input tokens."),
        cached_input: dollars.optional().describe("The same for tokens from the provider's prompt cache."),
        output: dollars.describe("US dollars for a million output tokens."),
    })
        .optional()
        .describe("What the model costs. Without it, only tokens are reported."),
};
const endpointSchema = schemas/* strictObject */.rej(endpointFields);
const sharedFields = {
    ...endpointFields,
    background: fields/* text */.Qq.optional().describe("What the judge should know about the product and its users."),
    concurrency: fields/* positiveInteger */.Cq.default(8).describe("Requests at a time; fewer while the server answers 429."),
    // Node's fetch gives up on a silent server after five minutes, whatever it is told.
    timeout: schemas/* number */.aig().positive().max(300).default(60).describe("Seconds that one request may take."),
    retries: schemas/* int */.Whr().min(0).max(20).default(5).describe("Further tries after a fault that may pass."),
    limits: schemas/* strictObject */.rej({
        requests: schemas/* int */.Whr().min(0).optional().describe("The most requests in a run, retries included."),
        tokens: schemas/* int */.Whr().min(0).optional().describe("The most input and output tokens in a run."),
        usd: dollars.optional().describe("The most US dollars in a run."),
    })
        .prefault({})
        .describe("Caps on this judge's spend. Traces past a cap are errors."),
    cache_mb: schemas/* number */.aig().positive().default(100).describe("The size past which the cache drops old replies."),
};
const votes = fields/* positiveInteger */.Cq.max(15);
const NEEDS_PRICES = {
    path: ["limits", "usd"],
    error: "a cap on cost needs prices",
    params: { mend: "Give prices for every model of this judge, or cap tokens instead." },
};
const judgeSchema = schemas/* strictObject */.rej({
    ...sharedFields,
    max_trace_chars: schemas/* int */.Whr()
        .min(1000)
        .default(100_000)
        .describe("The characters of a trace that the judge sees; a longer one is cut to fit."),
    votes: votes.default(1).describe("How many times each model is asked; the majority counts."),
    vote_on: (0,fields/* word */.Vm)(["all", "close"])
        .default("all")
        .describe("`close` takes the further votes only near a threshold and on `must_pass` cases."),
    panel: schemas/* array */.YOg(endpointSchema)
        .default([])
        .describe("Further models that must agree; one without `base_url` shares the judge's endpoint and key."),
    per_dimension: schemas/* boolean */.zMY().default(false).describe("Send one request for each dimension."),
})
    .refine((judge) => judge.limits.usd === undefined || [judge, ...judge.panel].every(({ prices }) => prices), NEEDS_PRICES);
/** The L3 judge. */
const verifyJudgeSchema = schemas/* strictObject */.rej({
    ...sharedFields,
    votes: votes.default(3).describe("How many times the model is asked; the majority counts."),
})
    .refine((judge) => judge.limits.usd === undefined || judge.prices, NEEDS_PRICES);

;// CONCATENATED MODULE: ./src/config/review.ts


const shares = schemas/* strictObject */.rej({
    undecided: fields/* share */.uM.default(1).describe("Of traces that no tier could decide."),
    low_score: fields/* share */.uM.default(1).describe("Of traces that the judge rated under 3 on a dimension."),
    judge_unsure: fields/* share */.uM.default(0.15).describe("Of traces where the judge's own confidence is under 0.8."),
    failed_rule: fields/* share */.uM.default(0.1).describe("Of traces that a critical rule rejected."),
    extreme_score: fields/* share */.uM.default(0.05).describe("Of traces with top marks on every dimension."),
    random: fields/* share */.uM.default(0.02).describe("Of all traces."),
});
const reviewSchema = schemas/* strictObject */.rej({
    max_traces: fields/* positiveInteger */.Cq
        .max(5000)
        .default(100)
        .describe("The most traces in a run's queue. Past it, every share shrinks alike."),
    shares: shares.prefault({}).describe("The share of each kind of trace that is queued."),
});
const REDACTION_KINDS = ["email", "card", "phone"];
const redaction = schemas/* strictObject */.rej({
    pattern: fields/* pattern */.T1.describe("What to replace."),
    with: schemas/* string */.YjP().default("[redacted]").describe("The text that takes its place, as written."),
});
const redact = schemas/* strictObject */.rej({
    kinds: schemas/* preprocess */.vkY((value) => [value].flat(), schemas/* array */.YOg((0,fields/* word */.Vm)(REDACTION_KINDS)))
        .default([...REDACTION_KINDS])
        .describe("Built-in kinds of personal data, each replaced by a stand-in of the same shape."),
    patterns: schemas/* array */.YOg(schemas/* preprocess */.vkY((value) => (typeof value === "string" ? { pattern: value } : value), redaction))
        .default([])
        .describe("Your own patterns, each alone or with the text that replaces it."),
    fields: fields/* texts */.Te.default([]).describe("Keys in inputs, arguments and results whose values are replaced."),
});
const promoteSchema = schemas/* strictObject */.rej({
    to: fields/* text */.Qq.optional().describe("The JSONL file that gets new cases. The default is a file of `cases`."),
    redact: redact.prefault({}).describe("What is taken out of new cases and exported traces."),
});

// EXTERNAL MODULE: ./src/cascade/signal.ts
var signal = __webpack_require__(36108);
;// CONCATENATED MODULE: ./src/config/stages.ts



const thresholdsSchema = schemas/* strictObject */.rej({
    accept: fields/* share */.uM.default(0.8).describe("The confidence from which a trace passes."),
    reject: fields/* share */.uM.default(0.4).describe("The confidence up to which a trace is rejected."),
    coverage: fields/* share */.uM.default(0.6).describe("The share of expected signals that a decision needs."),
    band: fields/* share */.uM.default(0.02).describe("A confidence this near a threshold goes to the next tier."),
})
    .refine(({ accept, reject }) => reject < accept, {
    error: "reject is not under accept",
    params: { mend: "Lower reject, or raise accept." },
});
function stageSchema(defaults) {
    return schemas/* strictObject */.rej({
        max_tier: (0,fields/* word */.Vm)(signal/* TIERS */.i).default(defaults.max_tier).describe("The deepest tier that the stage uses."),
        mode: (0,fields/* word */.Vm)(["cascade", "full"])
            .default(defaults.mode)
            .describe("`cascade` stops at the tier that settles a trace; `full` runs all, unless L1 rejects."),
        trials: fields/* positiveInteger */.Cq.default(defaults.trials).describe("Runs of the agent on each case."),
        on_inconclusive: (0,fields/* word */.Vm)(["warn", "fail"])
            .default(defaults.on_inconclusive)
            .describe("Whether an inconclusive run fails the check."),
        audit: fields/* share */.uM.default(0).describe("The share of traces let through early that L3 checks at random."),
        confirm: schemas/* boolean */.zMY().default(true).describe("Run three more trials of cases whose trials disagree."),
        further_batch: schemas/* boolean */.zMY()
            .default(defaults.further_batch)
            .describe("Run one more batch of trials if the first is inconclusive."),
        max_extra_runs: schemas/* int */.Whr().min(0).optional().describe("The most runs that those two may add."),
        early_stop: schemas/* union */.KCZ([schemas/* boolean */.zMY(), (0,fields/* word */.Vm)(["block", "block_and_pass"])])
            .default(false)
            .transform((value) => (value === true ? "block" : value))
            .describe("Stop once a drop is certain (`true` or `block`), or also once it is ruled out."),
    })
        .prefault({});
}
const ONE_LOOK = { mode: "cascade", trials: 1, on_inconclusive: "warn", further_batch: false };
const stagesSchema = schemas/* strictObject */.rej({
    push: stageSchema({ ...ONE_LOOK, max_tier: "L1" }),
    pr: stageSchema({ ...ONE_LOOK, max_tier: "L2" }),
    release: stageSchema({
        max_tier: "L3",
        mode: "full",
        trials: 4,
        on_inconclusive: "fail",
        further_batch: true,
    }),
    patrol: stageSchema({ ...ONE_LOOK, max_tier: "L2" }),
})
    .refine((stages) => stages.release.early_stop !== "block_and_pass", {
    path: ["release", "early_stop"],
    error: "a release never passes early",
    params: { mend: "Use early_stop: block." },
});

;// CONCATENATED MODULE: ./src/config/verify.ts



const verifySchema = schemas/* strictObject */.rej({
    labels: fields/* paths */.f0.optional().describe("Files of people's labels, which outrank every other source."),
    outcome: schemas/* boolean */.zMY().default(false).describe("Take the trace's `outcome` as the truth."),
    command: fields/* command */.G5.optional().describe("A verifier that gets the case and the trace on standard input."),
    judge: verifyJudgeSchema.optional().describe("A stronger judge, which sees the reference answer."),
    concurrency: fields/* positiveInteger */.Cq.default(4).describe("Runs of the verifier at a time."),
    timeout: fields/* seconds */.YA.default(120).describe("Seconds that one run of the verifier may take."),
})
    .refine((verify) => verify.labels || verify.outcome || verify.command || verify.judge, {
    error: "it names no source of truth",
    params: { mend: "Give outcome: true, a command, a judge or labels, or leave verify out." },
});

;// CONCATENATED MODULE: ./src/config/schema.ts










/** `tiergate.yml`. This schema and its sections own every default. */
const configSchema = schemas/* strictObject */.rej({
    cases: fields/* paths */.f0.describe("The regression set: a path, a glob or a list of them."),
    tools: fields/* text */.Qq.optional().describe("Tool definitions, in OpenAI, Anthropic or MCP form."),
    agent: agentSchema.describe("Where traces come from."),
    checks: checks/* checksSchema */.d.prefault({}).describe("L1: the rules."),
    rubric: fields/* text */.Qq.default("agent-quality").describe("A bundled rubric's name, or a path."),
    judge: judgeSchema.optional().describe("L2: the judge. Leave it out for no L2."),
    verify: verifySchema.optional().describe("L3: the source of truth. Leave it out for no L3."),
    baseline: fields/* text */.Qq.default("tiergate.baseline.jsonl").describe("The file that `pin` writes."),
    calibration: fields/* text */.Qq
        .default("tiergate.calibration.json")
        .describe("The file that `calibrate` writes. Where it exists, its thresholds apply."),
    agreement: fields/* text */.Qq
        .default("tiergate.agreement.json")
        .describe("The file that `agree` writes, which gives the judge its standing."),
    history: fields/* text */.Qq
        .optional()
        .describe("The file that gets a line for each run. The default is `history.jsonl` in the run's folder."),
    cache: schemas/* union */.KCZ([fields/* text */.Qq, schemas/* literal */.euz(false)])
        .default(".tiergate/cache")
        .describe("The folder for the judge's replies, or false."),
    thresholds: thresholdsSchema.prefault({}).describe("How a trace is decided."),
    gate: gate/* gateSchema */.T.prefault({}).describe("How a run is decided."),
    stages: stagesSchema.prefault({}).describe("What each stage runs."),
    pin: schemas/* strictObject */.rej({ trials: fields/* positiveInteger */.Cq.default(4).describe("Runs of the agent on each case.") })
        .prefault({})
        .describe("How the baseline is made."),
    patrol: schemas/* strictObject */.rej({
        traces: fields/* paths */.f0.optional().describe("Production traces. The default is `agent.traces`."),
        scenario_field: fields/* text */.Qq.default("scenario").describe("The field of a trace that names its scenario."),
        sample: fields/* positiveInteger */.Cq.default(200).describe("Traces evaluated in a run, however many there are."),
        window: fields/* positiveInteger */.Cq.default(14).describe("How many earlier runs a run is compared with."),
    })
        .prefault({})
        .describe("The `patrol` stage's sample of production."),
    review: reviewSchema.prefault({}).describe("Which traces a run queues for people."),
    promote: promoteSchema.prefault({}).describe("How labelled traces become cases."),
    seed: schemas/* int */.Whr().min(0).default(1).describe("Fixes every random choice."),
    paths: fields/* texts */.Te
        .optional()
        .describe("Globs for the agent's files. The Action evaluates nothing when none of them changed."),
    github: github/* githubSchema */.N.prefault({}).describe("How the Action behaves."),
});


/***/ }),

/***/ 82237:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   D: () => (/* binding */ createHost),
/* harmony export */   a: () => (/* binding */ withSecrets)
/* harmony export */ });
/* harmony import */ var _text_mask_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(72019);

function createHost(options = {}) {
    const env = options.env ?? process.env;
    return {
        cwd: options.cwd ?? process.cwd(),
        env,
        mask: (0,_text_mask_js__WEBPACK_IMPORTED_MODULE_0__/* .createMask */ .Px)([...(0,_text_mask_js__WEBPACK_IMPORTED_MODULE_0__/* .secretsIn */ .VY)(env), ...(options.secrets ?? [])]),
        now: options.now ?? (() => new Date()),
        signal: options.signal ?? new AbortController().signal,
        onProgress: options.onProgress ?? (() => { }),
    };
}
/** The same host, also hiding `secrets`. */
function withSecrets(host, secrets) {
    const more = (0,_text_mask_js__WEBPACK_IMPORTED_MODULE_0__/* .createMask */ .Px)(secrets.filter((secret) => secret !== undefined));
    return { ...host, mask: (text) => host.mask(more(text)) };
}


/***/ }),

/***/ 99322:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   D4: () => (/* binding */ decode),
/* harmony export */   Se: () => (/* binding */ readLines),
/* harmony export */   qF: () => (/* binding */ parseJson),
/* harmony export */   sS: () => (/* binding */ readJsonLines),
/* harmony export */   yR: () => (/* binding */ readText)
/* harmony export */ });
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(51455);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs_promises__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(83916);
/* harmony import */ var _limits_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(30351);




const utf8 = new TextDecoder("utf-8", { fatal: true });
const NEWLINE = 10;
function decode(bytes, place) {
    try {
        return utf8.decode(bytes);
    }
    catch {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz("This is not UTF-8 text.", 'Save the file as UTF-8. In a spreadsheet, choose "CSV UTF-8".', place);
    }
}
function unreadable(file, error) {
    const code = (0,_errors_js__WEBPACK_IMPORTED_MODULE_2__/* .codeOf */ .$N)(error);
    if (code === undefined)
        return error;
    if (code === "ENOENT")
        return new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz("There is no such file.", "Check the path.", { file });
    if (code === "EISDIR")
        return new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz("This is a folder, not a file.", "Name a file.", { file });
    return new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`The file cannot be read (${code}).`, "Check its path and permissions.", { file });
}
async function readText(file) {
    try {
        if ((await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.stat)(file)).size > _limits_js__WEBPACK_IMPORTED_MODULE_3__/* .LIMITS */ .b1.fileBytes) {
            const problem = `The file is over the limit of ${(0,_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .describeBytes */ .nI)(_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .LIMITS */ .b1.fileBytes)}.`;
            throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(problem, "Split it, or use JSONL, which is streamed.", { file });
        }
        return decode(await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.readFile)(file), { file });
    }
    catch (error) {
        throw unreadable(file, error);
    }
}
/** Streams the lines that are not blank. `node:readline` is over twice as slow, and has no limit on a line. */
async function* readLines(file) {
    let held = [];
    let heldBytes = 0;
    let line = 1;
    const hold = (bytes) => {
        held.push(bytes);
        heldBytes += bytes.length;
        if (heldBytes <= _limits_js__WEBPACK_IMPORTED_MODULE_3__/* .LIMITS */ .b1.traceBytes)
            return;
        const problem = `The line is over the limit of ${(0,_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .describeBytes */ .nI)(_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .LIMITS */ .b1.traceBytes)}.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(problem, "Write one record a line, without bulky data.", { file, line });
    };
    const take = () => {
        const place = { file, line: line++ };
        const text = decode(held.length === 1 ? held[0] : Buffer.concat(held), place);
        held = [];
        heldBytes = 0;
        return text.trim() === "" ? [] : [{ text, place }];
    };
    try {
        for await (const chunk of (0,node_fs__WEBPACK_IMPORTED_MODULE_0__.createReadStream)(file, { highWaterMark: 1 << 20 })) {
            let start = 0;
            for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
                hold(chunk.subarray(start, end));
                start = end + 1;
                for (const found of take())
                    yield found;
            }
            hold(chunk.subarray(start));
        }
        yield* take();
    }
    catch (error) {
        throw unreadable(file, error);
    }
}
function parseJson(text, place) {
    let value;
    try {
        value = JSON.parse(text);
    }
    catch (error) {
        // V8 quotes a few characters around the fault, which could be part of a secret.
        const cause = (0,_errors_js__WEBPACK_IMPORTED_MODULE_2__/* .messageOf */ .bD)(error).replace(/, (\.\.\.)?".*$/s, "");
        const offset = /at position (\d+)/.exec(cause)?.[1];
        const line = place.line ?? (offset ? text.slice(0, Number(offset)).split("\n").length : undefined);
        const mend = place.line ? "Mend the line: JSONL holds one whole JSON object a line." : "Mend the JSON.";
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`This is not valid JSON: ${cause}.`, mend, { file: place.file, line });
    }
    if ((0,_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .nestsTooDeep */ .qK)(value)) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_2__/* .InputError */ .dz(`The data nests over ${_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .LIMITS */ .b1.nesting} levels deep.`, "Flatten it.", place);
    }
    return value;
}
async function* readJsonLines(file) {
    for await (const { text, place } of readLines(file))
        yield { value: parseJson(text, place), place };
}


/***/ }),

/***/ 25528:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   t: () => (/* binding */ validate)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _text_phrases_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(16925);


/** Parses a user's data, or throws an error that gives the place, the cause and the mend of its first fault. */
function validate(schema, value, where) {
    const parsed = schema.safeParse(value);
    if (parsed.success)
        return parsed.data;
    const locate = typeof where === "function" ? where : () => where;
    const issue = mostTelling(parsed.error.issues, []);
    if (issue.code === "unrecognized_keys") {
        const key = issue.keys[0];
        const known = keysAt(schema, issue.path);
        const guess = (0,_text_phrases_js__WEBPACK_IMPORTED_MODULE_1__/* .nearest */ .pA)(key, known);
        const mend = guess ? `Did you mean "${guess}"?` : `Remove it. The keys here are: ${known.join(", ")}.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`Unknown key "${nameOf([...issue.path, key])}".`, mend, locate([...issue.path, key]));
    }
    const name = issue.path.length === 0 ? "The content" : `"${nameOf(issue.path)}"`;
    if (issue.code !== "custom" && valueAt(value, issue.path) === undefined) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`${name} is missing.`, "Add it.", locate(issue.path));
    }
    const mend = issue.code === "custom" ? issue.params?.mend : undefined;
    const cause = issue.message.replace(/^Invalid input: /, "").replace(/\.$/, "");
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`${name} is not valid: ${cause}.`, String(mend ?? "Correct it."), locate(issue.path));
}
/** A mistyped key explains a missing one, and of a union's options the one that got deepest was meant. */
function mostTelling(issues, prefix) {
    const first = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
    const issue = { ...first, path: [...prefix, ...first.path] };
    if (issue.code !== "invalid_union" || issue.errors.length === 0)
        return issue;
    const options = issue.errors.map((errors) => mostTelling(errors, issue.path));
    const depth = ({ path, code }) => path.length + (code === "invalid_type" ? 0 : 0.5);
    return options.reduce((best, option) => (depth(option) > depth(best) ? option : best));
}
function nameOf(path) {
    const parts = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
    return parts.join("").replace(/^\./, "");
}
function valueAt(value, path) {
    return path.reduce((inner, key) => inner?.[key], value);
}
/** The keys that a schema allows in the object at `path`. */
function keysAt(schema, path) {
    const { def } = schema._zod;
    const [key, ...rest] = path;
    if (def.type === "union")
        return def.options.flatMap((option) => keysAt(option, path));
    if (def.type === "pipe")
        return [...keysAt(def.in, path), ...keysAt(def.out, path)];
    if ("innerType" in def)
        return keysAt(def.innerType, path);
    if (def.type === "array")
        return keysAt(def.element, rest);
    if (def.type === "record")
        return keysAt(def.valueType, rest);
    if (def.type !== "object")
        return [];
    if (key === undefined)
        return Object.keys(def.shape);
    const inner = def.shape[String(key)];
    return inner ? keysAt(inner, rest) : [];
}


/***/ }),

/***/ 79288:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   p: () => (/* binding */ checkVersion)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);

/** Refuses a stored file that a later release wrote, before its shape is mistaken for damage. */
function checkVersion(value, newest, what, place) {
    const version = value?.version;
    if (typeof version !== "number" || version <= newest)
        return;
    const problem = `This ${what} has format version ${version}, and this release reads up to ${newest}.`;
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(problem, "Upgrade Tiergate.", place);
}


/***/ }),

/***/ 75419:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   f8: () => (/* binding */ writeWhole),
/* harmony export */   i7: () => (/* binding */ jsonLines),
/* harmony export */   mP: () => (/* binding */ unwritable)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(77598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(51455);
/* harmony import */ var node_fs_promises__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs_promises__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_2__);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(83916);




const BATCH_LENGTH = 1 << 20;
/** Writes a file and its folders. After a kill or a full disk, the file is the old one or the new one, whole. */
async function writeWhole(file, content) {
    const draft = `${file}.${(0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.randomUUID)()}.tmp`;
    try {
        await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.mkdir)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.dirname)(file), { recursive: true });
        const handle = await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.open)(draft, "wx");
        try {
            for (const batch of typeof content === "string" ? [content] : batched(content)) {
                await handle.writeFile(batch);
            }
            await handle.sync();
        }
        finally {
            await handle.close();
        }
        await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.rename)(draft, file);
    }
    catch (error) {
        await (0,node_fs_promises__WEBPACK_IMPORTED_MODULE_1__.rm)(draft, { force: true }).catch(() => { });
        throw unwritable(file, error);
    }
}
function unwritable(file, error) {
    const code = (0,_errors_js__WEBPACK_IMPORTED_MODULE_3__/* .codeOf */ .$N)(error);
    if (code === undefined)
        return error;
    const mend = code === "ENOSPC" ? "Free some disk space." : "Check its path and permissions.";
    return new _errors_js__WEBPACK_IMPORTED_MODULE_3__/* .InputError */ .dz(`The file cannot be written (${code}).`, mend, { file });
}
function* batched(parts) {
    let batch = "";
    for (const part of parts) {
        batch += part;
        if (batch.length < BATCH_LENGTH)
            continue;
        yield batch;
        batch = "";
    }
    yield batch;
}
function* jsonLines(values) {
    for (const value of values)
        yield `${JSON.stringify(value)}\n`;
}


/***/ }),

/***/ 43473:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   h: () => (/* binding */ parseYaml)
/* harmony export */ });
/* harmony import */ var yaml__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(38815);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(83916);
/* harmony import */ var _limits_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(30351);



function parseYaml(text, file) {
    const lineCounter = new yaml__WEBPACK_IMPORTED_MODULE_0__/* .LineCounter */ .HN();
    const document = (0,yaml__WEBPACK_IMPORTED_MODULE_0__/* .parseDocument */ .Tp)(text, { lineCounter, merge: true, prettyErrors: false });
    const lineAt = (offset) => lineCounter.linePos(offset).line;
    const [fault] = document.errors;
    if (fault) {
        const mend = "Mend the YAML: indent with spaces, and quote a value that starts with * or holds a colon.";
        const place = { file, line: lineAt(fault.pos[0]) };
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz(`This is not valid YAML: ${fault.message}.`, mend, place);
    }
    const locate = (path) => ({ file, line: lineAt(offsetOf(document.contents, path) ?? 0) });
    return { value: plainValue(document, file), document, locate };
}
function plainValue(document, file) {
    let value;
    try {
        value = document.toJS({ maxAliasCount: _limits_js__WEBPACK_IMPORTED_MODULE_2__/* .LIMITS */ .b1.yamlAliases });
    }
    catch (error) {
        const mend = `Quote a value that starts with *, and use at most ${_limits_js__WEBPACK_IMPORTED_MODULE_2__/* .LIMITS */ .b1.yamlAliases} aliases.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz(`The YAML cannot be read: ${(0,_errors_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(error)}.`, mend, { file });
    }
    if ((0,_limits_js__WEBPACK_IMPORTED_MODULE_2__/* .nestsTooDeep */ .qK)(value)) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_1__/* .InputError */ .dz(`The data nests over ${_limits_js__WEBPACK_IMPORTED_MODULE_2__/* .LIMITS */ .b1.nesting} levels deep.`, "Flatten it.", { file });
    }
    return value;
}
/** Where the last key of `path` that the document has begins. */
function offsetOf(node, [key, ...rest]) {
    if (key === undefined)
        return undefined;
    if ((0,yaml__WEBPACK_IMPORTED_MODULE_0__/* .isSeq */ .oP)(node)) {
        const item = node.items[Number(key)];
        return offsetOf(item, rest) ?? ((0,yaml__WEBPACK_IMPORTED_MODULE_0__/* .isNode */ .Ll)(item) ? item.range?.[0] : undefined);
    }
    if (!(0,yaml__WEBPACK_IMPORTED_MODULE_0__/* .isMap */ .jh)(node))
        return undefined;
    const pair = node.items.find((item) => (0,yaml__WEBPACK_IMPORTED_MODULE_0__/* .isScalar */ .jn)(item.key) && String(item.key.value) === String(key));
    return pair && (0,yaml__WEBPACK_IMPORTED_MODULE_0__/* .isScalar */ .jn)(pair.key) ? (offsetOf(pair.value, rest) ?? pair.key.range?.[0]) : undefined;
}


/***/ }),

/***/ 30351:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   b1: () => (/* binding */ LIMITS),
/* harmony export */   nI: () => (/* binding */ describeBytes),
/* harmony export */   qK: () => (/* binding */ nestsTooDeep)
/* harmony export */ });
const MB = 1024 * 1024;
/** Input past one of these is refused. Each is far above what real agents produce. */
const LIMITS = {
    /** One trace, which is one line of a JSONL file or all that an agent prints. */
    traceBytes: 32 * MB,
    /** A file that is read whole: a config, a rubric, tools, or cases, traces and tables that are not JSONL. */
    fileBytes: 256 * MB,
    judgeReplyBytes: 2 * MB,
    /** Arrays and objects inside one another. */
    nesting: 200,
    yamlAliases: 1000,
};
function describeBytes(bytes) {
    return `${bytes / MB} MB`;
}
/** Whether a parsed value nests deeper than the limit, past which recursive code would overflow the stack. */
function nestsTooDeep(value, room = LIMITS.nesting) {
    if (typeof value !== "object" || value === null)
        return false;
    if (room === 0)
        return true;
    for (const key in value) {
        if (nestsTooDeep(value[key], room - 1))
            return true;
    }
    return false;
}


/***/ }),

/***/ 54956:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   C0: () => (/* binding */ packagePath),
/* harmony export */   Tl: () => (/* binding */ packageVersion)
/* harmony export */ });
/* unused harmony export PACKAGE_ROOT */
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_url__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(73136);
/* harmony import */ var node_url__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_url__WEBPACK_IMPORTED_MODULE_2__);



/** The installed package's folder. Both this file and the bundle's files stand one level below it. */
const PACKAGE_ROOT = (0,node_path__WEBPACK_IMPORTED_MODULE_1__.dirname)((0,node_path__WEBPACK_IMPORTED_MODULE_1__.dirname)((0,node_url__WEBPACK_IMPORTED_MODULE_2__.fileURLToPath)(import.meta.url)));
/** A file that ships with the package. Built at run time, so that the bundler does not copy it. */
function packagePath(...parts) {
    return (0,node_path__WEBPACK_IMPORTED_MODULE_1__.join)(...[PACKAGE_ROOT, ...parts]);
}
function packageVersion() {
    return JSON.parse((0,node_fs__WEBPACK_IMPORTED_MODULE_0__.readFileSync)(packagePath("package.json"), "utf8")).version;
}


/***/ }),

/***/ 75380:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   a: () => (/* binding */ STAGES),
/* harmony export */   h: () => (/* binding */ RECORD_VERSION)
/* harmony export */ });
const RECORD_VERSION = 1;
const STAGES = ["push", "pr", "release", "patrol"];


/***/ }),

/***/ 18991:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   L: () => (/* binding */ progressLines)
/* harmony export */ });
const STREAMED_STEP = 5000;
/** Progress for a log: a line at each quarter of a phase, or every so many traces where the total is unknown. */
function progressLines(write) {
    return ({ phase, done, total }) => {
        const step = total === undefined ? STREAMED_STEP : Math.ceil(total / 4);
        if (done === 0 || (done % step !== 0 && done !== total))
            return;
        write(total === undefined ? `${phase}: ${done} traces` : `${phase}: ${done} of ${total}`);
    };
}


/***/ }),

/***/ 66941:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   I: () => (/* binding */ shardOf),
/* harmony export */   u: () => (/* binding */ parseShard)
/* harmony export */ });
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(83916);
/* harmony import */ var _text_fingerprint_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(10739);


function parseShard(text) {
    const [, index = 0, count = 0] = /^\s*(\d{1,4})\s*\/\s*(\d{1,4})\s*$/.exec(text)?.map(Number) ?? [];
    if (index >= 1 && index <= count)
        return { index, count };
    throw new _errors_js__WEBPACK_IMPORTED_MODULE_0__/* .InputError */ .dz(`"${text}" is not a shard.`, "Give i/n, with i from 1 to n, such as 2/4.");
}
/** By the id alone, so that adding a case moves no other case to another shard. */
function shardOf(caseId, count) {
    return Math.floor((0,_text_fingerprint_js__WEBPACK_IMPORTED_MODULE_1__/* .draw */ .$)("shard", caseId) * count) + 1;
}


/***/ }),

/***/ 39089:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   MW: () => (/* binding */ readRunFolder),
/* harmony export */   Rq: () => (/* binding */ writeRunFolder),
/* harmony export */   al: () => (/* binding */ RUN_FILES),
/* harmony export */   xu: () => (/* binding */ DEFAULT_OUT)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(77598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(73024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(76760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_2__);
/* harmony import */ var _errors_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(83916);
/* harmony import */ var _io_read_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(99322);
/* harmony import */ var _io_version_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(79288);
/* harmony import */ var _io_write_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(75419);
/* harmony import */ var _record_record_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(75380);








const DEFAULT_OUT = ".tiergate/run";
const RUN_FILES = {
    result: "result.json",
    decisions: "decisions.jsonl",
    transcripts: "transcripts.jsonl",
    trend: "trend.jsonl",
    traces: "traces.jsonl",
    shard: "shard.jsonl",
    history: "history.jsonl",
    comment: "comment.md",
    report: "report.html",
    junit: "junit.xml",
};
/** Writes the record, `result.json` last, and returns it as it would be read back. */
async function writeRunFolder(dir, record) {
    const hash = (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)("sha256");
    function* hashed(lines) {
        for (const line of lines) {
            hash.update(line);
            yield line;
        }
    }
    await Promise.all([
        (0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .writeWhole */ .f8)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, RUN_FILES.decisions), hashed((0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .jsonLines */ .i7)(record.decisions))),
        (0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .writeWhole */ .f8)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, RUN_FILES.transcripts), (0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .jsonLines */ .i7)(record.transcripts)),
        (0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .writeWhole */ .f8)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, RUN_FILES.trend), (0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .jsonLines */ .i7)(record.trend ?? [])),
    ]);
    const result = { ...record.result, decisions_sha256: hash.digest("hex") };
    await (0,_io_write_js__WEBPACK_IMPORTED_MODULE_6__/* .writeWhole */ .f8)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, RUN_FILES.result), `${JSON.stringify(result, null, 2)}\n`);
    return { ...record, result };
}
async function readRunFolder(dir) {
    const result = await readResult((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, RUN_FILES.result));
    const file = (0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, RUN_FILES.decisions);
    const hash = (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)("sha256");
    const decisions = await readAll(file, (line) => hash.update(`${line.trim()}\n`));
    if (result.decisions_sha256 !== undefined && result.decisions_sha256 !== hash.digest("hex")) {
        const problem = `These are not the decisions of the ${RUN_FILES.result} beside them.`;
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_3__/* .InputError */ .dz(problem, "The run was interrupted or the file was edited. Run it again.", { file });
    }
    const optional = async (name) => (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, name)) ? readAll((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(dir, name)) : [];
    return {
        result,
        decisions,
        transcripts: await optional(RUN_FILES.transcripts),
        trend: await optional(RUN_FILES.trend),
    };
}
async function readResult(file) {
    const mend = "Name the folder that `tiergate run` wrote.";
    if (!(0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)(file))
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_3__/* .InputError */ .dz("There is no run's result here.", mend, { file });
    const result = (0,_io_read_js__WEBPACK_IMPORTED_MODULE_4__/* .parseJson */ .qF)(await (0,_io_read_js__WEBPACK_IMPORTED_MODULE_4__/* .readText */ .yR)(file), { file });
    (0,_io_version_js__WEBPACK_IMPORTED_MODULE_5__/* .checkVersion */ .p)(result, _record_record_js__WEBPACK_IMPORTED_MODULE_7__/* .RECORD_VERSION */ .h, "run", { file });
    if (result?.version !== _record_record_js__WEBPACK_IMPORTED_MODULE_7__/* .RECORD_VERSION */ .h || !result.provenance || !Array.isArray(result.grounds)) {
        throw new _errors_js__WEBPACK_IMPORTED_MODULE_3__/* .InputError */ .dz("This is not the result of a Tiergate run.", mend, { file });
    }
    return result;
}
async function readAll(file, onLine) {
    const values = [];
    for await (const { text, place } of (0,_io_read_js__WEBPACK_IMPORTED_MODULE_4__/* .readLines */ .Se)(file)) {
        onLine?.(text);
        values.push((0,_io_read_js__WEBPACK_IMPORTED_MODULE_4__/* .parseJson */ .qF)(text, place));
    }
    return values;
}


/***/ }),

/***/ 10739:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $: () => (/* binding */ draw),
/* harmony export */   R: () => (/* binding */ fingerprint)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(77598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var safe_stable_stringify__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(35452);


/** A short hash of JSON data that does not depend on the order of keys. */
function fingerprint(value) {
    return (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)("sha256")
        .update((0,safe_stable_stringify__WEBPACK_IMPORTED_MODULE_1__/* ["default"] */ .Ay)(value) ?? "")
        .digest("hex")
        .slice(0, 16);
}
/**
 * A number in [0, 1) that is fixed by its parts. Sampling by it, not by a generator's next number, picks the
 * same traces whatever order they arrive in and however a run is sharded.
 */
function draw(...parts) {
    return (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)("sha256").update(JSON.stringify(parts)).digest().readUIntBE(0, 6) / 2 ** 48;
}


/***/ }),

/***/ 68983:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Df: () => (/* binding */ withoutCommands),
/* harmony export */   TN: () => (/* binding */ oneLine),
/* harmony export */   g$: () => (/* binding */ printable)
/* harmony export */ });
/** Control characters, which move a terminal's cursor or change its colours, and those that reorder text. */
const CONTROLS = /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;
/** A user's or an agent's text as one line that can do nothing to a terminal. */
function oneLine(text) {
    return text.replace(/\s+/g, " ").replace(CONTROLS, "\uFFFD").trim();
}
/** The same, keeping line breaks and indentation. */
function printable(text) {
    return text.replace(CONTROLS, (found) => ("\n\t".includes(found) ? found : found === "\r" ? "" : "\uFFFD"));
}
/** Breaks up what a CI runner would obey in its log: `::x::` at the start of a line, and `##[x]` anywhere. */
function withoutCommands(output) {
    return output.replace(/^([^\S\n]*):(?=:)/gm, "$1: ").replace(/##(?=(vso)?\[)/g, "# #");
}


/***/ }),

/***/ 72019:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Px: () => (/* binding */ createMask),
/* harmony export */   VY: () => (/* binding */ secretsIn),
/* harmony export */   fI: () => (/* binding */ maskDeep)
/* harmony export */ });
const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$/i;
/** Shorter values are placeholders such as "none" or "dummy", and hiding them would garble ordinary text. */
const SHORTEST_SECRET = 8;
function secretsIn(env) {
    return Object.entries(env).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value] : []));
}
/** Replaces each secret with `***`, as it is written and as it stands inside a JSON string. */
function createMask(secrets) {
    const forms = secrets
        .map((secret) => secret.trim())
        .filter((secret) => secret.length >= SHORTEST_SECRET)
        .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
    const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
    return (text) => longestFirst.reduce((masked, secret) => masked.replaceAll(secret, "***"), text);
}
/** A copy of JSON data with every text in it masked. */
function maskDeep(value, mask) {
    if (typeof value === "string")
        return mask(value);
    if (typeof value !== "object" || value === null)
        return value;
    if (Array.isArray(value))
        return value.map((item) => maskDeep(item, mask));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskDeep(item, mask)]));
}


/***/ }),

/***/ 18665:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   E: () => (/* binding */ compilePattern),
/* harmony export */   _: () => (/* binding */ matchesAny)
/* harmony export */ });
/* harmony import */ var picomatch__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(14006);
/* harmony import */ var picomatch__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(picomatch__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var re2js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2856);


/**
 * Compiles a user's regular expression, which then matches in linear time and so cannot hang a run. Throws on
 * what RE2 does not have: back-references and look-around.
 */
function compilePattern(source) {
    const compiled = re2js__WEBPACK_IMPORTED_MODULE_0__/* .RE2JS */ .L3.compile(re2js__WEBPACK_IMPORTED_MODULE_0__/* .RE2JS */ .L3.translateRegExp(source));
    return { test: (text) => compiled.test(text) };
}
/** Whether a name matches one of the globs, such as `get_*`. A `*` also matches `/`: these are no paths. */
function matchesAny(globs) {
    const matches = picomatch__WEBPACK_IMPORTED_MODULE_1___default()([...globs], { bash: true, dot: true, nonegate: true });
    return (name) => matches(name);
}


/***/ }),

/***/ 16925:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   U9: () => (/* binding */ count),
/* harmony export */   pA: () => (/* binding */ nearest),
/* harmony export */   p_: () => (/* binding */ list)
/* harmony export */ });
/* harmony import */ var fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(21916);

/** "1 case", "1,200 cases". */
function count(n, one, many = `${one}s`) {
    return `${String(n).replace(/\B(?=(\d{3})+$)/g, ",")} ${n === 1 ? one : many}`;
}
/** "a, b and c", or "a, b, c and 7 more". */
function list(items, most = 5) {
    const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
    return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}
/** The known word that `word` is most likely a slip for, if any is near enough. */
function nearest(word, known) {
    if (known.length === 0)
        return undefined;
    const typed = word.toLowerCase();
    const best = (0,fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__/* .closest */ .kp)(typed, known);
    if ((0,fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__/* .distance */ .Io)(typed, best) <= Math.max(2, typed.length / 3))
        return best;
    return known.find((name) => name.includes(typed) || typed.includes(name));
}


/***/ })

};
