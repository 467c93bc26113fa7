import { z } from "zod";
import { errorAt } from "../../support/errors.js";
import { validate } from "../../support/validation.js";
import type { JsonObject } from "../../support/hash.js";
import type { Forest } from "./forest.js";
import { LEAF, packTree } from "./tree.js";

const FORMAT = "prodrop-forest";
const VERSION = 1;

const HEADER = z.object({ format: z.literal(FORMAT), version: z.int() });
const TREE = z.object({
  features: z.array(z.int().min(LEAF)).min(1),
  values: z.array(z.number()),
  rightChildren: z.array(z.int()),
});
const BODY = z.object({ importances: z.array(z.number()).min(1), trees: z.array(TREE).min(1) });

/** Whether every walk from the root ends at a leaf, and reads only columns that exist. */
function isSound(tree: z.infer<typeof TREE>, columns: number): boolean {
  const { features, values, rightChildren } = tree;
  if (values.length !== features.length || rightChildren.length !== features.length) return false;
  return features.every((feature, node) =>
    feature === LEAF
      ? values[node]! >= 0 && values[node]! <= 1
      : feature < columns && rightChildren[node]! > node && rightChildren[node]! < features.length,
  );
}

/** A forest as plain data, to be stored inside a model's file. */
export function forestToJson({ importances, trees }: Forest): JsonObject {
  return {
    format: FORMAT,
    version: VERSION,
    importances,
    trees: trees.map(({ features, values, rightChildren }) => ({
      features: [...features],
      values: [...values],
      rightChildren: [...rightChildren],
    })),
  };
}

/** `place` names the file in messages. */
export function forestFromJson(value: unknown, place: string): Forest {
  const { version } = validate(HEADER, value, place);
  if (version !== VERSION) {
    const cause = `the forest has format version ${version}, and this prodrop reads ${VERSION}`;
    throw errorAt(place, undefined, cause);
  }
  const { importances, trees } = validate(BODY, value, place);
  const columns = importances.length;
  const damaged = trees.findIndex((tree) => !isSound(tree, columns));
  if (damaged >= 0) throw errorAt(place, undefined, `tree ${damaged} is damaged`);
  return { columns, trees: trees.map(packTree), importances };
}
