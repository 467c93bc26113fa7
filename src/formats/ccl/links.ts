import { errorAt } from "../../support/errors.js";
import type { ReadContext } from "../format.js";
import type { XmlElement } from "../xml.js";
import {
  type Annotation,
  type CclSentence,
  childrenNamed,
  numberIn,
  required,
} from "./sentences.js";

export interface Link {
  readonly name: string;
  readonly from: Annotation;
  readonly to: Annotation;
}

export const ZERO_LINK = "coreference_zero";

/** Bridging (`bridg_*`) is in the same set of relations, but is not identity. */
const IDENTITY = new Set(["coreference_pn", "coreference_agp", "coreference_pron", ZERO_LINK]);

export type AnnotationIndex = ReadonlyMap<string, Annotation>;

export function indexAnnotations(sentences: readonly CclSentence[], file: string): AnnotationIndex {
  const index = new Map<string, Annotation>();
  const ids = new Set<string>();
  for (const { id, line, annotations } of sentences) {
    if (id === undefined) continue;
    if (ids.has(id))
      throw errorAt(file, line, `a second sentence has the id ${id}, so links are ambiguous`);
    ids.add(id);
    for (const one of annotations) index.set(`${id} ${one.channel} ${one.number}`, one);
  }
  return index;
}

/** The identity links of a `<relations>` element. Those with a missing end are counted aloud. */
export function readLinks(
  relations: XmlElement,
  index: AnnotationIndex,
  { file, warn }: Pick<ReadContext, "file" | "warn">,
): Link[] {
  function endOf(rel: XmlElement, side: string): Annotation | undefined {
    const [end] = childrenNamed(rel, side);
    if (!end) throw errorAt(file, rel.line, `<rel> has no <${side}>`);
    const [sentence, channel] = [required(end, "sent", file), required(end, "chan", file)];
    return index.get(`${sentence} ${channel} ${numberIn(end, file)}`);
  }
  const links: Link[] = [];
  const dangling: number[] = [];
  for (const rel of childrenNamed(relations, "rel")) {
    const name = required(rel, "name", file);
    if (!IDENTITY.has(name)) continue;
    const [from, to] = [endOf(rel, "from"), endOf(rel, "to")];
    if (from && to) links.push({ name, from, to });
    else dangling.push(rel.line);
  }
  if (dangling.length > 0) {
    const share = `${dangling.length} of ${dangling.length + links.length} coreference links`;
    warn(`${file}:${dangling[0]}: left out ${share} as dangling: an end is not in the text`);
  }
  return links;
}
