/** The explorer as one HTML page that holds its data, style and script, and can fetch nothing. */
import { createHash } from "node:crypto";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Corpus } from "../../corpora/corpus.js";
import { PAPER_SETTING, poolRuns } from "../../figures/pools.js";
import { scoresOf } from "../../metrics/resolution.js";
import type { Run } from "../../records/store.js";
import { type JoinOptions, joinRuns } from "../join.js";
import { Markup, markup } from "../views/markup.js";
import type { PageData } from "./browser/session.js";
import { STYLE } from "./style.js";

/** Bundled on first use, so that the same entry serves the built package and the source. */
async function bundleScript(): Promise<string> {
  const { build } = await import("esbuild");
  const entry = new URL(`browser/main${extname(fileURLToPath(import.meta.url))}`, import.meta.url);
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(entry)],
    ...{ bundle: true, minify: true, write: false, format: "iife", target: "es2022" },
  });
  return outputFiles[0]!.text;
}

let bundling: Promise<string> | undefined;

/** The page opens on this run. Test has no say while there is a dev split. */
function bestRun(runs: readonly Run[]): Run {
  const f1Of = ({ record: { splits } }: Run): number => {
    const counts = splits["dev"] ?? Object.values(splits)[0];
    return counts ? scoresOf(counts).f1 : 0;
  };
  // Other settings are given more, so their higher F says nothing.
  const plain = runs.filter(({ record }) => record.config.setting === PAPER_SETTING);
  return (plain.length ? plain : runs).reduce((best, run) => (f1Of(run) > f1Of(best) ? run : best));
}

export async function explorerPage(
  given: Run | readonly Run[],
  corpus: Corpus,
  { split }: JoinOptions = {},
): Promise<{ html: string; runs: number; zeros: number }> {
  const runs = poolRuns([given].flat()).flatMap((pool) => pool.runs);
  const joined = joinRuns(runs, corpus, { split });
  const book = { ...joined, runs: joined.runs.filter(({ attempts }) => attempts.some(Boolean)) };
  const shown = runs.filter(({ record }) => book.runs.some(({ id }) => id === record.id));
  const data: PageData = { book, run: shown.indexOf(bestRun(shown)) };
  const packed = gzipSync(JSON.stringify(data), { level: 4 }).toString("base64");
  const script = await (bundling ??= bundleScript());
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const { html } = markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Errors on ${corpus.name}</title><style>${new Markup(STYLE)}</style></head>
<body><div id="explorer">Loading. The explorer needs JavaScript.</div>
<script id="data" type="application/gzip">${packed}</script>
<script>${new Markup(script)}</script></body></html>
`;
  return { html, runs: book.runs.length, zeros: book.cases.length };
}

export interface ExplorerOptions extends JoinOptions {
  /** In pixels. 900 by default. */
  readonly height?: number;
}

/** The explorer for `show`. Its frame keeps its keys and styles apart from the notebook's. */
export async function explorer(
  runs: Run | readonly Run[],
  corpus: Corpus,
  { split, height = 900 }: ExplorerOptions = {},
): Promise<{ html: string; text: string }> {
  const page = await explorerPage(runs, corpus, { split });
  const style = `width:100%;height:${height}px;border:1px solid #888888;box-sizing:border-box`;
  const { html } =
    markup`<iframe title="Error explorer" sandbox="allow-scripts allow-downloads" style="${style}" srcdoc="${page.html}"></iframe>
<p><small>The explorer appears above once this cell has run in JupyterLab.</small></p>`;
  return { html, text: "The error explorer. Outside a notebook, write it to a file with report." };
}
