const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** Markup's own characters, those that XML 1.0 forbids (such as lone surrogates), and the marks that reorder text. */
const UNSAFE = /[&<>"'\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069\p{Cs}]|[^\P{Cc}\t\n\r]/gu;
const NOT_PLAIN = /[^ -~]|[&<>"']/;

/** Text that stays text in HTML or XML, between tags or in a quoted attribute. */
export function escapeMarkup(text: string): string {
  if (!NOT_PLAIN.test(text)) return text;
  return text.replace(UNSAFE, (found) => ENTITIES[found] ?? "\uFFFD");
}

/** Markup that is safe as it stands. Make it with `html`, and construct it only from the package's own files. */
export class Markup {
  constructor(readonly source: string) {}
}

/** `false`, `null` and `undefined` leave nothing, for parts that are there only sometimes. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function toSource(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "string") return escapeMarkup(content);
  if (typeof content === "number") return String(content);
  let source = "";
  for (const part of content || []) source += toSource(part);
  return source;
}

/** A template whose every value is escaped, unless it is `Markup` itself. Attributes must be quoted. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.reduce((source, part, at) => source + toSource(values[at - 1]) + part));
}
