// A trial's calls as a recording stores them: with every secret taken out, and still fit to be replayed.

import { isDeepStrictEqual } from "node:util";
import type { Exchange, ModelReply } from "../../domain/recording.js";
import type { SecretSources } from "../../store/masked-trace.js";
import { memoize } from "../../text/keys.js";
import { type Masks, maskData, maskDeep, masksFor, secretsOf } from "../../text/mask.js";
import type { ModelAnswer } from "./apis.js";
import type { RequestMatcher } from "./matching.js";
import { mapParts, newParts } from "./parts.js";
import type { SentRequest } from "./request.js";
import { ReplyMasker, swapped } from "./secret-replies.js";

type Said = SentRequest & { answer?: ModelAnswer; reply?: ModelReply };

/** An answered call. `unchanged` is the recorded exchange that may be stored again in its place. */
export type Answered = Said &
  Pick<Exchange, "status" | "replyHeaders"> & { hash: string; unchanged?: Exchange };

/** All that was said in some calls, each part once. */
function saidIn(calls: Said[]): unknown[] {
  const seen = new Set<unknown>();
  return calls.map(({ request, answer, reply }) => [
    newParts(request, seen),
    answer ?? (reply && "base64" in reply ? undefined : reply),
  ]);
}

/** A part that has no secret stays the same object, which makes it quick to compare. */
export function requestMasker(calls: Said[], masks: Masks): (sent: SentRequest) => SentRequest {
  const mask = memoize(masksFor(saidIn(calls), masks).mask);
  const known = new Map<unknown, unknown>();
  const maskPart = (part: unknown, key: string): unknown => {
    if (known.has(part)) return known.get(part);
    const masked = maskData(part, mask, mask, key);
    const result = isDeepStrictEqual(masked, part) ? part : masked;
    if (typeof part === "object") known.set(part, result);
    return result;
  };
  return ({ via, host, path, headers, request }) => ({
    via,
    host: host && masks.maskKeepingWords(host),
    path: mask(path),
    headers: maskDeep(headers, mask),
    request: mapParts(request, maskPart),
  });
}

/** A replayed call stays as it was recorded, so that its lines do not change. */
export function storedExchanges(
  calls: Answered[],
  matcher: RequestMatcher,
  sources: SecretSources,
  masks: Masks,
): Exchange[] {
  const masked = requestMasker(calls, masks);
  const replies = new ReplyMasker(secretsOf(saidIn(calls), masks), sources);
  return calls.map((call) => {
    const { via, host, path, headers, request, status, unchanged } = call;
    const original = { via, host, path, headers, request };
    const sent = replies.madeUp.size > 0 ? (swapped(original, [...replies.madeUp]) as SentRequest) : original;
    const hash = sent === original ? call.hash : matcher.hash(sent);
    sources.add(hash, () => matcher.body(sent));
    const stored = replies.keep(path, call.reply as ModelReply);
    if (unchanged) {
      const isClean = unchanged.gaps !== undefined || stored.reply === call.reply;
      if (isClean && isDeepStrictEqual(masked(unchanged).request, unchanged.request)) return unchanged;
    }
    const safe = masked(call);
    const replyHeaders = maskDeep(call.replyHeaders, masks.mask);
    return {
      ...safe,
      hash: isDeepStrictEqual(safe, sent) ? undefined : hash,
      status,
      replyHeaders,
      ...stored,
    };
  });
}
