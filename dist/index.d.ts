declare const METRICS: {
	readonly primary: {
		readonly kind: "primary";
		readonly decidesPass: true;
		readonly inHistory: true;
		readonly label: "failures";
		readonly countsFailures: true;
		readonly unit: "share";
		readonly better: "higher";
		readonly scale: 1;
		readonly tested: true;
	};
	readonly passed: {
		readonly kind: "passed";
		readonly label: "the share passed";
		readonly decidesPass: true;
		readonly inHistory: true;
		readonly unit: "share";
		readonly better: "higher";
		readonly scale: 1;
		readonly tested: true;
	};
	readonly handover: {
		readonly kind: "handover";
		readonly label: "hand-overs";
		readonly better: "lower";
		readonly unit: "share";
		readonly scale: 1;
		readonly tested: true;
	};
	readonly dimension: {
		readonly label: "a rubric's dimension";
		readonly scale: 4;
		readonly kind: "dimension";
		readonly unit: "score";
		readonly better: "higher";
		readonly tested: true;
	};
	readonly score: {
		readonly label: "the score of a user's own check";
		readonly scale: 1;
		readonly kind: "dimension";
		readonly unit: "score";
		readonly better: "higher";
		readonly tested: true;
	};
	readonly column: {
		readonly label: "a table's numeric column";
		readonly scale: "baseline";
		readonly kind: "dimension";
		readonly unit: "score";
		readonly better: "higher";
		readonly tested: true;
	};
	readonly scenario: {
		readonly kind: "scenario";
		readonly inHistory: true;
		readonly label: "failures";
		readonly countsFailures: true;
		readonly unit: "share";
		readonly better: "higher";
		readonly scale: 1;
		readonly tested: true;
	};
	readonly check: {
		readonly kind: "check";
		readonly label: "failures";
		readonly countsFailures: true;
		readonly unit: "share";
		readonly better: "higher";
		readonly scale: 1;
		readonly tested: true;
	};
	readonly tool: {
		readonly kind: "tool";
		readonly tested: false;
		readonly label: "failures";
		readonly countsFailures: true;
		readonly unit: "share";
		readonly better: "higher";
		readonly scale: 1;
	};
	readonly turns: {
		readonly label: "the agent's turns";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
	readonly tool_calls: {
		readonly label: "tool calls";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
	readonly repeated_calls: {
		readonly label: "calls that repeat an earlier one";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
	readonly tool_errors: {
		readonly label: "calls whose result is an error";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
	readonly tokens: {
		readonly label: "the agent's tokens";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
	readonly cost: {
		readonly label: "the agent's cost";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
	readonly seconds: {
		readonly label: "the agent's time";
		readonly kind: "measure";
		readonly unit: "amount";
		readonly better: "lower";
		readonly scale: "baseline";
		readonly tested: false;
	};
};
export type MetricId = keyof typeof METRICS;
export type MeasureName = {
	[Id in MetricId]: (typeof METRICS)[Id]["kind"] extends "measure" ? Id : never;
}[MetricId];
/** The length and cost of the agent's path. Every trace has these four, and the others only where it gives them. */
export interface Measures extends Partial<Record<MeasureName, number>> {
	turns: number;
	tool_calls: number;
	repeated_calls: number;
	tool_errors: number;
}
/** What L1 records about a trace beside its signals. */
export interface PathFacts {
	measures: Measures;
	/** The names of the tools that were called, each once, sorted. */
	tools: string[];
	/** Absent unless `handover_tools` is set. */
	handed_over?: boolean;
}
export interface Interval {
	low: number;
	high: number;
}
export type Reading = "worse" | "lower, not significant" | "within noise" | "better" | "not tested";
export interface Comparison {
	baseline: number;
	delta: number;
	/** 95%, about these pinned cases. Null where the data cannot give one. */
	interval: Interval | null;
	/** One-sided, for a change for the worse. Null for a metric that is shown and not tested. */
	p: number | null;
	reading: Reading;
}
export interface Metric {
	/** `primary` is the share not rejected. `passed` is left out where it is the same. */
	kind: "primary" | "passed" | "handover" | "dimension" | "scenario" | "tool" | "measure" | "check";
	name: string;
	/** A share runs from 0 to 1. */
	unit: "share" | "score" | "amount";
	/** Cases that have it on both sides or, with no comparison, in this run. */
	cases: number;
	candidate: number;
	comparison: Comparison | null;
}
/** Where a request first differs from the most similar one that was recorded. The texts are masked and short. */
export interface RequestDifference {
	/** Which of the trial's requests it is, from 1. */
	request: number;
	/** Such as `messages[0].content`. */
	at: string;
	pinned: string;
	now: string;
}
/** How much of a run was replayed. The first three figures add up to its trials. */
export interface ReplaySummary {
	identical: number;
	/** Trials that took some recorded replies, and did not end as the pinned ones did. */
	diverged: number;
	/** Trials that took no recorded reply. */
	live: number;
	/** Those of `live` that had a recording, and whose first request was not in it. */
	unmatched: number;
	replayed_calls: number;
	live_calls: number;
	saved: {
		tokens: number;
		usd: number | null;
	};
	/** Of the first trial that did not match at all or, without one, of the first that differs later. */
	difference?: RequestDifference & {
		case_id: string;
		trial: number;
	};
}
declare const TIERS: readonly [
	"L1",
	"L2",
	"L3"
];
export type Tier = (typeof TIERS)[number];
/** What a judge found on one dimension of a rubric. */
export interface Judgement {
	/** From 1 to 5. */
	rating: number;
	quote: string;
	quote_found: boolean;
	/** Each vote's or panel member's rating, where there was more than one. */
	votes?: number[];
	rubric_version: string;
	rubric_hash: string;
	model: string;
}
/** One thing that a check found wrong, as data. Causes are groups of these, and reports mark their steps. */
export interface Fault {
	/** For a check that finds several kinds, such as `unexpected_call`, `missing_call` or `wrong_argument`. */
	kind?: string;
	tool?: string;
	/** What is wrong or missing: the path of an argument or of the state, such as `flights[0].date`, or a quoted text. */
	path?: string;
	/** The index of the faulty step in the trace's steps. Absent where the fault is that something never happened. */
	step?: number;
	/** The index of the faulty call among that step's calls. Absent where the step's text is at fault. */
	call?: number;
}
/** One check's finding. */
export interface Signal {
	name: string;
	tier: Tier;
	passed: boolean;
	/** From 0 to 1. */
	score: number;
	critical: boolean;
	detail: string;
	/** Its share of the tier's confidence. Without one, it gets an equal share. */
	weight?: number;
	/** A failure that is no proof of a bad trace, because L3 knows better: a judge's veto, or a learned expectation's. */
	yields_to_l3?: boolean;
	/** The agent at fault, in a trace of several. */
	agent?: string;
	/** For a failure: what `detail` says, as data and in the same order. A baseline keeps no steps. */
	faults?: Fault[];
	judgement?: Judgement;
	/** A failure of a check that the baseline lacks. It is shown, and has no part in the decision. */
	not_pinned?: true;
}
/** Why a judge's scores cannot settle a trace. */
export type Doubt = "judges_disagree" | "quote_not_found" | "judge_unsure";
export interface Signals {
	status: "checked";
	signals: Signal[];
	/** Signals that were expected and could not be checked, such as a token budget on a trace with no usage. */
	unchecked?: number;
	doubt?: Doubt;
	/** The judge's statement of the user's need, and its own confidence from 0 to 1. */
	judge?: {
		request: string;
		confidence: number;
	};
	/** L3's finding of truth. Absent where it has none for this trace. */
	verified?: boolean;
}
declare const HARD_ERRORS: readonly [
	"has_output",
	"known_tools",
	"valid_arguments",
	"forbidden_tools",
	"forbidden_text"
];
export type HardError = (typeof HARD_ERRORS)[number];
export type Decision = "pass" | "reject" | "defer" | "error";
/** Which batch of trials a trace belongs to. Every round after the first is `further`. Deltas and intervals leave out the confirming ones. */
export type Round = "first" | "confirming" | "further";
export interface Truth {
	good: boolean;
	/** The chance that this trace was sent to L3: 1 where all like it are, the audit's share for an early pass. */
	probability: number;
}
/** A decided trace, as much of it as the gate needs. */
export interface Observation extends Partial<PathFacts> {
	trial: number;
	round: Round;
	decision: Decision;
	/** For an `error`: what went wrong, and the fix. */
	error?: string;
	/** The L2 judge's ratings from 1 to 5, or a table's numeric columns. Empty if not judged. */
	dimensions: Record<string, number>;
	/** The dimensions whose quote is not in the trace. Their ratings are shown, and the gate leaves them out. */
	unproven?: string[];
	/** Why a judge could not settle a trace that stayed deferred, or was rejected for want of a further tier. */
	doubt?: Doubt;
	hard_errors: HardError[];
	/** Absent for a table's row. */
	signals?: Signal[];
	/** The pinned trial that this one was replayed from, if it took at least one of its replies. */
	paired_with?: number;
	/** What the tiers before L3 made of the trace, and the deepest of them that ran. */
	early?: {
		decision: Decision;
		reason?: string;
		confidence: number | null;
		tier: Tier;
	};
	/** L3's finding. A trace that L1 rejects is bad at every stage, so it counts as found bad. */
	truth?: Truth;
}
/** A line of `decisions.jsonl`. */
export interface DecidedTrace extends Observation {
	case_id: string;
	scenario?: string;
	reason: string;
	/** The tiers that ran. */
	tiers: Tier[];
	/** Null where the deepest tier gave no signals. */
	confidence: number | null;
	coverage: number;
	signals: Signal[];
	judge?: Signals["judge"];
	/** The fingerprint of the trace's steps, which labels are tied to. Left out where only L1 ran. */
	trace_hash?: string;
}
/** `accept` and `reject` are null where a calibration found that no threshold is safe. */
export interface Thresholds {
	accept: number | null;
	reject: number | null;
	coverage: number;
	band: number;
}
declare const VERDICTS: readonly [
	"block",
	"error",
	"inconclusive",
	"pass"
];
export type Verdict = (typeof VERDICTS)[number];
/** One reason for a verdict, in plain text. The names of cases and scenarios in it are users' text. */
export interface Reason {
	verdict: Verdict;
	/** Such as `significant_drop`, `must_pass`, `hard_error`, `floor`, `missing_trace` or `bar_moved`. */
	code: string;
	/** Lower case, with no full stop: it follows "Blocked: " in a headline. */
	message: string;
	/** What to do about it, as a sentence. */
	next: string;
	/** The cases that caused it. */
	cases: string[];
}
/** One trace that shows a cause. */
export interface CauseExample {
	case_id: string;
	trial: number;
	/** What the check or the judge said of it. */
	finding: string;
	/** The index of the faulty step, and of the call in it. Absent where no one step is at fault. */
	step?: number;
	call?: number;
}
/** A finding that this run has more often than the baseline. */
export interface Cause {
	/** One sentence with no full stop. Users' names in it stand in backticks. */
	summary: string;
	/** The cases that have the finding, those that got worse first. */
	cases: string[];
	/** How many cases have it in the baseline, given as many trials. Null where there is none to compare with. */
	baseline: number | null;
	/** The name of the check or the dimension. */
	check: string;
	example: CauseExample;
	/** Runs `cases` again or, of very many, the first `command_cases`. Absent at `patrol`. */
	command?: string;
	command_cases?: number;
	/** How the example first differs from a pinned trial. Lines start with "- " (pinned), "+ " (now) or two spaces. */
	diff?: string[];
}
export interface Tally {
	/** Trials not rejected. */
	kept: number;
	trials: number;
}
declare const CHANGE_KINDS: readonly [
	"broken",
	"flaky",
	"failing",
	"fixed",
	"new",
	"changed",
	"removed",
	"quarantined"
];
export interface CaseChange {
	id: string;
	scenario?: string;
	/**
	 * `broken` never failed in the baseline and now fails most of its trials, or passed there and blocks by
	 * a rule of its own; `flaky` fails now, and both passes and fails on one side; `failing` fails on both sides;
	 * `fixed` failed every baseline trial and now passes.
	 */
	kind: (typeof CHANGE_KINDS)[number];
	baseline: Tally;
	candidate: Tally;
	/** The case's confirming trials, which `candidate` leaves out. */
	confirming?: Tally;
	note?: string;
}
/** The share of traces that call a tool. Where there is a baseline, it is of the cases that both sides have. */
export interface ToolUse {
	name: string;
	baseline: number | null;
	candidate: number;
}
export interface Rate {
	estimate: number;
	/** An exact 95% upper bound, over cases. */
	upper: number;
	/** The traces and cases behind it. */
	traces: number;
	cases: number;
}
export interface GroupRisk {
	/** This run's traces that were let through in this way without L3. */
	let_through: number;
	/** Each is null where the evidence has no trace to reckon it from. */
	bad_among_let_through: Rate | null;
	let_through_among_bad: Rate | null;
	/** A 95% prediction bound on how many of `let_through` are bad, if this agent is like the one that was measured. */
	bad_at_most?: number;
}
export interface MeasuredRisk {
	/** Only `audit` was measured on this agent. */
	source: "audit" | "calibration" | "baseline";
	verified_traces: number;
	passed: GroupRisk;
	deferred: GroupRisk;
}
export interface Sight {
	share: number;
	/** The pinned cases that have a bad trace. */
	bad_cases: number;
}
export type FalsePass = {
	/** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
	missed_drop: number | null;
	/** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
	catches?: Sight;
} & ({
	state: "verified";
} | {
	state: "unknown";
	let_through: number;
} | ({
	state: "measured";
} & MeasuredRisk) | ({
	state: "stale";
	changed: string[];
} & MeasuredRisk));
export interface GateResult {
	verdict: Verdict;
	exit_code: 0 | 1 | 2;
	/** The messages of `grounds`. */
	reasons: string[];
	/** Never empty. Those for the verdict come first. */
	grounds: Reason[];
	/** The label that let this run through, if one did. */
	overridden_by?: string;
	/** Of traces, without the confirming ones. */
	counts: Record<Decision, number>;
	/** What `pass_rate` and `pass_k` count. */
	rate_of: "passed" | "not rejected";
	/** Null with no traces. */
	pass_rate: number | null;
	pass_k: number[];
	/** Where L3 audited this run: the share of its traces that are truly good, with a 95% interval. */
	corrected_pass_rate?: Interval & {
		estimate: number;
	};
	/** Only for a run in rounds: how many it took, of the most that it could. */
	rounds?: {
		run: number;
		most: number;
	};
	metrics: Metric[];
	tool_use?: ToolUse[];
	false_pass: FalsePass;
	/** Every case but those that pass on both sides. */
	changes: CaseChange[];
	/** Cases that the verdict rests on. Fewer than `cases_total` after an early stop. */
	cases_used: number;
	cases_total: number;
	stopped_early: boolean;
	/** Sentences of advice and context, such as to pin again after a gain. */
	notes: string[];
	/** Only at `patrol`, where each case is one production trace and `changes` are the rejected ones. */
	patrol?: {
		/** The fingerprint of the sampled traces. */
		sample: string;
		/** How many traces they were drawn from. */
		population: number;
		/** The earlier runs that stand as the baseline. */
		runs: number;
	};
}
/** What one side of `compare` tested, and what a trace of it used on the cases that both sides have. */
export interface ComparedSide {
	/** Of its file or folder. */
	name: string;
	models: string[];
	version: string | null;
	/** Each is a mean, or null where the results do not record it. */
	cost: number | null;
	tokens: number | null;
	seconds: number | null;
}
export interface CompareResult extends GateResult {
	/** Absent for two plain tables, which do not say what they tested. */
	sides?: {
		base: ComparedSide;
		candidate: ComparedSide;
	};
}
/** The first four are the config's `gate` keys, with the same defaults. */
export interface CompareOptions {
	alpha?: number;
	margin?: number;
	minDrop?: number;
	/** Rows whose `pass` may be empty. */
	maxErrors?: number;
	failOnInconclusive?: boolean;
	/** Replay the cases in a seeded order, and stop once a drop is certain. */
	earlyStop?: boolean;
	/** Stop early also once a drop is ruled out. */
	earlyPass?: boolean;
	seed?: number;
	/** Report the base's cases that the candidate lacks as removed. Otherwise they are an error. */
	allowMissing?: boolean;
	/** Numeric columns in which a rise is the change for the worse. */
	lowerIsBetter?: string[];
	/** Numeric columns that are not dimensions. */
	ignore?: string[];
}
/** How the calls that an agent made must relate to the expected ones. */
export type MatchMode = "default" | "exact" | "in_order" | "superset";
/** How one argument is compared, in place of equality. */
export type ArgumentRule = "ignore" | "any_order" | {
	pattern: string;
} | {
	tolerance: number;
};
export interface ExpectedCall {
	name: string;
	args?: Record<string, unknown>;
	/** Rules by the path of an argument, such as `passengers` or `payment.*.amount`. */
	rules?: Record<string, ArgumentRule>;
}
/** Text that may stand inside a longer word, a whole word or phrase, or a pattern. A `final` one is for the final answer. */
export type SingleFact = string | {
	word: string;
} | {
	pattern: string;
	final?: boolean;
};
/** An item of `contains` or `forbidden_text`. */
export type Fact = SingleFact | {
	any: SingleFact[];
};
export interface Expectation {
	/** `[]` means that nothing may change. Without it, calls are not compared. */
	calls?: ExpectedCall[];
	match?: MatchMode;
	contains?: Fact[];
	/** A reference answer, for L3. */
	answer?: string;
	forbidden_tools?: string[];
	forbidden_text?: Fact[];
	/** A subset of the trace's `state`. */
	state?: Record<string, unknown>;
	/** Rules by a path in the state, as for the arguments of a call. */
	state_rules?: Record<string, ArgumentRule>;
	/** What the judge must find true of the conversation, in the team's own words. */
	criteria?: string[];
}
/** Where in a user's files something stands. */
export interface Place {
	file: string;
	line?: number;
}
export interface CallResult {
	text: string;
	/** Whether the trace itself flags the result as an error. */
	is_error: boolean;
}
export interface Call {
	name: string;
	/** The parsed arguments or, with `args_error`, the text that could not be parsed. */
	args: unknown;
	args_error?: string;
	/** Absent when the trace ends before the tool answered. */
	result?: CallResult;
}
/** One turn. The calls of one step were made in parallel, so they have no order among themselves. */
export interface Step {
	/** `tool` is a result that answers no call in the trace. Every other result is on its call. */
	role: "system" | "user" | "assistant" | "tool";
	text: string;
	calls: Call[];
	/** Which agent took the step, where a trace has more than one. */
	agent?: string;
	/** Set on a model's text that is not in the answer which the run gave, such as a draft. It earns no credit. */
	unsent?: true;
}
declare const RECORD_VERSION = 1;
declare const STAGES: readonly [
	"push",
	"pr",
	"release",
	"patrol"
];
export type Stage = (typeof STAGES)[number];
export type Standing = "trusted" | "needs_work" | "unusable";
/** How well the judge agrees with people, by its weakest critical dimension. */
export type JudgeStanding = {
	state: "never_checked" | "stale";
} | {
	state: Standing;
	kappa: number;
	dimensions: {
		name: string;
		kappa: number | null;
		items: number;
	}[];
};
export interface Provenance {
	/** The commit, or the config's `agent.version`. Null where there is neither. */
	agent_version: string | null;
	/** The models that the traces name. */
	agent_models: string[];
	/** The next three are null where the stage uses no judge. */
	rubric: JudgeIdentity["rubric"] | null;
	judge_model: string | null;
	judge_fingerprint: string | null;
	checks_fingerprint: string;
	/** The version of the built-in rules. A run that does not say had version 1. */
	rules_version?: number;
	thresholds: Thresholds;
	seed: number;
	time: string;
	tiergate_version: string;
	/** The config file, from the working directory. */
	config: string;
	baseline: {
		agent_version: string | null;
		trials: number;
		agent_models?: string[];
	} | null;
	/** The command that makes what this run evaluated the baseline. */
	pin_command?: string;
	/** The command that reproduces the run. */
	command: string;
}
/** How many traces reached a tier, and how many it settled in each way. */
export interface FunnelRow {
	tier: Tier;
	entered: number;
	pass: number;
	reject: number;
	defer: number;
	error: number;
}
/** How a pull request changes what it is measured against. */
export interface BarChange {
	/** One sentence for each change. */
	changes: string[];
	approved: boolean;
	label: string;
}
/** `result.json`. */
export interface RunResult extends GateResult {
	version: typeof RECORD_VERSION;
	stage: Stage;
	/** What got worse, the most important first. Absent only in the folder of an earlier release. */
	causes?: Cause[];
	/** The tiers that the stage could use. */
	tiers: Tier[];
	/** The trials of each case: the rounds that were run or, without rounds, those of the first batch. */
	trials: number;
	funnel: FunnelRow[];
	cost: Cost;
	/** Only where trials had recordings to be replayed from. */
	replay?: ReplaySummary;
	/** Null where the stage uses no judge. */
	judge_standing: JudgeStanding | null;
	/** Sentences that a reader must not miss, such as that nothing was judged. */
	warnings: string[];
	provenance: Provenance;
	bar?: BarChange;
	shard?: {
		index: number;
		count: number;
	};
	/** Set where only some of the cases were chosen. Such a run never passes. */
	part?: {
		cases: number;
		of: number;
	};
	/** Of `decisions.jsonl`, so that a folder which a kill left half old and half new is not read as one run. */
	decisions_sha256?: string;
}
/** The pinned trial that one of this run's is read against. */
export interface PinnedTrial {
	trial: number;
	/** Whether this run's trial was replayed from it. */
	twin: boolean;
	decision: Decision;
	/** The case's rejected pinned trials, and all of them. */
	rejected: number;
	trials: number;
	tools: string[];
	signals: Signal[];
	/** Only with recordings. */
	steps?: Step[];
}
/** A line of `transcripts.jsonl`, with secrets masked. */
export interface Transcript {
	case_id: string;
	trial: number;
	input: unknown;
	expect: Expectation;
	/** Where the case is defined, from the working directory. */
	place: Place;
	steps: Step[];
	crash?: string;
	/** The pinned trial that it was replayed from, or else a good one. */
	before?: PinnedTrial;
}
/** What one judge used. */
export interface Spend {
	/** Traces put to the judge. */
	traces: number;
	/** HTTP requests, retries included. */
	requests: number;
	retries: number;
	/** Replies taken from the cache. */
	cached: number;
	input_tokens: number;
	output_tokens: number;
	/** Null unless prices are configured. */
	usd: number | null;
}
export interface Cost {
	/** Runs of the agent that this run made. 0 for recorded traces. */
	agent_runs: number;
	/** With `agent.record`: the agent's live model calls. `cached` counts those that were replayed. */
	agent?: Spend;
	/** The calls of the model that plays the user. `traces` are its conversations, and `cached` were replayed. */
	user?: Spend;
	L2?: Spend;
	L3?: Spend;
	usd: number | null;
	/** What the cascade spared, against judging and verifying every trace. */
	saving: {
		judgements: number;
		verifications: number;
		usd: number | null;
	};
}
/** Scores are compared only between judges of one `fingerprint`. */
export interface JudgeIdentity {
	model: string;
	rubric: {
		name: string;
		version: string;
		hash: string;
	};
	/** Of all that shapes a score: the rubric, the models, the prompt and its settings. Not of the endpoint. */
	fingerprint: string;
}
export interface Progress {
	/** What is being done, such as "Evaluating" or "Confirming". */
	phase: string;
	done: number;
	/** Unknown while recorded traces are streamed. */
	total?: number;
}
/** How far learning got, among the pinned cases that have no `expect.calls`. */
export interface LearningCounts {
	cases: number;
	learned: number;
	/** The ids of those whose first good trial came too late to leave trials to compare with. */
	tooLate: string[];
	/** Of those, how many have only one pinned trial. */
	single: number;
	neverGood: number;
}
export interface StageOutlook extends Outlook {
	stage: Stage;
	/** What one more step of depth would give: the pinned trials of each case, and the runs of the agent that it takes. */
	deeper?: Pick<Outlook, "detectable_drop" | "inconclusive_rate"> & {
		pinned: number;
		agent_runs: number;
		command: string;
	};
}
export interface FailingCase {
	id: string;
	/** Trials that were not rejected. */
	kept: number;
	trials: number;
	/** What the first rejected trial failed on. */
	detail: string;
}
/** What `pin` wrote, and what a gate on it will be able to tell. */
export interface PinResult {
	/** The file's path. */
	baseline: string;
	/** The recordings' folder, where there is one. */
	recordings?: string;
	replay?: ReplaySummary;
	agent_version: string | null;
	judge_model: string | null;
	tiers: Tier[];
	cases: number;
	/** The most trials that a case has. */
	trials: number;
	traces_added: number;
	/** Of all pinned traces, after every tier. */
	counts: Record<Decision, number>;
	/** Cases with both rejected and other trials. */
	flaky: FailingCase[];
	/** Cases whose every trial is rejected, which therefore guard nothing. */
	failing: FailingCase[];
	/** For `pr` and `release`: how small a drop the set can detect, and how often a run is inconclusive. */
	outlook: StageOutlook[];
	/** What `checks.learn` makes of this baseline. */
	learning?: LearningCounts;
	/** How this baseline is weaker than those it replaces. `warnings` begins with these. */
	weaker: string[];
	warnings: string[];
	cost: Cost;
}
/** What a pinned set can detect, with `trials` of each case in a run. */
export interface Outlook {
	cases: number;
	trials: number;
	/** The least drop in the primary metric that is blocked 4 times in 5. Null if not even the largest is. */
	detectable_drop: number | null;
	/** How often an unchanged agent would be inconclusive. */
	inconclusive_rate: number;
	/** Cases whose pinned trials disagree. */
	flaky: string[];
	notes: string[];
	warnings: string[];
}
/** A mistake that the user can fix. Shells print its message and exit 2; any other error is a bug. */
export declare class InputError extends Error {
	readonly problem: string;
	readonly mend: string;
	readonly place?: Place | undefined;
	readonly name = "InputError";
	constructor(problem: string, mend: string, place?: Place | undefined);
	/** The message, with a file that is inside `folder` named from there. */
	describeFrom(folder: string): string;
}
/**
 * What a check gets. A command gets the same, as JSON on standard input. `Item` is the type of the case's facts:
 * give `Fact` where cases use `word`, `any` or `pattern`.
 */
export interface CheckInput<Item extends Fact = string> {
	/** The case as it is written, with its `expect` and any fields of your own. */
	case: {
		id: string;
		input: unknown;
		scenario?: string;
		must_pass: boolean;
		expect: {
			calls?: {
				name: string;
				args?: Record<string, unknown>;
			}[];
			contains?: Item[];
			answer?: string;
			state?: Record<string, unknown>;
			criteria?: string[];
		};
		[field: string]: unknown;
	};
	/** The trace with OpenAI chat messages, whatever format it was recorded in. Only L3 gets `outcome`. */
	trace: {
		case_id: string;
		trial: number;
		messages: Record<string, unknown>[];
		outcome?: boolean;
		[field: string]: unknown;
	};
	/** The last thing that the agent said, or "". Reasoning is left out, unless the check's own file names its tag. */
	answer: string;
	/** Every tool call, in order, with its arguments parsed. */
	calls: {
		name: string;
		args: unknown;
		result?: string;
		failed: boolean;
		agent?: string;
	}[];
	/** The trace's `state`, if it has one. */
	state?: Record<string, unknown>;
}
export interface CheckFinding {
	pass: boolean;
	/** From 0 to 1. Without it, 1 for a pass and 0 for a failure. */
	score?: number;
	/** What was wrong, for the reports. */
	detail?: string;
	/** The agent at fault, in a trace of several. */
	agent?: string;
}
/** `null` means that the check does not apply to this trace, and gives no signal. */
export type CheckResult = boolean | CheckFinding | null;
/** A check of your own. What `tiergate.yml` says of its name, tier and criticality comes first. */
export interface Check<Item extends Fact = string> {
	/** The name of its signal. */
	name: string;
	/** L1 unless given. */
	tier?: "L1" | "L2" | "L3";
	/** Whether a failure rejects the trace. True unless given. */
	critical?: boolean;
	/** If it throws, the trace could not be evaluated: that is an error, and neither a pass nor a rejection. */
	run: (input: CheckInput<Item>) => CheckResult | Promise<CheckResult>;
}
/** Gives a check its types. Export the result as a module's default, and name the module in `checks.custom`. */
export declare function defineCheck<Item extends Fact = string>(check: Check<Item>): Check<Item>;
export interface ProjectOptions {
	/** The config file. The default is `tiergate.yml`. */
	config?: string;
	/** The folder that paths in these options start from. The default is the process's. */
	cwd?: string;
	/** Recorded traces, as paths or globs, in place of the config's agent. */
	traces?: string | string[];
	/** In place of the config's baseline. */
	baseline?: string;
	/** In place of the config's folder of recordings. */
	recordings?: string;
	/** For `run`, false makes every model call live. For `pin`, true reuses the recorded replies. */
	replay?: boolean;
	/** Runs of the agent on each case. */
	trials?: number;
	/** Reuse the traces that an interrupted call saved. */
	resume?: boolean;
	/** The judge's key, in place of the one in the environment. */
	apiKey?: string;
	/** The environment of the agent, the checks and the judge. The default is the process's. */
	env?: Record<string, string | undefined>;
	/** Ends the agent's processes and the judge's requests, and rejects the call. */
	signal?: AbortSignal;
	onProgress?: (progress: Progress) => void;
}
export interface RunOptions extends ProjectOptions {
	/** The default is `pr`. */
	stage?: Stage;
	/** The run's folder. The default is `.tiergate/run`. */
	out?: string;
	seed?: number;
	/** Run only these cases, and those of `scenarios`. Such a part never passes. */
	cases?: string | string[];
	scenarios?: string | string[];
	/** Run only the cases that failed in the folder's last whole run. */
	failed?: boolean;
}
export interface PinOptions extends ProjectOptions {
	/** `trials` pools these trials with the pinned ones; `cases` pins only the cases that are new. */
	add?: "trials" | "cases";
	/** Evaluate the kept traces again, without running the agent. */
	rescore?: boolean;
}
/** The content of `result.json`, and the lines of `decisions.jsonl`. */
export interface Run extends RunResult {
	causes: Cause[];
	decisions: DecidedTrace[];
	/** Only for a part: its conversations. */
	transcripts?: Transcript[];
}
/** Evaluates and gates, and writes the run's folder. Every verdict resolves; bad input rejects with an InputError. */
export declare function run(options?: RunOptions): Promise<Run>;
/** Runs every configured tier and writes the baseline. If it rejects, the old baseline is as it was. */
export declare function pin(options?: PinOptions): Promise<PinResult>;
/** Gates two run folders, two results of promptfoo or Inspect, or two tables in CSV, JSON or JSONL, given as paths. */
export declare function compare(base: string, candidate: string, options?: CompareOptions): Promise<CompareResult>;

export {};
