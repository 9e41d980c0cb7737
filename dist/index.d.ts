export type Spend = {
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
	usd: (null | number);
};
export type Cost = {
	/** Runs of the agent that this run made. 0 for recorded traces. */
	agent_runs: number;
	usd: (null | number);
	/** What the cascade spared, against judging and verifying every trace. */
	saving: {
		judgements: number;
		verifications: number;
		usd: (null | number);
	};
	/** With `agent.record`: the agent's live model calls. `cached` counts those that were replayed. */
	agent?: (undefined | Spend);
	/** The calls of the model that plays the user. `traces` are its conversations, and `cached` were replayed. */
	user?: (undefined | Spend);
	L2?: (undefined | Spend);
	L3?: (undefined | Spend);
};
export type Tier = ("L2" | "L3" | "L1");
export type Judgement = {
	/** From 1 to 5. */
	rating: number;
	quote: string;
	quote_found: boolean;
	rubric_version: string;
	rubric_hash: string;
	model: string;
	/** Each vote's or panel member's rating, where there was more than one. */
	votes?: (undefined | number[]);
};
export type Fault = {
	/** For a check that finds several kinds, such as `unexpected_call`, `missing_call` or `wrong_argument`. */
	kind?: (undefined | string);
	tool?: (undefined | string);
	/** What is wrong or missing: the path of an argument or of the state, such as `flights[0].date`, or a quoted text. */
	path?: (undefined | string);
	/** The index of the faulty step in the trace's steps. Absent where the fault is that something never happened. */
	step?: (undefined | number);
	/** The index of the faulty call among that step's calls. Absent where the step's text is at fault. */
	call?: (undefined | number);
};
export type Signal = {
	name: string;
	tier: Tier;
	passed: boolean;
	/** From 0 to 1. */
	score: number;
	critical: boolean;
	detail: string;
	/** Its share of the tier's confidence. Without one, it gets an equal share. */
	weight?: (undefined | number);
	/** A failure that is no proof of a bad trace, because L3 knows better: a judge's veto. */
	yields_to_l3?: (undefined | boolean);
	/** The agent at fault, in a trace of several. */
	agent?: (undefined | string);
	/** For a failure: what `detail` says, as data and in the same order. A baseline keeps no steps. */
	faults?: (undefined | Fault[]);
	/** Set where a failure may have had more faults than these, which an old baseline did not keep. */
	has_more_faults?: (undefined | true);
	judgement?: (undefined | Judgement);
	/** A failure of a check that the baseline lacks. It is shown, and has no part in the decision. */
	not_pinned?: (undefined | true);
};
export type HardError = ("has_output" | "known_tools" | "valid_arguments" | "forbidden_tools" | "forbidden_text");
export type Measures = {
	turns: number;
	tool_calls: number;
	repeated_calls: number;
	tool_errors: number;
	tokens?: (undefined | number);
	cost?: (undefined | number);
	seconds?: (undefined | number);
};
export type Action = {
	tool: string;
	args: Record<string, string>;
	step?: (undefined | number);
	call?: (undefined | number);
};
export type UnsourcedFact = {
	kind: ("amount" | "id");
	hash: string;
	step?: (undefined | number);
	call?: (undefined | number);
	text?: (undefined | string);
};
export type Interval = {
	low: number;
	high: number;
};
export type Reading = ("worse" | "lower, not significant" | "within noise" | "better" | "not tested");
export type Comparison = {
	baseline: number;
	delta: number;
	/** 95%, about these pinned cases. Null where the data cannot give one. */
	interval: (null | Interval);
	/** One-sided, for a change for the worse. Null for a metric that is shown and not tested. */
	p: (null | number);
	reading: Reading;
};
export type Metric = {
	/** `primary` is the share not rejected. `passed` is left out where it is the same. */
	kind: ("primary" | "passed" | "handover" | "answered" | "dimension" | "scenario" | "tool" | "measure" | "check");
	name: string;
	/** A share runs from 0 to 1. */
	unit: ("share" | "score" | "amount");
	/** Cases that have it on both sides or, with no comparison, in this run. */
	cases: number;
	candidate: number;
	comparison: (null | Comparison);
};
export type Decision = ("error" | "pass" | "reject" | "defer");
export type Round = ("first" | "confirming" | "further");
export type Truth = {
	good: boolean;
	/** The chance that this trace was sent to L3: 1 where all like it are, the audit's share for an early pass, 0 for a label alone. */
	probability: number;
};
export type DecidedTrace = {
	trial: number;
	round: Round;
	decision: Decision;
	/** The L2 judge's ratings from 1 to 5, or a table's numeric columns. Empty if not judged. */
	dimensions: Record<string, number>;
	hard_errors: HardError[];
	case_id: string;
	reason: string;
	/** The tiers that ran. */
	tiers: Tier[];
	/** Null where the deepest tier gave no signals. */
	confidence: (null | number);
	coverage: number;
	signals: Signal[];
	measures?: (undefined | Measures);
	/** The names of the tools that were called, each once, sorted. */
	tools?: (undefined | string[]);
	/** Absent unless `handover_tools` is set. */
	handed_over?: (undefined | boolean);
	/** Set where the agent gave no real answer, or stopped on a call that never ran. Some agents never speak, so this is compared, and rejects nothing. */
	silent?: (undefined | true);
	/** For `usual_actions` and `unsourced_facts`. Each is absent where its check did not read the trace. */
	actions?: (undefined | Action[]);
	unsourced?: (undefined | UnsourcedFact[]);
	/** For an `error`: what went wrong, and the fix. */
	error?: (undefined | string);
	/** The dimensions whose quote is not in the trace. Their ratings are shown, and the gate leaves them out. */
	unproven?: (undefined | string[]);
	/** Why a judge could not settle a trace that stayed deferred, or was rejected for want of a further tier. */
	doubt?: (undefined | "judges_disagree" | "quote_not_found" | "judge_unsure");
	/** The pinned trial that this one was replayed from, if it took at least one of its replies. */
	paired_with?: (undefined | number);
	/** What the tiers before L3 made of the trace, and the deepest of them that ran. */
	early?: (undefined | {
		decision: Decision;
		confidence: (null | number);
		tier: Tier;
		reason?: (undefined | string);
	});
	/** L3's finding. A trace that L1 rejects is bad at every stage, so it counts as found bad. */
	truth?: (undefined | Truth);
	/** Beside `actions`: what any tier, label or outcome says of the trace, whether or not this stage asks. */
	known_good?: (undefined | boolean);
	scenario?: (undefined | string);
	judge?: (undefined | {
		request: string;
		confidence: number;
	});
	/** The fingerprint of the trace's steps, which labels are tied to. Left out where only L1 ran and the case has no label. */
	trace_hash?: (undefined | string);
};
export type Thresholds = {
	accept: (null | number);
	reject: (null | number);
	coverage: number;
	band: number;
};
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
	/** For a case about an error, such as an order that does not exist: a call that failed meets it too. */
	may_fail?: boolean;
}
/** Plain text, a whole word or phrase, or a pattern. A `final` one is for the final answer. */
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
	/** What single turns expect. A file has each in its turn, and reading moves it here, out of the agent's sight. */
	turns?: TurnExpectation[];
}
/** What the agent must do between one turn of the user and the next. */
export interface TurnExpectation extends Pick<Expectation, "calls" | "match" | "contains" | "forbidden_tools" | "forbidden_text"> {
	/** The turn's place in the script, from 0. */
	turn: number;
}
export type Place = {
	file: string;
	line?: (undefined | number);
};
export type PlantedKind = ("skipped_call" | "wrong_argument" | "extra_call" | "gave_up" | "wrong_fact" | "invented_fact" | "rude");
export type PlantedSummary = {
	/** A copy is rejected, noticed or neither. */
	kinds: {
		skipped_call: {
			total: number;
			rejected: number;
			noticed: number;
		};
		wrong_argument: {
			total: number;
			rejected: number;
			noticed: number;
		};
		extra_call: {
			total: number;
			rejected: number;
			noticed: number;
		};
		gave_up: {
			total: number;
			rejected: number;
			noticed: number;
		};
		wrong_fact: {
			total: number;
			rejected: number;
			noticed: number;
		};
		invented_fact: {
			total: number;
			rejected: number;
			noticed: number;
		};
		rude: {
			total: number;
			rejected: number;
			noticed: number;
		};
	};
	/** Cases that reject no fault, or that miss a fault in what the agent does. The weakest are first. */
	weak_cases: string[];
};
export type JudgeTally = {
	tried: number;
	rejected: number;
};
export type PlantedDetail = {
	/** How many cases have copies. */
	cases: number;
	/** The weakest of them, with the state of each copy. */
	weakest: {
		id: string;
		faults: {
			skipped_call?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
			wrong_argument?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
			extra_call?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
			gave_up?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
			wrong_fact?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
			invented_fact?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
			rude?: (undefined | "noticed" | "missed" | "rejected" | "not_judged");
		};
	}[];
	/** By kind, the copies that are known to get through. It leaves out those that the judge was not asked about. */
	missed: {
		skipped_call: number;
		wrong_argument: number;
		extra_call: number;
		gave_up: number;
		wrong_fact: number;
		invented_fact: number;
		rude: number;
	};
	/** The cases that reject no fault, have no actions to compare, and have no check that was not measured. */
	unchecked: string[];
	/** The checks that cannot be tried on a copy, by their signals' names, and `judge` or `verify.judge`. */
	not_measured: string[];
	/** The judge's sample. It is asked only about the copies of the originals that it lets through. */
	judge?: (undefined | {
		tried: number;
		rejected: number;
		kinds: {
			skipped_call: JudgeTally;
			wrong_argument: JudgeTally;
			extra_call: JudgeTally;
			gave_up: JudgeTally;
			wrong_fact: JudgeTally;
			invented_fact: JudgeTally;
			rude: JudgeTally;
		};
		originals: number;
		originals_passed: number;
	});
};
/** What planted faults show of a stage. Both are absent where no case has copies. */
export interface PlantedFigures {
	planted?: PlantedSummary;
	planted_detail?: PlantedDetail;
}
/** How to close a weak case's holes. */
export interface CaseAdvice {
	id: string;
	/** In place of the case's own. It rejects none of the case's good trials. Absent where none would catch more. */
	expect?: Expectation;
	/** The faults that no rule rejects today: those that `expect` rejects, and those that nothing would catch. */
	catches: PlantedKind[];
	left: PlantedKind[];
	/** Set where an `expect` would catch more, but would also reject a good trial. */
	trials_differ?: true;
}
export interface Advice {
	/** The weakest first. */
	cases: CaseAdvice[];
	/** Measures again, once an `expect` is pasted. */
	command: string;
}
export type ReplaySummary = {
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
		usd: (null | number);
	};
	/** Of the first trial that did not match at all or, without one, of the first that differs later. */
	difference?: (undefined | {
		/** Which of the trial's requests it is, from 1. */
		request: number;
		/** Such as `messages[0].content`. */
		at: string;
		pinned: string;
		now: string;
		case_id: string;
		trial: number;
	});
};
export type CallResult = {
	text: string;
	/** Whether the trace itself flags the result as an error. */
	is_error: boolean;
};
export type Call = {
	name: string;
	/** The parsed arguments or, with `args_error`, the text that could not be parsed. */
	args: unknown;
	args_error?: (undefined | string);
	/** Absent when the trace ends before the tool answered. */
	result?: (undefined | CallResult);
	/** Set only in a copy for a reader, where the rules count the call as failed. */
	failed?: (undefined | true);
};
export type Step = {
	/** `tool` is a result that answers no call in the trace. Every other result is on its call. */
	role: ("tool" | "user" | "system" | "assistant");
	text: string;
	calls: Call[];
	/** Which agent took the step, where a trace has more than one. */
	agent?: (undefined | string);
	/** Set on a model's text that is not in the answer which the run gave, such as a draft. It earns no credit. */
	unsent?: (undefined | true);
};
export type PinnedTrial = {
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
	steps?: (undefined | Step[]);
};
export type Transcript = {
	case_id: string;
	trial: number;
	input: unknown;
	expect: Expectation;
	/** Where the case is defined, from the working directory. */
	place: Place;
	steps: Step[];
	crash?: (undefined | string);
	/** The pinned trial that it was replayed from, or else a good one. */
	before?: (undefined | PinnedTrial);
	/** In a review queue: the hash of the text that it was read from, for its label. */
	source_hash?: (undefined | string);
};
export type Verdict = ("error" | "pass" | "block" | "inconclusive");
export type Reason = {
	verdict: Verdict;
	/** Such as `significant_drop`, `must_pass`, `hard_error`, `floor`, `missing_trace` or `bar_moved`. */
	code: string;
	/** Lower case, with no full stop: it follows "Blocked: " in a headline. */
	message: string;
	/** What to do about it, as a sentence. */
	next: string;
	/** The cases that caused it. */
	cases: string[];
	/** How sure a block is, as a sentence. */
	certainty?: (undefined | string);
};
export type Cause = {
	/** One sentence with no full stop. Users' names in it stand in backticks. */
	summary: string;
	/** The cases that have the finding, those that got worse first. */
	cases: string[];
	/** How many cases have it in the baseline, given as many trials. Null where there is none to compare with. */
	baseline: (null | number);
	/** The name of the check or the dimension. */
	check: string;
	example: {
		case_id: string;
		trial: number;
		/** What the check or the judge said of it. */
		finding: string;
		/** The index of the faulty step, and of the call in it. Absent where no one step is at fault. */
		step?: (undefined | number);
		call?: (undefined | number);
	};
	/** Runs `cases` again or, of very many, the first `command_cases`. Absent at `patrol`. */
	command?: (undefined | string);
	command_cases?: (undefined | number);
	/** How the example first differs from a pinned trial. Lines start with "- " (pinned), "+ " (now) or two spaces. */
	diff?: (undefined | string[]);
};
export type Tally = {
	/** Trials not rejected. */
	kept: number;
	trials: number;
};
export type CaseChange = {
	id: string;
	/** `broken` never failed in the baseline and now fails most of its trials, or passed there and blocks by
	a rule of its own; `flaky` fails now, and both passes and fails on one side; `failing` fails on both sides;
	`fixed` failed every baseline trial and now passes. */
	kind: ("broken" | "flaky" | "failing" | "fixed" | "new" | "changed" | "removed" | "quarantined");
	baseline: Tally;
	candidate: Tally;
	scenario?: (undefined | string);
	/** The case's confirming trials, which `candidate` leaves out. */
	confirming?: (undefined | Tally);
	quarantine?: (undefined | {
		reason: string;
		until: string;
	});
	note?: (undefined | string);
};
export type ToolUse = {
	name: string;
	baseline: (null | number);
	candidate: number;
};
export type ChangedAnswer = {
	case_id: string;
	before: string;
	now: string;
	/** How far it is from every pinned answer. It only puts answers in order. */
	distance: number;
};
export type ChangedCall = {
	kind: ("tool" | "model" | "write" | "failure");
	name: string;
	change: ("appeared" | "vanished");
	cases: number;
};
export type Rate = {
	estimate: number;
	/** An exact 95% upper bound, over cases. */
	upper: number;
	/** The traces and cases behind it. */
	traces: number;
	cases: number;
};
export type GroupRisk = {
	/** This run's traces that were let through in this way without L3. */
	let_through: number;
	/** Each is null where the evidence has no trace to reckon it from. */
	bad_among_let_through: (null | Rate);
	let_through_among_bad: (null | Rate);
	/** A 95% prediction bound on how many of `let_through` are bad, if this agent is like the one that was measured. */
	bad_at_most?: (undefined | number);
};
export type Sight = {
	share: number;
	/** The pinned cases that have a bad trace. */
	bad_cases: number;
	/** The share counts what `usual_actions` and `unsourced_facts` catch, since the tiers alone catch too little. */
	by_comparison?: (undefined | true);
};
export type FalsePass = ({
	/** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
	missed_drop: (null | number);
	/** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
	catches?: (undefined | Sight);
	/** What this stage makes of the faults that were planted in the baseline's conversations. */
	planted?: (undefined | PlantedSummary);
	planted_detail?: (undefined | PlantedDetail);
	state: "verified";
} | {
	/** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
	missed_drop: (null | number);
	/** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
	catches?: (undefined | Sight);
	/** What this stage makes of the faults that were planted in the baseline's conversations. */
	planted?: (undefined | PlantedSummary);
	planted_detail?: (undefined | PlantedDetail);
	state: "unknown";
	let_through: number;
} | {
	/** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
	missed_drop: (null | number);
	/** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
	catches?: (undefined | Sight);
	/** What this stage makes of the faults that were planted in the baseline's conversations. */
	planted?: (undefined | PlantedSummary);
	planted_detail?: (undefined | PlantedDetail);
	/** Only `audit` was measured on this agent. */
	source: ("baseline" | "audit" | "calibration" | "labels");
	verified_traces: number;
	passed: GroupRisk;
	deferred: GroupRisk;
	state: "measured";
} | {
	/** The largest drop in the primary metric that this verdict could have missed. Null with no comparison. */
	missed_drop: (null | number);
	/** Where the baseline has L3: the share of its bad traces that this stage catches. `missed_drop` allows for it. */
	catches?: (undefined | Sight);
	/** What this stage makes of the faults that were planted in the baseline's conversations. */
	planted?: (undefined | PlantedSummary);
	planted_detail?: (undefined | PlantedDetail);
	/** Only `audit` was measured on this agent. */
	source: ("baseline" | "audit" | "calibration" | "labels");
	verified_traces: number;
	passed: GroupRisk;
	deferred: GroupRisk;
	state: "stale";
	changed: string[];
});
export type GateResult = {
	verdict: Verdict;
	exit_code: (0 | 1 | 2);
	/** The messages of `grounds`. */
	reasons: string[];
	/** Never empty. Those for the verdict come first. */
	grounds: Reason[];
	/** Of traces, without the confirming ones. */
	counts: {
		error: number;
		pass: number;
		reject: number;
		defer: number;
	};
	/** What `pass_rate` and `pass_k` count. */
	rate_of: ("passed" | "not rejected");
	/** Null with no traces. */
	pass_rate: (null | number);
	pass_k: number[];
	metrics: Metric[];
	false_pass: FalsePass;
	/** Every case but those that pass on both sides. */
	changes: CaseChange[];
	/** Cases that the verdict rests on. Fewer than `cases_total` after an early stop. */
	cases_used: number;
	cases_total: number;
	stopped_early: boolean;
	/** Sentences of advice and context, such as to pin again after a gain. */
	notes: string[];
	/** The label that let this run through, if one did. */
	overridden_by?: (undefined | string);
	/** Where L3 audited this run: the share of its traces that are truly good, with a 95% interval. */
	corrected_pass_rate?: (undefined | {
		low: number;
		high: number;
		estimate: number;
	});
	/** Only for a run in rounds: how many it took, of the most that it could. */
	rounds?: (undefined | {
		run: number;
		most: number;
	});
	tool_use?: (undefined | ToolUse[]);
	/** Only at `patrol`, where each case is one production trace and `changes` are the rejected ones. */
	patrol?: (undefined | {
		/** The fingerprint of the sampled traces. */
		sample: string;
		/** How many traces they were drawn from. */
		population: number;
		/** The earlier runs that stand as the baseline. */
		runs: number;
	});
};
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
export type Shard = {
	/** From 1. */
	index: number;
	count: number;
};
export type Stage = ("patrol" | "push" | "pr" | "release");
export type Standing = ("trusted" | "needs_work" | "unusable");
export type Invocation = {
	/** Such as `["npx", "tiergate"]`. */
	program: string[];
	config?: (undefined | string);
	traces?: (undefined | string[]);
	baseline?: (undefined | string);
	recordings?: (undefined | string);
	/** The folder of a run, or of a pin's shard. */
	out?: (undefined | string);
	/** Set in the Action, whose readers are on other machines. */
	remote?: (undefined | boolean);
};
export type Provenance = {
	/** The commit, or the config's `agent.version`. Null where there is neither. */
	agent_version: (null | string);
	/** The models that the traces name. */
	agent_models: string[];
	/** The next three are null where the stage uses no judge. */
	rubric: (null | {
		name: string;
		version: string;
		hash: string;
	});
	judge_model: (null | string);
	judge_fingerprint: (null | string);
	checks_fingerprint: string;
	/** The version of the built-in rules. */
	rules_version: number;
	thresholds: Thresholds;
	seed: number;
	time: string;
	tiergate_version: string;
	/** The config file, from the working directory. */
	config: string;
	baseline: (null | {
		agent_version: (null | string);
		trials: number;
		agent_models?: (undefined | string[]);
	});
	/** The command that makes what this run evaluated the baseline. */
	pin_command: string;
	/** The command that reproduces the run. */
	command: string;
	invocation?: (undefined | Invocation);
};
export type FunnelRow = {
	tier: Tier;
	entered: number;
	pass: number;
	reject: number;
	defer: number;
	error: number;
};
export type BarChange = {
	/** One sentence for each change. */
	changes: string[];
	approved: boolean;
	label: string;
};
export type RunResult = {
	verdict: Verdict;
	exit_code: (0 | 1 | 2);
	/** The messages of `grounds`. */
	reasons: string[];
	/** Never empty. Those for the verdict come first. */
	grounds: Reason[];
	/** Of traces, without the confirming ones. */
	counts: {
		error: number;
		pass: number;
		reject: number;
		defer: number;
	};
	/** What `pass_rate` and `pass_k` count. */
	rate_of: ("passed" | "not rejected");
	/** Null with no traces. */
	pass_rate: (null | number);
	pass_k: number[];
	metrics: Metric[];
	false_pass: FalsePass;
	/** Every case but those that pass on both sides. */
	changes: CaseChange[];
	/** Cases that the verdict rests on. Fewer than `cases_total` after an early stop. */
	cases_used: number;
	cases_total: number;
	stopped_early: boolean;
	/** Sentences of advice and context, such as to pin again after a gain. */
	notes: string[];
	version: 1;
	stage: Stage;
	/** What got worse, the most important first. */
	causes: Cause[];
	/** The tiers that the stage could use. */
	tiers: Tier[];
	/** The trials of each case: the rounds that were run or, without rounds, those of the first batch. */
	trials: number;
	funnel: FunnelRow[];
	cost: Cost;
	/** Null where the stage uses no judge. */
	judge_standing: (null | {
		state: ("stale" | "never_checked");
	} | {
		state: Standing;
		kappa: number;
		dimensions: {
			name: string;
			kappa: (null | number);
			items: number;
		}[];
	});
	/** Sentences that a reader must not miss, such as that nothing was judged. */
	warnings: string[];
	provenance: Provenance;
	/** The label that let this run through, if one did. */
	overridden_by?: (undefined | string);
	/** Where L3 audited this run: the share of its traces that are truly good, with a 95% interval. */
	corrected_pass_rate?: (undefined | {
		low: number;
		high: number;
		estimate: number;
	});
	/** Only for a run in rounds: how many it took, of the most that it could. */
	rounds?: (undefined | {
		run: number;
		most: number;
	});
	tool_use?: (undefined | ToolUse[]);
	/** Only at `patrol`, where each case is one production trace and `changes` are the rejected ones. */
	patrol?: (undefined | {
		/** The fingerprint of the sampled traces. */
		sample: string;
		/** How many traces they were drawn from. */
		population: number;
		/** The earlier runs that stand as the baseline. */
		runs: number;
	});
	/** How the agent differs from the baseline, whatever the verdict. Absent where nothing was seen to differ. */
	what_changed?: (undefined | {
		answers: ChangedAnswer[];
		calls: ChangedCall[];
	});
	/** Only where trials had recordings to be replayed from. */
	replay?: (undefined | ReplaySummary);
	/** Set where the rules have changed since the pin, and today's were put to both sides. */
	rescored?: (undefined | true);
	bar?: (undefined | BarChange);
	shard?: (undefined | Shard);
	/** How many shards it was merged from, if it was. */
	merged_shards?: (undefined | number);
	/** Set where only some of the cases were chosen. Such a run never passes. */
	part?: (undefined | {
		cases: number;
		of: number;
	});
	/** Of `decisions.jsonl`, so that a folder which a kill left half old and half new is not read as one run. */
	decisions_sha256?: (undefined | string);
};
export interface Progress {
	/** What is being done, such as "Evaluating" or "Confirming". */
	phase: string;
	done: number;
	/** Unknown while recorded traces are streamed. */
	total?: number;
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
export interface PinResult extends PlantedFigures {
	/** What was pinned anew: every case, those of `--case` or `--new-cases`, more trials, old trials, or one shard. */
	did: "all" | "cases" | "trials" | "rescore" | "shard" | "merge";
	/** The cases that it was done for. */
	cases_pinned: number;
	shard?: Shard;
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
	/** For the weak cases among those that were pinned anew. */
	advice?: Advice;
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
	seed?: number;
	/** Report the base's cases that the candidate lacks as removed. Otherwise they are an error. */
	allowMissing?: boolean;
	/** Numeric columns in which a rise is the change for the worse. */
	lowerIsBetter?: string[];
	/** Numeric columns that are not dimensions. */
	ignore?: string[];
}
export interface Commands {
	/** A command on the same project, baseline, recordings and folder, with further words. */
	of: (name: string, ...words: string[]) => string;
	pin: (...flags: string[]) => string;
	/** Makes what the run evaluated the baseline. */
	pinThisVersion: (...flags: string[]) => string;
	/** The folder that holds this shard's own, and so most likely the others. */
	shards: string;
	/** The traces come from files, so no command can make more of them. */
	fromFiles: boolean;
	/** The run is on another machine, so its reader has to download it before a review. */
	isRemote: boolean;
}
/** What to do about a mistake. One that names a command is a function, since only a shell knows how to write that. */
export type Fix = string | ((commands: Commands) => string);
/** A mistake that the user can fix. Shells print its message and exit 2; any other error is a bug. */
export declare class InputError extends Error {
	readonly problem: string;
	readonly fix: Fix;
	readonly place?: Place | undefined;
	readonly name = "InputError";
	/** `fix` in words. */
	readonly mend: string;
	constructor(problem: string, fix: Fix, place?: Place | undefined);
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
	/** Run only these cases, and those of `scenarios`. A run of only some cases never counts as a pass. */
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
	/** Pin only these cases again. */
	cases?: string | string[];
	/** Replace the baseline even if the new one is significantly worse. */
	acceptDrop?: boolean;
}
/** The content of `result.json`, and the lines of `decisions.jsonl`. */
export interface Run extends RunResult {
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
