import type { Entity, Mention, Sentence, Token, Zero } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import type { ReadContext } from "../format.js";
import { mentionOver } from "../mentions.js";
import { type Block, nodesOf, type Row } from "./blocks.js";
import { type NodeMention, readBrackets } from "./brackets.js";
import { type FeatureCache, readSentence } from "./sentence.js";
import { isZero, readZero } from "./zeros.js";

/** The first of these words that is governed from outside them. */
function headByTree(words: readonly number[], tokens: readonly Token[]): number {
  const inside = new Set(words);
  return words.find((word) => !inside.has(tokens[word]!.dependency?.head ?? -1))!;
}

/** A document's content while its sentences are being read. */
export class DocumentDraft {
  readonly sentences: Sentence[] = [];
  readonly zeros: Zero[] = [];
  private readonly members = new Map<string, { mentions: Mention[]; zeros: number[] }>();

  constructor(
    private readonly context: ReadContext,
    private readonly features: FeatureCache,
  ) {}

  add(block: Block, fields: string): void {
    const { file } = this.context;
    const sentence = readSentence(block, this.features, file);
    const index = this.sentences.push(sentence) - 1;
    const nodes = nodesOf(block);
    const zeroIndices = new Map<Row, number>();
    for (const row of nodes.filter(isZero)) {
      zeroIndices.set(row, this.zeros.push(readZero(row, index, sentence.tokens.length, file)) - 1);
    }
    const owners = new Map<string, string[]>();
    for (const mention of readBrackets(nodes, fields, file)) {
      this.addMention(mention, nodes, zeroIndices, owners);
    }
  }

  /** `owners` lists the entities that each of the sentence's mentions has been seen in. */
  private addMention(
    mention: NodeMention,
    nodes: readonly Row[],
    zeroIndices: ReadonlyMap<Row, number>,
    owners: Map<string, string[]>,
  ): void {
    const { entity } = mention;
    const rows = mention.nodes.map((node) => nodes[node]!);
    const words = rows.filter((row) => row.kind === "word").map((row) => Number(row.id) - 1);
    const head = mention.head === undefined ? undefined : nodes[mention.head];
    const zero = zeroIndices.get(head ?? rows[0]!);
    const isOvert = zero === undefined || (!head && words.length > 0);
    const warn = (message: string): void =>
      this.context.warn(`${this.context.file}:${rows[0]!.line}: ${message}`);

    if (isOvert && words.length === 0) {
      return warn(`left out a mention of ${entity}: empty node ${rows[0]!.id} is no pronoun`);
    }
    const key = isOvert ? words.join() : `zero ${zero}`;
    const others = owners.get(key) ?? [];
    if (others.includes(entity)) return warn(`left out a duplicate mention of ${entity}`);
    if (isOvert && others.length > 0) warn(`duplicate mention, in ${others[0]} and in ${entity}`);
    owners.set(key, [...others, entity]);

    if (!this.members.has(entity)) this.members.set(entity, { mentions: [], zeros: [] });
    const members = this.members.get(entity)!;
    if (isOvert) {
      const { tokens } = this.sentences.at(-1)!;
      const word = head?.kind === "word" ? Number(head.id) - 1 : headByTree(words, tokens);
      members.mentions.push(mentionOver(this.sentences.length - 1, words, word));
    } else {
      members.zeros.push(zero);
    }
  }

  entities(): Entity[] {
    return [...this.members].map(([id, { mentions, zeros }]) => ({
      id,
      mentions: mentions.sort(compareSpans),
      zeros: zeros.sort((a, b) => a - b),
    }));
  }
}
