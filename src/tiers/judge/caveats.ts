import type { Signals } from "../../domain/signal.js";
import { count } from "../../text/phrases.js";
import { type Criterion, isCriteria } from "./criteria.js";
import type { View } from "./view.js";

/** A good judge misquotes now and then. One that does so in this share of traces gets a note. */
const TOO_MANY_MISQUOTED = 0.25;

/** Counts what weakens a judge's findings over a run, which no single trace would show. */
export class Caveats {
  private judged = 0;
  private misquoted = 0;
  private cut = 0;
  private setAside = 0;
  private withoutCriteria = 0;

  add({ signals, unchecked = 0 }: Signals, view: View, criteria: Criterion[]): void {
    const lacksCriteria = Number(criteria.length > 0 && !signals.some(isCriteria));
    this.withoutCriteria += lacksCriteria;
    this.judged += 1;
    this.misquoted += Number(signals.some(({ judgement }) => judgement?.quote_found === false));
    this.cut += Number(view.cut);
    this.setAside += unchecked - lacksCriteria;
  }

  notes(model: string): string[] {
    return [this.onQuotes(model), this.onCuts(), this.onCriteria()].filter((note) => note !== undefined);
  }

  private onQuotes(model: string): string | undefined {
    if (this.misquoted === 0 || this.misquoted < TOO_MANY_MISQUOTED * this.judged) return undefined;
    return `The judge ${model} gave evidence that is not in the conversation for ${this.misquoted} of \
${count(this.judged, "conversation")}. Such a score passes and vetoes nothing: use a stronger model.`;
  }

  private onCriteria(): string | undefined {
    if (this.withoutCriteria === 0) return undefined;
    return `The criteria of ${count(this.withoutCriteria, "conversation")} were left unsettled, since the agent's own \
words were cut. Raise judge.max_trace_chars.`;
  }

  private onCuts(): string | undefined {
    if (this.cut === 0) return undefined;
    const aside = `, and ${count(this.setAside, "failing score")} that may rest on a cut source did not count`;
    return `The judge saw ${count(this.cut, "conversation")} cut to judge.max_trace_chars${this.setAside ? aside : ""}.`;
  }
}
