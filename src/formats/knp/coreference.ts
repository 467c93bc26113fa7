import { endsBefore } from "../../document/coreference.js";
import type { Document, Mention, Role, Zero } from "../../document/model.js";
import { compareSpans } from "../../document/text.js";
import { PREDICATES } from "../../languages/juman.js";
import { errorAt } from "../../support/errors.js";
import type { ReadContext } from "../format.js";
import { connectedComponents } from "../graphs.js";
import type { BasePhrase, Block, Rel } from "./blocks.js";
import type { Core } from "./sentence.js";

const SLOTS: readonly (readonly [string, Role])[] = [
  ["ガ", "subject"],
  ["ヲ", "object"],
  ["ニ", "indirect-object"],
];
const NO_ARGUMENT = "なし";

interface Node {
  readonly base: BasePhrase;
  readonly parent?: BasePhrase;
  readonly mention: Mention;
}

/** The base phrase that a tag points at, unless it points outside the text. */
type Resolve = (rel: Rel, from: Node) => Node | undefined;

function resolver(
  blocks: readonly Block[],
  nodes: readonly Node[][],
  { file, warn }: ReadContext,
): Resolve {
  const sentences = new Map<string, Node[]>();
  blocks.forEach(({ id, line }, index) => {
    if (sentences.has(id)) throw errorAt(file, line, `a second sentence has the id ${id}`);
    sentences.set(id, nodes[index]!);
  });
  return ({ type, sid, id }, from) => {
    if (!sid) return undefined;
    const target = sentences.get(sid)?.[Number(id || NaN)];
    if (!target) {
      warn(
        `${file}:${from.base.line}: left out a dangling ${type} link to base phrase ${id} of ${sid}`,
      );
    }
    return target;
  };
}

/** The argument slots of a predicate that no direct dependency fills, in either direction. */
function zerosOf(node: Node, resolve: Resolve): { zero: Zero; targets: Node[] }[] {
  if (!node.base.words.some((word) => PREDICATES.has(word.pos))) return [];
  return SLOTS.flatMap(([type, role]) => {
    const rels = node.base.rels.filter((rel) => rel.type === type && rel.target !== NO_ARGUMENT);
    const targets = rels.flatMap((rel) => resolve(rel, node) ?? []);
    const filled = targets.some(({ base, parent }) => parent === node.base || base === node.parent);
    if (rels.length === 0 || filled) return [];
    const { sentence, start: position, head: predicate } = node.mention;
    return [{ zero: { sentence, position, marking: "slot", predicate, role }, targets }];
  });
}

/** Near-identity (`=≒`) is left out: it would merge a class with its members. */
function identityLinks(node: Node, resolve: Resolve): [Mention, Mention][] {
  return node.base.rels
    .filter(({ type }) => type.startsWith("=") && !type.includes("≒"))
    .flatMap((rel) => resolve(rel, node) ?? [])
    .map((target) => [target.mention, node.mention]);
}

export function readCoreference(
  blocks: readonly Block[],
  cores: readonly (readonly Core[])[],
  context: ReadContext,
): Pick<Document, "zeros" | "entities"> {
  const nodes = blocks.map(({ phrases }, sentence) =>
    phrases.map((base, index): Node => {
      const { start, end, head } = cores[sentence]![index]!.phrase;
      return { base, parent: phrases[base.parent], mention: { sentence, start, end, head } };
    }),
  );
  const resolve = resolver(blocks, nodes, context);
  const slots = nodes.flat().flatMap((node) => zerosOf(node, resolve));

  const chains = new Map<Mention, Mention[]>();
  const members = new Map<Mention[], Set<number>>();
  for (const chain of connectedComponents(
    nodes.flat().flatMap((node) => identityLinks(node, resolve)),
  )) {
    members.set(chain.sort(compareSpans), new Set());
    for (const mention of chain) chains.set(mention, chain);
  }
  const lone = new Map<Mention, Mention[]>();
  slots.forEach(({ zero, targets }, index) => {
    const anaphoric = targets.some(({ mention }) => endsBefore(mention, zero));
    for (const { mention } of targets) {
      let chain = chains.get(mention);
      // A zero that only points forward stays out of a chain that began before it, where it
      // would count as anaphoric.
      if (!chain || (!anaphoric && endsBefore(chain[0]!, zero))) {
        lone.set(mention, (chain = lone.get(mention) ?? [mention]));
      }
      members.set(chain, (members.get(chain) ?? new Set<number>()).add(index));
    }
  });
  const entities = [...members]
    .sort(([a], [b]) => compareSpans(a[0]!, b[0]!))
    .map(([mentions, zeros], index) => ({ id: `e${index + 1}`, mentions, zeros: [...zeros] }));
  return { zeros: slots.map(({ zero }) => zero), entities };
}
