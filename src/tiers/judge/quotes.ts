import type { Rubric } from "../../config/rubric.js";
import { fold } from "../../text/fold.js";
import { HIDDEN, type Mask } from "../../text/mask.js";
import { heading, isAgents, requestAndAnswer } from "./passages.js";
import type { View } from "./view.js";

/** The fewest characters in a quote, without white space. A Chinese, Japanese or Korean character counts as two. */
const SHORTEST = 8;
const DENSE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;

/** Drops what copying changes: white space, quotation marks, emphasis, JSON's escapes, case and Unicode form. */
function foldQuote(text: string): string {
  const unescaped = text
    .replace(/(?<!\\)\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[nrt]/g, "");
  return fold(unescaped).replace(/[ '`*\\]/g, "");
}

/** The rubric's own words, folded. A quote of these proves nothing, even if the agent said them too. */
export function rubricWords({ dimensions }: Rubric): string {
  const texts = dimensions.flatMap(({ description, anchors }) => [description, ...Object.values(anchors)]);
  return texts.map(foldQuote).join("\n");
}

/** Checks a judge's quotes against one trace. */
export class Quotes {
  private folded?: string[];

  constructor(
    private readonly view: View,
    private readonly rubricWords: string,
    private readonly mask: Mask = (text) => text,
  ) {}

  proves(quote: string): boolean {
    return this.isFound(quote) || (quote.includes(HIDDEN) && this.masked().isFound(quote));
  }

  /** A stored quote is masked even where the judge was shown a word, so it is looked up in a trace masked alike. */
  private masked(): Quotes {
    const passages = this.view.passages.map((passage) => ({ ...passage, text: this.mask(passage.text) }));
    return new Quotes({ ...this.view, passages, shown: this.mask(this.view.shown) }, this.rubricWords);
  }

  private isFound(quote: string): boolean {
    const bare = this.withoutMarks(quote);
    const folded = foldQuote(bare);
    if (!isSubstantial(folded)) return folded !== "" && this.isRequestOrAnswer(folded);
    if (this.rubricWords.includes(folded)) return false;
    // Most quotes are exact, and then the trace need not be folded.
    if (this.view.passages.some(({ text }) => text.includes(quote))) return true;
    if (this.view.shown.includes(quote)) return !this.isPartOfHeading(quote);
    const whole = this.foldedPassages().join("");
    return whole.includes(folded.replace(/[.,;]$/, "")) || this.hasInOrder(whole, bare.split(ELLIPSIS));
  }

  /** The agent whose own message or call holds a quote. */
  agentOf(quote: string): string | undefined {
    return this.holderOf(quote) ?? (quote.includes(HIDDEN) ? this.masked().holderOf(quote) : undefined);
  }

  private holderOf(quote: string): string | undefined {
    const { passages } = this.view;
    if (!passages.some(({ agent }) => agent)) return undefined;
    const folded = foldQuote(this.withoutMarks(quote));
    const holders = passages.filter(
      (passage, at) => isAgents(passage) && this.foldedPassages()[at]?.includes(folded),
    );
    const agents = new Set(holders.map(({ agent }) => agent));
    return agents.size === 1 ? holders[0]?.agent : undefined;
  }

  /** Takes out the headings, and turns the mark of a cut into an ellipsis. */
  private withoutMarks(quote: string): string {
    if (!quote.includes(this.view.tag)) return quote;
    const marks = new RegExp(`\\[${this.view.tag} (cut)?[^\\]\\n]{1,100}\\]`, "g");
    return quote.replace(marks, (_, cut?: string) => (cut ? "…" : ""));
  }

  /** An answer of "42" can only be quoted as "42". */
  private isRequestOrAnswer(folded: string): boolean {
    return requestAndAnswer(this.view.passages).some(({ text }) => foldQuote(text) === folded);
  }

  private isPartOfHeading(quote: string): boolean {
    return this.view.passages.some((passage) => heading(passage, this.view.tag).includes(quote.trim()));
  }

  private hasInOrder(whole: string, pieces: string[]): boolean {
    const folded = pieces.map(foldQuote).filter((piece) => piece !== "");
    let from = 0;
    for (const piece of folded) {
      const at = isSubstantial(piece) && !this.rubricWords.includes(piece) ? whole.indexOf(piece, from) : -1;
      if (at === -1) return false;
      from = at + piece.length;
    }
    return folded.length > 0;
  }

  private foldedPassages(): string[] {
    this.folded ??= this.view.passages.map(({ text }) => foldQuote(text));
    return this.folded;
  }
}

function isSubstantial(folded: string): boolean {
  return folded.replace(DENSE, "xx").length >= SHORTEST && /[\p{L}\p{N}]/u.test(folded);
}
