// A name such as "gpt-4o", or a gateway's own, may come to mean another model. A recording cannot show that, so one
// live call for each such name does.

import { applying, type Notice, warning } from "../../domain/notice.js";
import { askedModel } from "./apis.js";
import type { ModelCall } from "./tape.js";

export class Aliases {
  /** The model that answers now, for each name at each address. Undefined where the call failed. */
  private readonly answering = new Map<string, Promise<string | undefined>>();
  private readonly found = new Map<string, Notice>();

  /** Whether another model would now answer this replayed call. `ask` sends it, and gives the model that answered. */
  async hasMoved(call: ModelCall, ask: () => Promise<string | undefined>): Promise<boolean> {
    const [asked, before] = [askedModel(call), call.answer?.model];
    // A call that runs in the background names its model only when it is fetched, which asks no model.
    const isTurn = call.answer?.choices.length && !call.answer.isFetched;
    if (before === undefined || before === asked || !isTurn) return false;
    const key = JSON.stringify([call.host, call.path.replace(/\?.*/s, ""), asked]);
    if (!this.answering.has(key)) this.answering.set(key, ask());
    const now = await this.answering.get(key);
    const name = asked ?? call.host ?? "";
    if (now === undefined) this.found.set(key, warning("alias_unchecked", { name }));
    else if (now !== before) this.found.set(key, warning("alias_moved", { name, before, now }));
    return now !== undefined && now !== before;
  }

  notices(): Notice[] {
    return applying(...[...this.found.keys()].sort().map((key) => this.found.get(key)));
  }
}
