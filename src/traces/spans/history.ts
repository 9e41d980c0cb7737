import { messageText } from "../messages/exchange.js";
import {
  type CallPart,
  callParts,
  type Message,
  type ResultPart,
  signature,
  textPart,
} from "../messages/parts.js";

/** Each request to a model repeats the conversation so far. This tells what is new in one. */
export class History {
  private readonly knownCalls = new Set<string>();
  private readonly prompted = new Set<string | undefined>();
  /** How often the user has said each text. */
  private readonly heard = new Map<string, number>();
  private readonly instructions = new Set<string>();
  private readonly unanswered = new Set<CallPart>();

  /** The messages of a prompt that no earlier span had. Its results go to the calls that they answer. */
  newIn(prompt: Message[], agent: string | undefined, isDelegated: boolean): Message[] {
    const isNewAgent = !this.prompted.has(agent);
    const said = new Map<string, number>();
    const isUnseen = (message: Message): boolean => callParts(message).some((part) => !this.knows(part));
    // All is new in the first prompt, and from the first call that no span showed being made.
    const unseenFrom = this.prompted.size === 0 ? 0 : prompt.findIndex(isUnseen);
    const seen = unseenFrom === -1 ? prompt : prompt.slice(0, unseenFrom);
    this.prompted.add(agent);
    // Only results after the last turn can be new: an earlier one may share its id with a later call.
    const latest = seen.slice(seen.findLastIndex(({ role }) => role === "assistant") + 1);
    for (const part of latest.flatMap(({ parts }) => parts)) if (part.kind === "result") this.answer(part);
    return prompt
      .flatMap((message, index): Message[] => {
        const isNew = index >= seen.length;
        if (message.role === "system") {
          const added = this.newInstructions(message);
          if (isNewAgent) return [message];
          return added === "" || isDelegated ? [] : [{ ...message, parts: [textPart(added)] }];
        }
        if (message.role === "assistant") return isNew ? [message] : [];
        // What an agent asks of another is in its call, and must not read as the user's words.
        const isNewText = !isDelegated && this.isNewText(messageText(message), said);
        return [
          { ...message, parts: message.parts.filter(({ kind }) => (kind === "text" ? isNewText : isNew)) },
        ];
      })
      .filter(({ parts }) => parts.length > 0);
  }

  /** Notes the calls of messages that have joined the conversation. */
  remember(messages: Message[], areWaiting: boolean): void {
    for (const part of messages.flatMap(callParts)) {
      this.knownCalls.add(signature(part)).add(`id ${part.id}`);
      if (areWaiting && !part.call.result) this.unanswered.add(part);
    }
  }

  /** The lines that no earlier system prompt had, such as retrieved text. One that differs in digits is a clock. */
  private newInstructions(message: Message): string {
    const keyOf = (line: string): string => line.replace(/\d+/g, "0").trim();
    const lines = messageText(message)
      .split("\n")
      .filter((line) => line.trim() !== "" && !this.instructions.has(keyOf(line)));
    for (const line of lines) this.instructions.add(keyOf(line));
    return lines.join("\n");
  }

  private knows(part: CallPart): boolean {
    return (
      (part.id !== undefined && this.knownCalls.has(`id ${part.id}`)) || this.knownCalls.has(signature(part))
    );
  }

  private isNewText(text: string, said: Map<string, number>): boolean {
    const times = (said.get(text) ?? 0) + 1;
    said.set(text, times);
    if (times <= (this.heard.get(text) ?? 0)) return false;
    this.heard.set(text, times);
    return true;
  }

  private answer({ id, name, result }: ResultPart): void {
    for (const part of this.unanswered) {
      const byName = name === undefined || name === part.call.name;
      if (id !== undefined && part.id !== undefined ? id !== part.id : !byName) continue;
      part.call.result = result;
      this.unanswered.delete(part);
      return;
    }
  }
}
