// State that a provider keeps or signs. A request that builds on it means more than its body says, and a live call
// may be refused the state that a replayed reply gave.

import { asFields, asList, asName, type Fields, isFields } from "../../text/json.js";
import { objects } from "./apis/api.js";
import { joinedContents } from "./apis/gemini.js";
import { asResponsesRequest } from "./apis/interactions.js";
import { barePath, kindOf, type Sent } from "./apis/routes.js";
import type { ModelAnswer } from "./apis.js";
import { plainRequest } from "./wire.js";

const KEPT_AT = /\/v1\/conversations$|\/conversations\/conv_|\/threads\/thread_/;

/** Whether the provider adds the call to something that it keeps. Equal bodies are then not equal requests. */
export function changesProviderState(sent: Sent): boolean {
  const { conversation, container, environment, tools } = asFields(sent.request);
  const namesSandbox =
    typeof container === "string" ||
    objects(tools).some((tool) => typeof tool.container === "string") ||
    Boolean(asFields(container).id) ||
    (typeof environment === "string" && environment !== "remote");
  return (
    Boolean(conversation) || namesSandbox || kindOf(sent) === "hosted" || KEPT_AT.test(barePath(sent.path))
  );
}

/** Whether a request's field names content that the provider holds. Another id there may stand for other content. */
export function namesKeptContent(key: string): boolean {
  return /^(file_?(ids?|uri)|cached_?content|vector_store_ids)$/i.test(key);
}

const NAMES_STATE =
  /^(previous_(response|interaction)_id|continuation_token|encrypted_content|(thought_?)?signature|redactedContent)$/i;
const IS_STATE = /^(item_reference|redacted_thinking|reasoning(\.encrypted)?)$/;

/** Whether a request builds on anything that the provider keeps or has signed. */
export function usesProviderState(sent: Sent): boolean {
  return changesProviderState(sent) || kindOf(sent) === "fetch" || holdsState(sent.request);
}

function holdsState(value: unknown): boolean {
  if (!isFields(value)) return asList(value).some(holdsState);
  if (typeof value.type === "string" && IS_STATE.test(value.type)) return true;
  return Object.entries(value).some(([key, item]) =>
    typeof item === "string"
      ? item !== "" && (NAMES_STATE.test(key) || namesKeptContent(key))
      : holdsState(item),
  );
}

const SIGNED = /signature|encrypted|decrypt|bound to|binding/i;
const GONE = /not.?found|no such|expired|does not exist|no longer/i;
const KEPT = /response|interaction|item|conversation|container|cached.?content|\bfile|entity/i;

/** Whether a provider's error says that it does not take the state that a request builds on. */
export function refusesProviderState(sent: Sent, status: number, said: string): boolean {
  if (![400, 403, 404, 410, 422].includes(status) || !usesProviderState(sent)) return false;
  // Amazon says "signature" of a wrong key too.
  if (SIGNED.test(said)) return status !== 403;
  return GONE.test(said) && (KEPT.test(said) || kindOf(sent) === "fetch");
}

/** Follows the calls that run in the background, whose answers the agent fetches later. */
export class Background<Call extends { answer?: ModelAnswer }> {
  private readonly started = new Map<string | undefined, Call>();

  /** Gives a call once, with its whole answer. It gives nothing for a start, a poll or a second look. */
  finished(call: Call): Call | undefined {
    const { answer } = call;
    if (!answer) return undefined;
    if (!answer.isFetched && !answer.isPending) return call;
    if (!answer.isFetched) this.started.set(answer.id, call);
    const start = this.started.get(answer.id);
    if (!start || answer.isPending) return undefined;
    this.started.delete(answer.id);
    return { ...start, answer };
  }
}

/** What the provider has kept of a trial's calls. A request may name it in place of sending it again. */
export class KeptItems {
  /** By the id of a response or a conversation. */
  private readonly lists = new Map<string, unknown[]>();
  private readonly items = new Map<unknown, Fields>();

  /** Notes the items that the agent puts in a conversation without asking the model. */
  add({ path, request }: Sent, reply: unknown): void {
    const [, named] = /^\/(?:.*\/)?conversations(?:\/([^/]+)\/items)?$/.exec(barePath(path)) ?? [];
    const id = named ?? asName(asFields(reply).id);
    const { items } = asFields(request);
    if (id && Array.isArray(items)) this.lists.set(id, [...(this.lists.get(id) ?? []), ...items]);
  }

  /** A request with all that the model saw. */
  wholeRequest({ path, request: sent }: Sent, answer: ModelAnswer): Fields {
    const given = plainRequest(asFields(sent));
    if (Array.isArray(given.contents)) return { ...given, contents: joinedContents(objects(given.contents)) };
    const request = barePath(path).endsWith("/interactions") ? asResponsesRequest(given) : given;
    const { input, conversation, previous_response_id } = request;
    const thread = asName(asFields(conversation).id ?? conversation);
    const earlier = asName(previous_response_id) ?? thread;
    if (input === undefined && earlier === undefined) return request;

    const added = typeof input === "string" ? [{ role: "user", content: input }] : asList(input);
    const items = [...(this.lists.get(earlier ?? "") ?? []), ...added.map((item) => this.named(item))];
    const output = objects(answer.choices[0]?.output);
    for (const item of output) this.items.set(item.id, item);
    for (const id of [answer.id, thread]) if (id !== undefined) this.lists.set(id, [...items, ...output]);
    return { ...request, input: items };
  }

  private named(item: unknown): unknown {
    const { type, id } = asFields(item);
    return type === "item_reference" ? (this.items.get(id) ?? item) : item;
  }
}
