import { writeConllu } from "../formats/conllu/write.js";
import { unknownName } from "../support/errors.js";
import { type Corpus, documentsOf } from "./corpus.js";
import { corpusFrom, type LoadOptions } from "./load.js";

export interface ConvertOptions extends LoadOptions {
  /** The format to write. CoNLL-U with CorefUD's entities is the only one, and the default. */
  readonly to?: "conllu";
}

/** A corpus, or one split of it, as the text of one file. */
export async function convert(
  source: string | Corpus,
  options: ConvertOptions = {},
): Promise<string> {
  const { to = "conllu", split } = options;
  if (to !== "conllu") throw unknownName("format to write", to, ["conllu"]);
  return writeConllu(documentsOf(await corpusFrom(source, options), split));
}
