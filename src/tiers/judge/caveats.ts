import type { Notice } from "../../domain/notice.js";
import { applying, note } from "../../domain/notice.js";
import type { Signals } from "../../domain/signal.js";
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

  notices(model: string): Notice[] {
    const { misquoted, judged, cut, setAside, withoutCriteria } = this;
    return applying(
      misquoted > 0 &&
        misquoted >= TOO_MANY_MISQUOTED * judged &&
        note("misquoted", { model, traces: misquoted, judged }),
      cut > 0 && note("traces_cut", { traces: cut, setAside }),
      withoutCriteria > 0 && note("criteria_unsettled", { traces: withoutCriteria }),
    );
  }
}
