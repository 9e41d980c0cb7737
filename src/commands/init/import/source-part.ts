// Importers read other tools' data only through `SourcePart`. Whatever they do not take from it is listed as not carried
// over, so a key that they have never heard of, or a value of an unexpected shape, cannot be lost in silence.

import { snakeCase } from "../../../io/table-cells.js";
import { asText, isFields, unpacked } from "../../../text/json.js";
import { exactValue } from "../../../text/long-integers.js";

/** A value in another tool's file, which knows how much of it was used. */
export class SourcePart {
  private isTaken = false;
  private opened?: { keys: Map<string, SourcePart>; items: SourcePart[] };

  /** Looking at `value` does not use it. `path` has the keys that lead here, without places in lists. */
  constructor(
    readonly value: unknown,
    readonly path = "",
  ) {}

  /** Python tools write null or "" for what is not there. */
  get exists(): boolean {
    return this.value !== undefined && this.value !== null && this.value !== "";
  }

  /** The part under a key, in any spelling such as `evalId`. Given several keys, it is the first that exists. */
  get(...names: string[]): SourcePart {
    const keys = [...this.open().keys];
    const found = names.flatMap((name) => keys.filter(([key]) => snakeCase(key) === snakeCase(name)));
    return found.find(([, part]) => part.exists)?.[1] ?? new SourcePart(undefined);
  }

  /** An object's keys with their parts. Anything else has none. */
  entries(): [key: string, part: SourcePart][] {
    return [...this.open().keys];
  }

  /** A list's items. Anything else has none. */
  items(): SourcePart[] {
    return this.open().items;
  }

  /** Uses the whole value. */
  take(): unknown {
    this.isTaken = true;
    return this.exists ? this.value : undefined;
  }

  /** Uses the value if it is text, a number or a boolean. */
  text(): string | undefined {
    return typeof this.value === "object" || !this.exists ? undefined : String(this.take());
  }

  /** Uses the value if it is an object, or the JSON of one. */
  fields(): Record<string, unknown> | undefined {
    const value = unpacked(this.value);
    if (!isFields(value)) return undefined;
    this.take();
    return value;
  }

  /** Passes over keys that are known to change neither what a test asks nor what it expects. */
  ignore(...names: string[]): this {
    const ignored = names.map(snakeCase);
    for (const [key, part] of this.entries()) if (ignored.includes(snakeCase(key))) part.take();
    return this;
  }

  /** The largest parts that hold something and were not used. */
  unused(): SourcePart[] {
    if (this.isTaken || /^(|\[\]|\{\})$/.test(asText(this.value))) return [];
    const inner = [...(this.opened?.keys.values() ?? []), ...(this.opened?.items ?? [])];
    return inner.length > 0 ? inner.flatMap((part) => part.unused()) : [this];
  }

  /** A cell of a table holds a list or an object as JSON. */
  private open(): NonNullable<SourcePart["opened"]> {
    if (this.opened) return this.opened;
    const value = unpacked(this.value);
    const under = (key: string): string => (this.path === "" ? key : `${this.path}.${key}`);
    const keys = isFields(value)
      ? Object.keys(value).map((key) => [key, new SourcePart(exactValue(value, key), under(key))] as const)
      : [];
    const items = Array.isArray(value)
      ? value.map((_, at) => new SourcePart(exactValue(value, at), this.path))
      : [];
    this.opened = { keys: new Map(keys), items };
    return this.opened;
  }
}
