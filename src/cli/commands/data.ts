import type { Command } from "commander";
import type { CorpusListing, FetchedCorpus } from "../../corpora/get.js";
import { formatBytes } from "../../support/disk-space.js";
import { print, TERMINAL } from "../terminal.js";

const HELP = `
PRODROP_MIRROR names a folder of NAME.tar.gz archives, which is tried before any download.

Examples:
  prodrop data list
  prodrop data get ancora-es`;

function describeListing(corpus: CorpusListing): string {
  const { name, language, description, licence, credit, bytes, path, downloadable } = corpus;
  const absent = downloadable
    ? `no; run \`prodrop data get ${name}\``
    : "no, and it has no public source";
  return [
    `${name} (${language}, ${formatBytes(bytes)}): ${description}`,
    `  licence: ${licence}`,
    `  credit:  ${credit}`,
    `  present: ${path ? `yes, at ${path}` : absent}`,
  ].join("\n");
}

function describeList(corpora: readonly CorpusListing[]): string {
  const sample = "The small corpus `sample` comes with prodrop.";
  return [...corpora.map(describeListing), sample].join("\n\n");
}

function describeFetched({ name, path, from }: FetchedCorpus): string {
  return `${name} is at ${path} (from the ${from}; content checked)`;
}

export function register(program: Command): void {
  const data = program
    .command("data")
    .description("List and fetch the corpora that are known by name.")
    .addHelpText("afterAll", HELP);
  data
    .command("list")
    .description("Show each corpus's licence, credit and size, and whether it is present.")
    .option("--json", "print JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const { listCorpora } = await import("../../corpora/get.js");
      print(listCorpora(), json, describeList);
    });
  data
    .command("get")
    .description("Put a corpus into the cache, from the mirror or its public source.")
    .argument("<name>", "a name from `prodrop data list`")
    .option("--json", "print JSON")
    .action(async (name: string, { json }: { json?: boolean }) => {
      const { getCorpus } = await import("../../corpora/get.js");
      print(await getCorpus(name, TERMINAL), json, describeFetched);
    });
}
