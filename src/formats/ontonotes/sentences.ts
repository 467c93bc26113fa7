/** From one Penn tree to a sentence and its zeros. */
import type { Constituent, Sentence, Zero } from "../../document/model.js";
import { isEmptyElement, isWord, leavesOf, type PennNode } from "./brackets.js";
import { type HeadCandidate, headOf, meaningOf } from "./syntax.js";
import { treebankTokens } from "./words.js";

/** The other empty elements are traces, operators and controlled subjects. */
const ZERO_FORMS = new Map([
  ["zh", /^\*pro\*(-\d+)?$/],
  ["ar", /^\*$/],
]);

export interface TreeSentence {
  readonly sentence: Sentence;
  readonly zeros: readonly Zero[];
  /** For each leaf, and for the end, the number of words before it. */
  readonly wordsBefore: readonly number[];
  /** The index in the document's zeros of each leaf that is one. */
  readonly zeroAtLeaf: ReadonlyMap<number, number>;
}

interface Place {
  readonly language: string;
  readonly sentence: number;
  /** How many zeros the document has before this sentence. */
  readonly zerosBefore: number;
}

export function sentenceOfTree(root: PennNode, place: Place): TreeSentence {
  const { language, sentence, zerosBefore } = place;
  const words = leavesOf(root).filter(isWord);
  const tokens = treebankTokens(
    words.map(({ form, label }) => ({ form: form!, tag: label })),
    language,
  );
  const zeros: Zero[] = [];
  const wordsBefore: number[] = [];
  const zeroAtLeaf = new Map<number, number>();
  let position = 0;
  let awaitingPredicate: number[] = [];

  const visit = (node: PennNode): Constituent => {
    const [start, firstZero] = [position, zeros.length];
    const meaning = meaningOf(node.label);
    const children: Constituent[] = [];
    const spoken: HeadCandidate[] = [];
    let zero: number | undefined;
    for (const child of node.children) {
      const { label, form } = child;
      if (form === undefined) {
        const { head } = children[children.push(visit(child)) - 1]!;
        if (head !== undefined) spoken.push({ label, head });
        continue;
      }
      const leaf = wordsBefore.push(position) - 1;
      if (isWord(child)) spoken.push({ label, upos: tokens[position]!.upos, head: position++ });
      else if (isEmptyElement(child) && ZERO_FORMS.get(language)?.test(form)) {
        zeroAtLeaf.set(leaf, (zero = zerosBefore + zeros.length));
        awaitingPredicate.push(zeros.length);
        zeros.push({ sentence, position, marking: "leaf", role: meaning.role });
      }
    }
    const head = headOf(meaning.category, spoken, language);
    const predicates = head !== undefined && ["clause", "verbal"].includes(meaning.category);
    for (const index of awaitingPredicate.filter((own) => own >= firstZero)) {
      // In (NP-SBJ (NP *pro*)) the role is on the outer phrase.
      if (head === undefined && zeros[index]!.role === "other") {
        zeros[index] = { ...zeros[index]!, role: meaning.role };
      } else if (predicates) zeros[index] = { ...zeros[index]!, predicate: head };
    }
    if (predicates) awaitingPredicate = awaitingPredicate.filter((own) => own < firstZero);
    const mark = head === undefined ? zero !== undefined && { zero } : { head };
    return { label: node.label, ...meaning, start, end: position, ...mark, children };
  };

  const wrapped = /^(TOP|ROOT|)$/.test(root.label) && root.children.length === 1;
  const top = wrapped && root.children[0]!.form === undefined ? root.children[0]! : root;
  const tree = visit(top.form === undefined ? top : { label: "TOP", children: [top], line: 0 });
  wordsBefore.push(position);
  return { sentence: { tokens, tree }, zeros, wordsBefore, zeroAtLeaf };
}

/** The head of the highest phrase that has its head among these words, or else the last word. */
export function headOfSpan({ tree }: Sentence, start: number, end: number): number {
  const find = (node: Constituent): number | undefined => {
    if (node.end <= start || node.start >= end) return undefined;
    if (node.head !== undefined && node.head >= start && node.head < end) return node.head;
    return node.children.map(find).find((head) => head !== undefined);
  };
  return (tree && find(tree)) ?? end - 1;
}
