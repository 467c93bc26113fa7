/** How answered documents are written: as JSON, as CoNLL-U, or in their input's own format. */
import { isEqual } from "es-toolkit";
import { writeJsonLine, writeRow } from "../../formats/records/records.js";
import { InputError } from "../../support/errors.js";
import { toCorefUD } from "../resolution.js";
import { type FileEntry, holdsRecords, type Input } from "./inputs.js";
import { type Answered, answerOf, keptName, recordOf } from "./records.js";

export interface OutputOptions {
  readonly json?: boolean;
  readonly to?: "conllu";
  /** A file; or a folder, for several texts or subtitles that are written in their own format. */
  readonly out?: string;
}

export interface Output {
  /** It is called for every entry in order, also for those that an earlier run has written. */
  render(entry: Answered<FileEntry>): string;
  /** Whether each document gets a file of its own under `out`. */
  readonly isFolder?: boolean;
}

function filledFile({ resolution, input, mark = "" }: Answered<FileEntry>): string {
  if (!resolution) return "";
  const { filled } = resolution;
  return input.format !== "text" || /(?:^|\n)$/.test(filled) ? mark + filled : `${filled}\n`;
}

/** The input's columns and `filled`, which is empty for a bad row. */
function tableOutput(delimiter: string, header?: readonly string[]): Output {
  let first = header;
  return {
    render({ fields, columns, resolution, input }) {
      if (!columns) return "";
      const names = first
        ? []
        : [...columns.map((it) => keptName(it, fields, ["filled"])), "filled"];
      first ??= columns;
      if (first !== columns && !isEqual(first.toSorted(), columns.toSorted())) {
        throw new InputError(`${input.name} has other columns than the table before. Give --json.`);
      }
      const row = writeRow([...first.map((it) => fields[it]), resolution?.filled ?? ""], delimiter);
      return names.length > 0 ? writeRow(names, delimiter) + row : row;
    },
  };
}

/** A conversation is one document. In CorefUD an entity's id holds throughout the file. */
function conlluOutput(isSingle: boolean): Output {
  let last: unknown;
  return {
    render({ resolution, index }) {
      if (!resolution || resolution.document === last) return "";
      const { document } = resolution;
      last = document;
      if (isSingle) return toCorefUD(resolution);
      const id = `d${index + 1}`;
      const entities = document.entities.map((it) => ({ ...it, id: `${id}.${it.id}` }));
      return toCorefUD({ document: { ...document, id, entities } });
    },
  };
}

/** `header` has the columns of a table that an earlier part of the output began. */
export function outputFor(
  inputs: readonly Input[],
  { json, to, out }: OutputOptions,
  header?: readonly string[],
): Output {
  const [first] = inputs as [Input];
  const isSingle = inputs.length === 1 && !first.inFolder && !holdsRecords(first);
  const isTable = inputs.every(({ format }) => format === "csv" || format === "tsv");
  const asJson = json || /\.(jsonl?|ndjson)$/i.test(out ?? "");
  if (to) return conlluOutput(isSingle);
  if (/\.[ct]sv$/i.test(out ?? "") && (json || !isTable)) {
    throw new InputError(
      `${out}: only CSV or TSV input without --json gives a table. Name it .jsonl.`,
    );
  }
  if (asJson && isSingle && !/\.(jsonl|ndjson)$/i.test(out ?? "")) {
    return { render: ({ resolution }) => `${JSON.stringify(answerOf(resolution!), null, 2)}\n` };
  }
  if (!asJson && isTable) {
    const ending = /\.([ct]sv)$/i.exec(out ?? "")?.[1]?.toLowerCase() ?? first.format;
    return tableOutput(ending === "tsv" ? "\t" : ",", header);
  }
  if (asJson || inputs.some(holdsRecords))
    return { render: (entry) => writeJsonLine(recordOf(entry)) };
  if (isSingle || out !== undefined) return { render: filledFile, isFolder: !isSingle };
  return {
    render: (entry) =>
      entry.resolution ? `==> ${entry.input.name} <==\n${filledFile(entry)}` : "",
  };
}
