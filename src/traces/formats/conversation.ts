import { asFields, asList, isFields, valueAt } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { hasConversation, isMeantAsTrace, isMessageList, readConversation } from "../messages/exchange.js";
import { stepsOf } from "../messages/steps.js";
import { addStatedFields, crashIn } from "../record.js";

/** One record for one trace: messages of any provider, a request with its response, or an input with its output. */
export const conversation: TraceFormat = {
  recognises: (value) =>
    isFields(value) ? hasConversation(value) || crashIn(value) !== undefined : isBareMessages(value),

  // An object with only an `error` or an `input` is a trace in a file of traces, but an answer in a reply.
  recognisesReply: (value) =>
    isFields(value) ? value.crash !== undefined || isMeantAsTrace(value) : isBareMessages(value),

  read(value, sink) {
    const record = isFields(value) ? value : { messages: value };
    const body = { steps: stepsOf(readConversation(record)), usage: {}, metadata: {} };
    sink.trace(addStatedFields(body, record), (path) => valueAt(record, path));
  },
};

/** A list of records, each of which is one message with a case id, is not one conversation. */
function isBareMessages(value: unknown): boolean {
  return isMessageList(value) && !asList(value).some((item) => "case_id" in asFields(item));
}
