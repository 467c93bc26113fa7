import type { Dependency, Document, Token, Zero } from "../../document/model.js";
import { RELATION_OF_ROLE } from "../../document/relations.js";
import { groupBy } from "../../support/collections.js";
import type { Block, Row } from "./blocks.js";
import { dependenciesOf } from "./tree-dependencies.js";

const oneLine = (text: string): string => text.replace(/[\t\n\r]/g, " ");
const cell = (text: string | undefined): string => oneLine(text ?? "") || "_";

export function comment(key: string, value: string): string {
  return `# ${key} = ${oneLine(value)}`;
}

function wordRow(token: Token, index: number, dependency: Dependency | undefined): Row {
  const features = Object.entries(token.features ?? {})
    .sort(([a], [b]) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1))
    .map((pair) => pair.join("="));
  const misc = [
    token.text !== undefined && !token.text.includes("|") && `PlainText=${token.text.trim()}`,
    !token.spaceAfter && "SpaceAfter=No",
  ];
  return {
    kind: "word",
    line: 0,
    id: String(index + 1),
    form: cell(token.form),
    lemma: cell(token.lemma),
    upos: cell(token.upos),
    xpos: cell(token.xpos),
    feats: cell(features.join("|")),
    head: String((dependency?.head ?? -1) + 1),
    deprel: cell(dependency?.relation),
    deps: "_",
    misc: cell(misc.filter(Boolean).join("|")),
  };
}

function zeroRow(zero: Zero, rank: number): Row {
  return {
    ...wordRow({ form: "_", upos: "PRON", spaceAfter: true }, 0, undefined),
    kind: "empty",
    id: `${zero.position}.${rank + 1}`,
    head: "_",
    // The official scorer fails on an empty DEPS, so a zero with no predicate hangs on the root.
    deps: `${(zero.predicate ?? -1) + 1}:${RELATION_OF_ROLE[zero.role]}`,
  };
}

/** Blocks without entities, made from the document model alone: one for each sentence. */
export function composeBlocks(document: Document): Block[] {
  const gaps = groupBy(document.zeros, (zero) => `${zero.sentence} ${zero.position}`);
  return document.sentences.map((sentence, index) => {
    const { tokens } = sentence;
    const zerosAt = (position: number): Row[] =>
      (gaps.get(`${index} ${position}`) ?? []).map(zeroRow);
    const dependencies = dependenciesOf(sentence);
    const rows = tokens.flatMap((token, word) => [
      wordRow(token, word, dependencies[word]),
      ...zerosAt(word + 1),
    ]);
    const text = tokens.map((token) => cell(token.form) + (token.spaceAfter ? " " : "")).join("");
    const comments = [
      // A sentence's own id need not be unique beyond its document, and CoNLL-U's must be.
      comment("sent_id", `${document.id}-${index + 1}`.replace(/[\s/]/g, "_")),
      ...(sentence.id === undefined ? [] : [comment("orig_sent_id", sentence.id)]),
      ...(sentence.parenthetical ? [comment("parenthetical", "yes")] : []),
      comment("text", text.trimEnd()),
    ];
    return { comments, rows: [...zerosAt(0), ...rows] };
  });
}
