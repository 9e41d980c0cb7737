// Tells from a tool's result whether its call failed. The readers of traces only pass on a format's own flag, so
// that what is learned here never changes a trace's hash.

import type { ChecksConfig } from "../../config/checks.js";
import type { Call } from "../../domain/trace.js";
import { snakeCase } from "../../io/table-cells.js";
import { asFields, type Fields, isFields } from "../../text/json.js";
import { memoize } from "../../text/keys.js";
import { compilePattern } from "../../text/pattern.js";
import { decoded, fromPython } from "../../traces/messages/encoded.js";
import { readOnlyTest } from "./tool-kinds.js";

/** Among `error_prefixes`, it stands for all the usual ways in which a text begins to report an error. */
const USUAL_PREFIX = "Error";

export function failureTest(config: ChecksConfig): (call: Call) => boolean {
  const { error_prefixes, error_pattern } = config;
  const pattern = error_pattern === undefined ? undefined : compilePattern(error_pattern);
  const own = error_prefixes.filter((prefix) => prefix !== USUAL_PREFIX);
  const knowsUsual = own.length < error_prefixes.length;
  const isReadOnly = readOnlyTest(config);
  const beginsAsError = (text: string, isLookUp: boolean): boolean =>
    own.some((prefix) => text.startsWith(prefix)) || (knowsUsual && beginsAsUsualError(text, isLookUp));
  return (call) => {
    const { name, result } = call;
    if (result === undefined) return false;
    const text = result.text.trimStart();
    if (result.is_error || pattern?.test(text)) return true;
    return (
      error_prefixes.length > 0 && reportsFailure(text, { call, beginsAsError, isLookUp: isReadOnly(name) })
    );
  };
}

