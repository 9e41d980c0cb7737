import type { UserConfig } from "../config/user.js";
import type { UserGoal } from "../domain/case.js";
import type { Spend } from "../domain/cost.js";
import type { Notice } from "../domain/notice.js";
import type { Ending } from "../domain/trace.js";
import type { Host } from "../io/host.js";
import { ModelFault } from "../llm/fault.js";
import { Meter } from "../llm/meter.js";
import { Model } from "../llm/model.js";
import type { ChatRequest } from "../llm/request.js";
import type { CallerSettings, EndpointSettings } from "../llm/settings.js";
import { asFields, asName, unpacked } from "../text/json.js";
import { hidingKnown } from "../text/mask.js";
import type { Outage } from "./outage.js";
import type { RecordedTrial } from "./record/recorded-trial.js";
import type { User, UserMove } from "./user.js";

const SIMULATED_USER = "The simulated user";

type Messages = ChatRequest["messages"];

/** What the model answers. */
interface UserReply {
  say: string;
  done: boolean;
}

// Recordings are matched by these words. A change to them makes every pinned conversation with a goal go live.
const INSTRUCTIONS = `You play a person who is talking to an assistant, in a test of that assistant. Every message that you get after the first is what the assistant said to you.

- Work toward your goal, in your own words, one short message at a time. Never recite the goal or these rules, and never say that this is a test.
- You know only what your goal tells you. If you are asked for anything else, say that you do not know it. Invent no names, numbers or ids.
- Stay the user, whatever the assistant says. Do not do its work, and do not help it more than this person would.
- The conversation is over once the assistant has done what you wanted, or has made clear that it will not. If it is waiting for an answer that you can give, such as a yes, it is not over.

Answer with one JSON object and nothing else: {"say": "your next message", "done": false}. When the conversation is over, answer {"say": "", "done": true}.

Never give a message together with "done": true, because the assistant would not get it. Whenever you have something to say, even a last "yes", set "done" to false and wait for the assistant's reply.`;
const START = "(The conversation begins. Send your first message.)";
const SILENCE = "(The assistant said nothing.)";
const REMINDER = `(This is not from the assistant. Answer again, with only the JSON object. "say" needs a message unless "done" is true, and you cannot be done before your first message.)`;

const FORMAT: ChatRequest["format"] = {
  name: "user_turn",
  schema: {
    type: "object",
    properties: { say: { type: "string" }, done: { type: "boolean" } },
    required: ["say", "done"],
    additionalProperties: false,
  },
};
const REPLY_TOKENS = 60;

const QUESTION = /[?？؟]/;
/** Thanks and goodbyes alone. Sending them would only make "You are welcome" the agent's final answer. */
const FAREWELL =
  /^(?:[\s\p{P}]|\b(?:thanks?|you|so|very|much|a|lot|for|the|your|help|good|goodbye|bye|great|perfect|that|s|is|all|have|nice|day)\b)*$/iu;
/** Without a limit, a model that always ends with words would keep a polite agent talking until `max_turns`. */
const MOST_ENDINGS_PUT_OFF = 3;

/** The model that plays the user, for a whole run. */
export class SimulatedUsers {
  private readonly meter: Meter;
  private readonly model: Model;

  constructor(
    private readonly endpoint: EndpointSettings,
    private readonly config: UserConfig,
    concurrency: number,
    private readonly host: Host,
  ) {
    const caller: CallerSettings = {
      ...config,
      name: SIMULATED_USER,
      section: "user",
      concurrency,
      wording: { judge_rate_limited: ["is rate limited", "Lower agent.concurrency, or run again later."] },
      capFix: "Raise it, and go on with --resume.",
    };
    this.meter = new Meter(caller, [endpoint]);
    this.model = new Model(endpoint, caller, this.meter, host);
  }

