import { realpathSync } from "node:fs";
import type { AgentConfig, RecordConfig } from "../../config/agent.js";
import type { Project } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Spend } from "../../domain/cost.js";
import { applying, type Notice, note, warning } from "../../domain/notice.js";
import { type Clock, isModels } from "../../domain/recording.js";
import { type Environment, type Host, withSecrets } from "../../io/host.js";
import { SecretSources } from "../../store/masked-trace.js";
import { InputError } from "../../text/errors.js";
import type { Outage } from "../outage.js";
import type { Wiring } from "../reply.js";
import { CallHandler } from "./calls.js";
import type { Authority } from "./certificates.js";
import { ProcessFiles, proxyVariables, usualTrust } from "./environment.js";
import type { ProxyLine } from "./line.js";
import { ignoring, RequestMatcher } from "./matching.js";
import { AgentMeter } from "./meter.js";
import { PinnedCalls, type PinnedSource, type ReplayedTrial, type ReplaySource } from "./pinned-calls.js";
import { RecordingProxy } from "./proxy.js";
import { RecordedTrial } from "./recorded-trial.js";
import { serviceUrl } from "./services.js";
import { Tape, type TapeStart } from "./tape.js";
import { baseUrls, Keys } from "./variables.js";
import type { Surroundings } from "./varying.js";

export interface RecorderOptions {
  replay?: ReplaySource;
  pinned?: PinnedSource;
  keepsRecordings?: boolean;
}

/** Stands between the agent and its models and services for a whole run. */
export class Recorder {
  readonly meter: AgentMeter;
  readonly keys: Keys;
  readonly calls: CallHandler;
  readonly proxy: RecordingProxy;
  readonly pinned: PinnedCalls;
  /** The cases whose new recordings did not replay, each with where its request differed. */
  readonly unreplayable = new Map<string, string>();
  /** What the simulated user has spent, which counts toward the agent's caps. */
  userSpend?: () => Spend | undefined;
  private readonly agent: AgentConfig;
  private readonly folder: string;
  private readonly keepsRecordings: boolean;
  private readonly files: ProcessFiles | undefined;
  private readonly patterns: ReturnType<typeof ignoring>[];
  private lastHiding?: { known: string; host: Host };

  private constructor(
    project: Project,
    readonly options: RecordConfig,
    private readonly host: Host,
    { replay, pinned, keepsRecordings = false }: RecorderOptions,
    authority: Authority | undefined,
  ) {
    const { dir, config } = project;
    const { services } = options;
    this.agent = config.agent;
    this.keepsRecordings = keepsRecordings;
    this.folder = realpathSync(dir);
    this.patterns = options.ignore.map(ignoring);
    this.meter = new AgentMeter(config.agent);
    this.keys = new Keys(dir, options, host.env, replay?.keys ?? []);
    this.pinned = new PinnedCalls(replay, pinned);
    const onward = { env: withAllProxy(host.env), trust: usualTrust(host.env, dir) };
    const { meter, keys } = this;
    this.calls = new CallHandler({
      host,
      services,
      onward,
      meter,
      keys,
      capReached: () => this.capReached(),
    });
    this.proxy = new RecordingProxy(this.calls, baseUrls(project, options, host.env), authority);
    this.files =
      authority && new ProcessFiles(authority.certificate, services.map(serviceUrl), host.env, dir);
  }

  static async open(
    project: Project,
    options: RecordConfig,
    host: Host,
    sources: RecorderOptions,
  ): Promise<Recorder> {
    const startsProcesses = project.config.agent.url === undefined;
    const authority = startsProcesses
      ? await (await import("./certificates.js")).createAuthority()
      : undefined;
    const recorder = new Recorder(project, options, host, sources, authority);
    await recorder.proxy.listen();
    return recorder;
  }

  close(): void {
    this.proxy.close();
    this.files?.remove();
  }

  capReached(): Outage | undefined {
    const said = this.meter.capReached(this.userSpend?.());
    return said === undefined ? undefined : { cause: "agent_cap_reached", mayPass: false, said };
  }

