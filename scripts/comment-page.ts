import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { marked } from "marked";
import { launchBrowser } from "../test/support/browser.js";

const GITHUB_CSS = readFileSync(createRequire(import.meta.url).resolve("github-markdown-css"), "utf8");

const FRAME = `body { margin: 0; }
.markdown-body { box-sizing: border-box; padding: 16px; font-size: 14px; }
.markdown-body .pl-md, .markdown-body .pl-mi1 { display: inline-block; min-width: 100%; }`;

/** GitHub colours the lines of a diff, with these classes. */
function withDiffs(html: string): string {
  return html.replace(/(?<=<code class="language-diff">).*?(?=<\/code>)/gs, (diff) =>
    diff.replace(
      /^([-+]) .*$/gm,
      (line, mark) => `<span class="${mark === "-" ? "pl-md" : "pl-mi1"}">${line}</span>`,
    ),
  );
}

/** GitHub's own extension of Markdown, which `marked` leaves as a quotation. */
function withAlerts(html: string): string {
  return html.replace(
    /<blockquote>\s*<p>\[!(\w+)\]<br>(.*?)<\/blockquote>/gs,
    (_, kind: string, body: string) => {
      const title = kind.charAt(0) + kind.slice(1).toLowerCase();
      return `<div class="markdown-alert markdown-alert-${kind.toLowerCase()}"><p class="markdown-alert-title">${title}</p><p>${body}</div>`;
    },
  );
}

/** A page that shows a comment much as GitHub would. */
export function commentPage(markdown: string): string {
  const body = withDiffs(withAlerts(marked.parse(markdown, { async: false, breaks: true })));
  return `<!doctype html><meta charset="utf-8"><style>${GITHUB_CSS}${FRAME}</style><article class="markdown-body">${body}</article>`;
}

const SCREENS = {
  wide: { viewport: { width: 860, height: 200 }, colorScheme: "light" },
  phone: { viewport: { width: 390, height: 200 }, colorScheme: "dark" },
} as const;

/** Writes NAME.wide.png, in light mode, and NAME.phone.png, in dark mode, for each comment. */
export async function photographComments(comments: Record<string, string>, folder: string): Promise<void> {
  const browser = await launchBrowser();
  try {
    for (const [screen, options] of Object.entries(SCREENS)) {
      const page = await browser.newPage(options);
      for (const [name, markdown] of Object.entries(comments)) {
        await page.setContent(commentPage(markdown));
        await page.screenshot({ path: join(folder, `${name}.${screen}.png`), fullPage: true });
      }
    }
  } finally {
    await browser.close();
  }
}
