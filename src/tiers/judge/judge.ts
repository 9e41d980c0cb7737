import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { loadRubric, type Rubric } from "../../config/rubric.js";
import type { Case } from "../../domain/case.js";
import type { Spend } from "../../domain/cost.js";
import type { Notice } from "../../domain/notice.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Finding, Signal, Signals, Tier } from "../../domain/signal.js";
import type { Trace } from "../../domain/trace.js";
import { type Host, withSecrets } from "../../io/host.js";
import { ModelFault } from "../../llm/fault.js";
import { costInDollars, Meter } from "../../llm/meter.js";
import { Model } from "../../llm/model.js";
import { expectedTokens } from "../../llm/request.js";
import { ReplyCache } from "../../store/judge-cache.js";
import { InputError } from "../../text/errors.js";
import { memoize } from "../../text/keys.js";
import { masksFor } from "../../text/mask.js";
import type { Evaluator } from "../evaluator.js";
import { type Answer, Asker, type Ballot, createBallots, type Question } from "./ask.js";
import { Caveats } from "./caveats.js";
import { CRITERIA, type Criterion, numberCriteria } from "./criteria.js";
import { combineAnswers } from "./finding.js";
import { chatRequest } from "./instructions.js";
import { toPassages } from "./passages.js";
import { Quotes, rubricWords } from "./quotes.js";
import {
  identifyJudge,
  type JudgeSettings,
  judgeSecrets,
  judgeSettings,
  missingKey,
  withKey,
} from "./settings.js";
import { buildView } from "./view.js";

export interface JudgeOptions {
  tiers: Tier[];
  /** Stands in for the variable that the first judge reads its key from. */
  apiKey?: string;
  /** `write` stores replies but takes none from earlier runs. */
  cache: "use" | "write";
  /** Whether signals put a trace near a threshold, for `vote_on: close`. */
  isClose: (signals: Signal[]) => boolean;
  /** Only estimates will be asked for, so no key is needed. */
  dryRun?: boolean;
  /** The run may need no request, so a missing key is an error only of the traces that need one. */
  mayLackKey?: boolean;
}

export interface Judges {
  L2?: Judge;
  L3?: Judge;
}

/** The configured judges of some tiers. Nothing is sent, and `openai` is not loaded, until a reply is needed. */
export async function openJudges(project: Project, host: Host, options: JudgeOptions): Promise<Judges> {
  const wanted = judgeSettings(project.config, options.tiers);
  if (wanted.length === 0) return {};
  const missing =
    options.dryRun || options.mayLackKey
      ? undefined
      : missingKey(project, host.env, options.tiers, options.apiKey);
  if (missing) {
    const fix = `Set ${missing}. For an endpoint that needs no key, write api_key_env: false.`;
    throw new InputError(`The judge needs ${missing}, which is not set.`, fix, { file: project.file });
  }
  const rubric = await loadRubric(project);
  const env = withKey(project, host.env, options.apiKey);
  const judgeHost = { ...withSecrets(host, judgeSecrets(project, env)), env };
  const judges = wanted.map((settings) => {
    const cache = openCache(project, settings, options.cache);
    return [settings.tier, new Judge({ settings, rubric, cache, host: judgeHost, isClose: options.isClose })];
  });
  return Object.fromEntries(judges);
}

function openCache(
  { config, dir }: Project,
  settings: JudgeSettings,
  mode: JudgeOptions["cache"],
): ReplyCache | undefined {
  if (!config.cache) return undefined;
  return new ReplyCache(resolve(dir, config.cache, settings.tier), mode, settings.cache_mb * 2 ** 20);
}

/** What judging a trace would take if no request had to be repeated. Tokens are of the uncached requests. */
export interface TraceEstimate {
  requests: number;
  cached: number;
  input_tokens: number;
  output_tokens: number;
  usd: number | null;
}

interface Parts {
  settings: JudgeSettings;
  rubric: Rubric;
  cache?: ReplyCache;
  host: Host;
  isClose: JudgeOptions["isClose"];
}

/** A trace, ready to be asked about. */
type Subject = Pick<Question, "view" | "quotes">;

/** What is asked about every trace with the same criteria. */
interface Poll {
  criteria: Criterion[];
  ballots: Ballot[];
}

/** Scores traces against a rubric, at L2 or L3. */
export class Judge implements Evaluator {
  readonly tier: "L2" | "L3";
  readonly identity: JudgeIdentity;
  private readonly meter: Meter;
  private readonly asker: Asker;
  private readonly models: Model[];
  /** By the criteria's texts, as JSON. */
  private readonly polls = memoize((texts) => this.createPoll(JSON.parse(texts)));
  private readonly rubricWords: string;

  private readonly caveats = new Caveats();

  constructor(private readonly parts: Parts) {
    const { settings, rubric, cache, host } = parts;
    this.tier = settings.tier;
    this.identity = identifyJudge(settings, rubric);
    this.meter = new Meter(settings, settings.members);
    this.asker = new Asker(cache, this.meter, host.mask);
    this.models = settings.members.map((member) => new Model(member, settings, this.meter, host));
    this.rubricWords = rubricWords(rubric);
  }

