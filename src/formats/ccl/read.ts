import type { Document, Phrase } from "../../document/model.js";
import { roleFromCase } from "../../document/relations.js";
import { distinctSpans } from "../../document/text.js";
import { errorAt } from "../../support/errors.js";
import type { ReadContext } from "../format.js";
import { parseXml, type XmlElement } from "../xml.js";
import { readCoreference } from "./coreference.js";
import { indexAnnotations, readLinks } from "./links.js";
import { type CclSentence, childrenNamed, readSentences } from "./sentences.js";

/** The first element's name, past the declaration, the DOCTYPE and comments. */
function rootName(text: string): string | undefined {
  if (!/^\s*</.test(text)) return undefined;
  const start = text.slice(0, 10_000).replace(/<!--.*?-->/gs, "");
  return /<([A-Za-z][\w.-]*)/.exec(start)?.[1];
}

export const looksLikeCcl = (text: string): boolean => rootName(text) === "chunkList";

function parseRoot(text: string, file: string, name: string): XmlElement {
  const root = parseXml(text, file);
  if (root.name === name) return root;
  throw errorAt(file, root.line, `expected <${name}>, found <${root.name}>`);
}

/** Each span once, under its shortest channel: `nam_liv_person`, not `nam_liv_person_last`. */
function namesOf({ tokens, annotations }: CclSentence): Phrase[] {
  const names = annotations
    .filter(({ channel }) => /^nam(_|$)|_nam$/.test(channel))
    .map(({ sentence, tokens: members, head, channel }) => {
      const span = { sentence, start: members[0]!, end: members.at(-1)! + 1, head };
      return { ...span, role: roleFromCase(tokens, head), nameType: channel };
    });
  return distinctSpans(names.sort((a, b) => a.nameType.length - b.nameType.length));
}

/** Reads one CCL document. Its relations lie inside it, or in a file of their own, or both. */
export function readCcl(
  text: string,
  context: ReadContext,
  relations?: { readonly text: string; readonly file: string },
): Document[] {
  const { file, warn } = context;
  const root = parseRoot(text, file, "chunkList");
  const sentences = readSentences(root, file);
  if (sentences.length === 0) throw errorAt(file, root.line, "the document has no words");
  const lists = childrenNamed(root, "relations").map((list) => ({ list, file }));
  if (relations) {
    lists.push({
      list: parseRoot(relations.text, relations.file, "relations"),
      file: relations.file,
    });
  }
  const links = lists.flatMap(({ list, file: listFile }) =>
    readLinks(list, indexAnnotations(sentences, file), { file: listFile, warn }),
  );
  return [
    {
      id: context.id,
      language: context.language ?? "pl",
      genre: context.genre,
      syntax: "tags",
      sentences: sentences.map((sentence) => ({
        ...(sentence.id && { id: sentence.id }),
        tokens: sentence.tokens,
        phrases: namesOf(sentence),
      })),
      ...readCoreference(sentences, links, context),
    },
  ];
}