/** The whole word: not "Errors: 0" or "Error-free", and not as the name of a figure or of an empty field. */
const ERROR_WORD =
  /^[^\p{L}\p{N}{"']{0,3}error(?![\p{L}\p{N}_]|-\p{L}| (?:rate|count|budget|margin)s?\b| (?:codes|messages)\b| (?:report|log|page) (?!failed)\p{L}+ed\b|\W{1,3}(?:none|null|nil|false|0)\W*$)/iu;
const OTHER_ERROR_WORDS =
  /^[^\p{L}\p{N}{"']{0,3}(?:(?:failed|failure|fatal|exception|err)(?:\s*[:\]](?!\s*0\b)|\W*$)|failed to |an? (?:unexpected |internal )?error (?:has )?occurred)/iu;
const EXCEPTION_NAME = /^(?:[\w.]{1,80}(?:Error|Exception)[:(]|ERROR_)/;
const BACK_END_FAILED =
  /^(?:HTTP\S{0,4} (?:Error )?[45]\d\d\b|[45]\d\d:? (?:Bad |Unauthorized|Forbidden|Not Found|Too Many|Internal Server|Service Un|Gateway|(?:Client|Server) Error)|(?:\w+ )?E(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND)\b|(?:Permission|Access) denied|Connection (?:refused|reset|timed out)|(?:Request )?[Tt]imed out|Request failed with status|Tool '[^']{1,80}' failed\b|<(?:!DOCTYPE|!doctype|html)[\s\S]{0,500}?<title>5\d\d |<(?:\?xml|\w{0,12}:?Envelope)[\s\S]{0,2000}?<(?:[\w-]{1,12}:)?Fault\b)/;
const COMMAND_FAILED =
  /^(?:Exit code:? [1-9]|Command .{1,500} returned non-zero exit status|Command failed\b)/;
/** From a look-up, these may be an empty result or the first words of a document. */
const CHANGE_FAILED =
  /^[^\p{L}\p{N}{"']{0,3}(?:(?:could not|couldn't|cannot|can't|unable to) |(?:\w+ ){1,2}failed(?:\s*:(?!\s*0\b)|\.?$))/iu;

/** What web frameworks and gateways say of a request that they did not carry out. */
const REFUSAL =
  /^(internal server error|service unavailable|bad (request|gateway)|forbidden|unauthori[sz]ed|not[ _](found|authenticated|authori[sz]ed)|(request|access|permission)[ _]denied|too many requests|rate[ _]limited|missing authentication token|endpoint request timed out)\.?$/i;

function beginsAsUsualError(text: string, isLookUp: boolean): boolean {
  if (text[0] === "{") return false;
  if (!isLookUp && (CHANGE_FAILED.test(text) || COMMAND_FAILED.test(text))) return true;
  return [ERROR_WORD, OTHER_ERROR_WORDS, EXCEPTION_NAME, BACK_END_FAILED].some((sign) => sign.test(text));
}

/** What frameworks tell the model of a call that they skipped, or that a person or a guard stopped. */
const NOT_RUN = new RegExp(
  `^(?:${[
    String.raw`(?:the |this )?(?:tool|function)(?: call| use| execution)?(?: \S+)?(?: with id \S+)? (?:was |is |has been )?(?:not (?:executed|run|approved)|cancell?ed|skipped|denied|rejected|aborted|blocked|interrupted)\b`,
    "(?:the )?user (?:rejected|denied|declined|cancell?ed|doesn't want to proceed with) (?:the|this) tool",
    "tool call limit exceeded",
  ].join("|")})`,
  "i",
);

interface Reading {
  call: Call;
  beginsAsError: (text: string, isLookUp: boolean) => boolean;
  /** A look-up may return a record of something that failed, such as a payment. */
  isLookUp: boolean;
}

/** Keys under which frameworks and MCP pass on what the tool returned. */
const WRAPPERS = "result|output|response|value|content|text|json|body";

/** Every result passes here, so only data with a key or a value that could tell of a failure is parsed. */
const MAY_REPORT_FAILURE = new RegExp(
  String.raw`["'](?:err|fail|exception|user_?errors|last_\w{1,9}_error|__type|(?:denied|declined|rejected|refused)["']|timed?_?out|(?:exit|return)_?code|(?:ok|(?:is_?)?succe\w{2,5})\W{1,9}(?:false|0)|(?:http|status|code)\w{0,12}\W{1,9}[45]\d\d|(?:${WRAPPERS})["'])`,
  "i",
);
/** GraphQL reports a change that it refused deep inside a reply that succeeded. */
const REFUSED_MUTATION = /["']user_?errors["']: ?\[\s*\{/i;
/** A longer list is rows of data. */
const LONGEST_WRAPPING_LIST = 4000;
/** A change that was not made has little to return, so its reply is parsed whatever its keys are. */
const LONGEST_REFUSAL = 300;

function reportsFailure(given: string, reading: Reading): boolean {
  const text = given.startsWith("```") ? given.replace(/^```\w*\s*/, "").replace(/```\s*$/, "") : given;
  if (reading.beginsAsError(text, reading.isLookUp) || NOT_RUN.test(text)) return true;
  const mayBeData = text[0] === "{" || (text[0] === "[" && text.length < LONGEST_WRAPPING_LIST);
  const mayBeRefusal = !reading.isLookUp && text.length < LONGEST_REFUSAL;
  const isWorthParsing = text[0] === '"' || (mayBeData && (mayBeRefusal || MAY_REPORT_FAILURE.test(text)));
  if (!isWorthParsing) return false;
  if (!reading.isLookUp && REFUSED_MUTATION.test(text)) return true;
  const value = fromPython(decoded(text));
  return value !== text && isFailure(value, reading);
}

function isFailure(value: unknown, reading: Reading): boolean {
  if (typeof value === "string") return reportsFailure(value.trimStart(), reading);
  if (Array.isArray(value)) {
    const isRecord = keysOf(asFields(value[0])).some((key) => !ENVELOPE.test(key) && !WRAPPER.test(key));
    return value.length === 1 && !isRecord && isFailure(value[0], reading);
  }
  return isFields(value) && isFailedRecord(value, reading);
}

interface Field {
  /** In snake_case. */
  key: string;
  inner: unknown;
}

function isFailedRecord(value: Fields, reading: Reading): boolean {
  const fields = Object.entries(value).map(([key, inner]) => ({ key: keyName(key), inner }));
  // A wrapper around `{"ok": false}` has only empty values, and still says something.
  const payload = fields.filter(
    ({ key, inner }) => !ENVELOPE.test(key) && (!isEmpty(inner) || (WRAPPER.test(key) && isFields(inner))),
  );
  // A record that was looked up, such as of a message that was not delivered, may have an error code of its own.
  const isRecord = reading.isLookUp && payload.length >= FEWEST_IN_RECORD;
  const ofCall = isRecord ? fields.filter(({ key }) => !key.startsWith("error_")) : fields;
  if (ofCall.some(({ key, inner }) => saysFailed(key, inner))) return true;
  const succeeded = fields.some(({ key, inner }) => saysSucceeded(key, inner, reading.call));
  const mayBeData = succeeded || (reading.isLookUp && payload.length > 0);
  if (!mayBeData && hintsAtFailure(fields, reading)) return true;
  // Beside other data, a `code` may be a product's or an area's.
  if (!mayBeData && payload.length === 0 && HTTP_FAILURE.test(String(value.code))) return true;
  const [only, ...others] = payload;
  if (only === undefined || others.length > 0) return false;
  return WRAPPER.test(only.key) && isFailure(only.inner, reading);
}

/** Signs that count only where nothing says that the call succeeded. */
function hintsAtFailure(fields: Field[], { call, isLookUp }: Reading): boolean {
  if (fields.some(({ key, inner }) => suggestsFailure(key, inner, call) || wasRefused(key, inner, call)))
    return true;
  if (isLookUp || CHECKING_TOOL.test(call.name)) return false;
  return didNothing(fields, call) || fields.some(({ key, inner }) => saysNotDone(key, inner, call));
}

const FEWEST_IN_RECORD = 3;

const keyName = memoize(snakeCase);
const keysOf = (fields: Fields): string[] => Object.keys(fields).map(keyName);

const SUCCESS_KEY = /^(ok|success|successful|succeeded|is_success)$/;
const ERROR_KEY = /^(err|errcode|error|exception|error_(messages?|msg|code|type|text|details?|description))$/;
const STATUS_KEY = /^(status|state|outcome|type)$/;
const HTTP_KEY = /^(status|(http_)?status_code|http_status)$/;
const HTTP_FAILURE = /^[45]\d\d$/;
/** Keys that are about the call, and not the data that it gave. */
const ENVELOPE =
  /^(ok|success|failed|status(_code)?|type|code|message|msg|reason|details?|fields|errors?|error_\w+|is_error|(request|trace)_id|retry\w*|timestamp)$/;
const WRAPPER = new RegExp(`^(${WRAPPERS})$`);

/** Only the outermost fields count. Deeper ones, such as in the rows that a search of logs found, are data. */
function saysFailed(key: string, value: unknown): boolean {
  if (SUCCESS_KEY.test(key))
    return value === false || value === "false" || (key === "success" && value === 0);
  if (ERROR_KEY.test(key) && /^(ok|200)$/.test(String(asFields(value).code ?? value))) return false;
  // A fraction is a measure, such as the error of a fit.
  if (ERROR_KEY.test(key)) return !isEmpty(value) && (typeof value !== "number" || Number.isInteger(value));
  if (/^_*type$/.test(key))
    return typeof value === "string" && (key === "type" ? /[#.]\w+Exception$/ : /\wException$/).test(value);
  return key === "status" && typeof value === "string" && /^error$/i.test(value);
}

function saysSucceeded(key: string, value: unknown, call: Call): boolean {
  if (key === "status") return typeof value === "string" && /^(ok|success|succeeded)$/i.test(value);
  return value === true && (SUCCESS_KEY.test(key) || isPastTense(key, call));
}

/** Of a call that is meant to change something. */
function saysNotDone(key: string, value: unknown, call: Call): boolean {
  if (key === "data") return asFields(value).success === false;
  if (!/^(status|message|msg|detail)$/.test(key)) return false;
  return typeof value === "string" && REFUSAL.test(value) && !wasSetBy(call, value);
}

/** `{"sent": false}` from `send_email`, unless it did something else, as in `"queued": true`, or was told to set false. */
function didNothing(fields: Field[], call: Call): boolean {
  if (fields.some(({ key, inner }) => inner === true && !ENVELOPE.test(key))) return false;
  const isDenied = fields.some(({ key, inner }) => inner === false && isPastTense(key, call));
  return isDenied && !JSON.stringify(call.args ?? {}).includes("false");
}

const IRREGULAR_VERBS: Record<string, string> = { send: "sent", pay: "paid", write: "written" };

/** Whether a key says that the tool did what its name says, as `refunded` does for `refund_order`. */
function isPastTense(key: string, { name }: Call): boolean {
  const verb = keyName(name).split("_")[0] ?? "";
  return [IRREGULAR_VERBS[verb], `${verb}d`, `${verb}ed`, `${verb}${verb.at(-1)}ed`].includes(key);
}

/** A call may set a status to "failed", and get it back. */
function wasSetBy({ args }: Call, value: string): boolean {
  return Object.values(asFields(args)).includes(value);
}

function suggestsFailure(key: string, value: unknown, call: Call): boolean {
  if (key === "metadata") return suggestsFailure("exit_code", asFields(value).exit_code, call);
  if (/^last_(payment|setup)_error$/.test(key)) return !isEmpty(value);
  if (key === "errors") return typeof value === "object" && !isEmpty(value);
  if (key === "failed") return value === true;
  if (/^(exit|return)_?code$/.test(key)) return typeof value === "number" && value !== 0;
  if (HTTP_KEY.test(key) && HTTP_FAILURE.test(String(value))) return true;
  return (
    STATUS_KEY.test(key) &&
    typeof value === "string" &&
    !wasSetBy(call, value) &&
    /^(error(ed|[-_]\w+)?|fail(ed|ure)?|timed?_?out)$/i.test(value)
  );
}

/** A status such as "declined", unless to decline is what the call asked for, or its tool only checks something. */
function wasRefused(key: string, value: unknown, { name, args }: Call): boolean {
  if (key !== "status" || typeof value !== "string" || !/^(denied|declined|rejected|refused)$/i.test(value))
    return false;
  const mayHaveAsked = /den[yi]|declin|reject|refus|review|decide|respond|false|"no"/i;
  return !CHECKING_TOOL.test(name) && !mayHaveAsked.test(name + JSON.stringify(args));
}

function isEmpty(value: unknown): boolean {
  if (typeof value === "string")
    return /^(none|null|nil|false|0|ok|success|n\/a|no[ _]error)?$/i.test(value.trim());
  return typeof value === "object" && value !== null ? Object.values(value).every(isEmpty) : !value;
}

const CHECKING_TOOL = /verif|valid|auth|check|confirm|approv/i;
const ANSWER_KEY =
  /^(is_)?(verified|valid|authenticated|authori[sz]ed|approved|allowed|confirmed|match(ed)?)$/;

/** Whether a tool that checks something ran well, and answered no. */
export function answersNo({ name, result }: Call): boolean {
  if (result === undefined || !CHECKING_TOOL.test(name)) return false;
  const isNo = (value: unknown): boolean =>
    value === false || (typeof value === "string" && /^\W*(false|no)\W*$/i.test(value));
  const value = fromPython(decoded(result.text));
  const answers = Object.entries(asFields(value)).filter(
    ([key]) => ANSWER_KEY.test(keyName(key)) || key === "result",
  );
  return isNo(value) || answers.some(([, answer]) => isNo(answer));
}