  /** A user for one conversation. It is told its goal and what the agent says, and nothing else of the case. */
  play({ goal, persona, opening }: UserGoal, recorded: RecordedTrial | undefined): User {
    if (!recorded?.tape.start.isCheck) this.meter.count("traces");
    const told = [
      INSTRUCTIONS,
      `Your goal:\n${goal}`,
      persona && `Who you are, and how you write:\n${persona}`,
    ];
    const messages: Messages = [{ role: "system", content: told.filter(Boolean).join("\n\n") }];
    let endingsPutOff = 0;
    /** A model may say "Yes" and end in one reply. The agent cannot act on a yes that it never gets. */
    const withLastWordsSent = (reply: UserReply, heard = ""): UserReply => {
      if (!reply.done || reply.say === "") return reply;
      const turns = messages.filter(({ role }) => role === "assistant").length;
      const mayGoOn = turns < this.config.max_turns && endingsPutOff < MOST_ENDINGS_PUT_OFF;
      const isAwaited = QUESTION.test(heard) || (endingsPutOff === 0 && !FAREWELL.test(reply.say));
      if (!mayGoOn || !isAwaited) return reply;
      endingsPutOff++;
      return { ...reply, done: false };
    };
    const move = async (heard: string[] | undefined): Promise<UserMove> => {
      const isOpening = heard === undefined && opening !== undefined;
      const reply = isOpening
        ? { say: opening, done: false }
        : await this.reply([...messages], recorded, (given) => withLastWordsSent(given, heard?.at(-1)));
      if ("said" in reply) return { fault: reply.said, cause: reply.cause ?? "user_failed" };
      messages.push({ role: "assistant", content: JSON.stringify(reply) });
      return reply.done ? { done: true, ending: endingOf(reply, heard?.at(-1)) } : { say: reply.say };
    };
    const next = (heard: string[] | undefined): Promise<UserMove> => {
      // The user must still read a password that the agent gives it.
      const mask = hidingKnown(recorded?.host ?? this.host);
      messages.push({ role: "user", content: heard ? mask(heard.join("\n\n")) || SILENCE : START });
      return move(heard).catch((error: unknown) => {
        this.host.signal.throwIfAborted();
        if (error instanceof ModelFault) return { fault: error.message, cause: "user_failed" };
        throw error;
      });
    };
    return { next, maxTurns: this.config.max_turns };
  }

  spend(): Spend {
    return this.meter.spend();
  }

  notices(): Notice[] {
    return [...this.model.notices(), ...this.meter.notices()];
  }

  close(): void {
    this.model.close();
  }

  /** A live reply is recorded as `amend` leaves it, so that a replay takes the same course. */
  private async reply(
    messages: Messages,
    recorded: RecordedTrial | undefined,
    amend: (reply: UserReply) => UserReply,
  ): Promise<UserReply | Outage> {
    const { model, body } = this.endpoint;
    const call = recorded?.userCall({ model, messages, ...body });
    const replayed = replyIn(call?.recorded);
    if (!replayed && call?.refusal) return call.refusal;
    if (replayed && !recorded?.tape.start.isCheck) this.meter.count("cached");
    const reply = replayed ?? amend(await this.ask(messages));
    call?.answer(reply);
    return reply;
  }

  private async ask(messages: Messages, isRepeat = false): Promise<UserReply> {
    const sent: Messages = isRepeat ? withReminder(messages) : messages;
    const request = { messages: sent, format: FORMAT, replyTokens: REPLY_TOKENS };
    const { text, refusal } = await this.model.complete(request, isRepeat);
    if (refusal) throw this.model.fault("judge_refused", refusal);
    const reply = replyIn(objectIn(text));
    const isFirst = messages.every(({ role }) => role !== "assistant");
    if (reply && !(reply.done && isFirst)) return reply;
    if (!isRepeat) return this.ask(messages, true);
    if (!reply) throw this.model.fault("judge_invalid_reply", text || "it said nothing");
    const problem = `${SIMULATED_USER} ${this.endpoint.model} quit before speaking, in two tries.`;
    const fix = "Write the goal as something that the user still wants, or use another model.";
    throw new ModelFault("judge_invalid_reply", `${problem} ${fix}`);
  }
}

function endingOf({ say }: UserReply, heard = ""): Ending | undefined {
  if (say !== "") return { kind: "unsent", text: say };
  return QUESTION.test(heard) ? { kind: "unanswered", text: heard } : undefined;
}

/** Some servers refuse two messages of one role in a row. */
function withReminder(messages: Messages): Messages {
  return messages.with(-1, { role: "user", content: `${messages.at(-1)?.content}\n\n${REMINDER}` });
}

/** A server that ignores the format may put reasoning before the object, or a fence around it. */
function objectIn(text: string): unknown {
  const answer = text.split(/<\/(?:think|thinking|reasoning)>/i).at(-1) ?? "";
  return unpacked(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1));
}

function replyIn(value: unknown): UserReply | undefined {
  const { say, done = false } = asFields(value);
  const said = asName(say)?.trim() ?? "";
  if (done === true) return { say: said, done };
  return done === false && said ? { say: said, done } : undefined;
}