  /** A bound function, so that it can be handed on alone. */
  readonly evaluate = async (trace: Trace, testCase: Case): Promise<Finding> => {
    this.meter.count("traces");
    const subject = this.prepare(trace, testCase);
    try {
      const finding = await this.judge(subject, testCase);
      this.caveats.add(finding, subject.view, this.pollFor(testCase).criteria);
      return finding;
    } catch (error) {
      if (error instanceof ModelFault) return error.toFinding();
      throw error;
    }
  };

  /** Sends nothing. */
  async estimate(trace: Trace, testCase: Case): Promise<TraceEstimate> {
    const subject = this.prepare(trace, testCase);
    const total = { requests: 0, cached: 0, input_tokens: 0, output_tokens: 0, usd: 0 };
    for (const ballot of this.firstBallots(testCase)) {
      const question = { ...ballot, ...subject };
      if (this.asker.stored(question, this.asker.nextKey(question))) {
        total.cached += 1;
        continue;
      }

      const tokens = expectedTokens(chatRequest(ballot.instructions, subject.view.message));
      total.requests += 1;
      total.input_tokens += tokens.input;
      total.output_tokens += tokens.output;
      total.usd += costInDollars(tokens, ballot.model.settings.prices);
    }
    return { ...total, usd: this.meter.priced ? total.usd : null };
  }

  spend(): Spend {
    return this.meter.spend();
  }

  /** For the run's record, such as that the server refused `temperature`. */
  notices(): Notice[] {
    return [
      ...this.models.flatMap((model) => model.notices()),
      ...this.caveats.notices(this.identity.model),
      ...this.meter.notices(`The ${this.tier} judge`),
      ...(this.parts.cache?.notices() ?? []),
    ];
  }

  async close(): Promise<void> {
    for (const model of this.models) model.close();
    await this.parts.cache?.trim();
  }

  private prepare(trace: Trace, { input, expect }: Case): Subject {
    const { settings, host } = this.parts;
    const { mask, maskKeepingWords } = masksFor([trace.steps, trace.crash, input], host);
    const reference = this.tier === "L3" && expect.answer ? maskKeepingWords(expect.answer) : undefined;
    const view = buildView(toPassages(trace, input, maskKeepingWords), settings.max_trace_chars, reference);
    return { view, quotes: new Quotes(view, this.rubricWords, mask) };
  }

  private pollFor({ expect }: Case): Poll {
    return this.polls(JSON.stringify([...this.parts.settings.criteria, ...(expect.criteria ?? [])]));
  }

  private createPoll(texts: string[]): Poll {
    const { settings, rubric, host } = this.parts;
    if (texts.length > 0 && rubric.dimensions.some(({ name }) => name === CRITERIA)) {
      const problem = `The rubric has a dimension named "${CRITERIA}", and so is the signal of your criteria.`;
      throw new InputError(problem, "Rename the dimension.");
    }
    const criteria = numberCriteria(texts.map((text) => host.maskKeepingWords(text)));
    const masked = {
      ...settings,
      background: settings.background && host.maskKeepingWords(settings.background),
    };
    return {
      criteria,
      ballots: this.models.flatMap((model) => createBallots(model, masked, rubric, criteria)),
    };
  }

  private firstBallots(testCase: Case): Ballot[] {
    const { ballots } = this.pollFor(testCase);
    const all = this.parts.settings.vote_on === "all" || testCase.must_pass;
    return all ? ballots : ballots.filter(({ vote }) => vote === 0);
  }

  private async judge(subject: Subject, testCase: Case): Promise<Signals> {
    const { tier, identity, parts } = this;
    const { criteria, ballots: all } = this.pollFor(testCase);
    const { rubric, host } = parts;
    const context = {
      ...subject,
      tier,
      identity,
      rubric,
      criteria,
      mask: host.mask,
      scenario: testCase.scenario,
    };
    const answers = new Map<Model, Answer[]>(this.models.map((model) => [model, []]));
    const ask = async (ballots: Ballot[]): Promise<Signals> => {
      const given = await allOrFirstFault(ballots.map((ballot) => this.asker.ask({ ...ballot, ...subject })));
      for (const [at, { model }] of ballots.entries()) answers.get(model)?.push(given[at] as Answer);
      return combineAnswers([...answers.values()], context);
    };
    const first = this.firstBallots(testCase);
    const finding = await ask(first);
    const further = all.filter((ballot) => !first.includes(ballot));
    return further.length > 0 && parts.isClose(finding.signals) ? ask(further) : finding;
  }
}

/** Waits for all of them even if one fails, so that every reply that was paid for reaches the cache. */
async function allOrFirstFault<T>(promises: Promise<T>[]): Promise<T[]> {
  return (await Promise.allSettled(promises)).map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value;
  });
}