  /** The clock from now on, and the project's folder. */
  surroundings(line?: ProxyLine): Surroundings {
    const [start, first] = [this.host.now().toISOString(), line?.firstSpan];
    const clock = (): Clock => {
      const now = this.host.now();
      return {
        spans: [[start, now.toISOString()], ...(first ? [first] : [])],
        zone: 0 - now.getTimezoneOffset(),
      };
    };
    return { clock, folder: this.folder };
  }

  /** `--replay-only` promises to spend nothing, and cannot stop a call that passes the proxy by. */
  refuseUnseenModels(twin: ReplayedTrial | undefined): void {
    const isRedirected = this.agent.url !== undefined || Object.keys(this.options.variables).length > 0;
    if (!this.host.replayOnly || isRedirected) return;
    const hosts = new Set(twin?.recording.exchanges.filter(isModels).flatMap(({ host }) => host ?? []));
    const spellings = (host: string): string[] => (host === "localhost" ? [host, "127.0.0.1"] : [host]);
    const unseen = [...hosts].find((host) =>
      spellings(host).some((each) => this.calls.isLeftAlone(new URL(`https://${each}`))),
    );
    if (unseen === undefined) return;
    throw new InputError(
      `The model's host, ${spellings(unseen).join(" or ")}, is in NO_PROXY, so its calls could not be replayed. The agent was not run.`,
      "Take it out of NO_PROXY, or name the variable that holds its base URL in agent.record.variables.",
    );
  }

  /** `borrowed` is the line of a process that stays up. Without it, the trial gets one of its own. */
  start(
    testCase: Case,
    from: TapeStart,
    twin: ReplayedTrial | undefined,
    borrowed?: ProxyLine,
  ): RecordedTrial {
    const line = borrowed ?? this.proxy.openLine();
    const tape: Tape = new Tape(
      { ...from, twin: twin?.recording },
      {
        ...this.surroundings(line),
        matcher: new RequestMatcher(this.patterns, this.options.ignore_fields),
        newSources: () => new SecretSources(this.host.known, testCase),
        masks: () => trial.host,
      },
    );
    const trial: RecordedTrial = new RecordedTrial(tape, line, twin, {
      agent: this.agent,
      wiring: this.wiring(line),
      ownsLine: borrowed === undefined,
      keepsRecordings: this.keepsRecordings,
      hiding: (keys) => this.hiding(keys),
      capReached: () => this.capReached(),
      fault: () => this.calls.fault,
    });
    return trial;
  }

  notices(): Notice[] {
    const { others, unreadHosts, liveServices, downServices, aliases } = this.calls;
    const written = others.all().flatMap(({ host, wrote }) => (wrote ? [host] : []));
    const [first] = [...this.unreplayable].sort();
    return applying(
      ...aliases.notices(),
      written.length > 0 && warning("other_hosts", { hosts: written }),
      liveServices.size > 0 && warning("live_services", { hosts: [...liveServices].sort() }),
      downServices.size > 0 && warning("down_services", { hosts: [...downServices].sort() }),
      unreadHosts.size > 0 && note("unread_hosts", { hosts: [...unreadHosts].sort() }),
      first && warning("not_replayable", { ids: [...this.unreplayable.keys()].sort(), at: first[1] }),
      this.meter.unreported > 0 && note("tokens_estimated", { replies: this.meter.unreported }),
    );
  }

  private wiring(line: ProxyLine): Wiring {
    const { proxy, urls } = this.proxy.addresses(line);
    return {
      urls,
      env: { ...this.files?.env, ...proxyVariables(proxy), ...this.keys.placeholders, ...urls },
    };
  }

  /** Making a mask takes time, and nearly every trial sends the same keys. */
  private hiding(keys: string[]): Host {
    const known = keys.join("\n");
    if (this.lastHiding?.known !== known) this.lastHiding = { known, host: withSecrets(this.host, keys) };
    return this.lastHiding.host;
  }
}

/** Most clients fall back on ALL_PROXY, so calls that are sent on in their place do too. */
function withAllProxy(env: Environment): Environment {
  const all = env.all_proxy || env.ALL_PROXY;
  return all && /^https?:/i.test(all)
    ? { ...env, HTTPS_PROXY: env.HTTPS_PROXY || all, HTTP_PROXY: env.HTTP_PROXY || all }
    : env;
}
