import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./environment.js";

export const PYTHON = process.env.PRODROP_PYTHON ?? "python3";

/** Why Udapi cannot be used, or false. */
export const udapiMissing =
  spawnSync(PYTHON, ["-c", "import udapi"]).status !== 0 &&
  `${PYTHON} lacks Udapi: pip install udapi, or set PRODROP_PYTHON`;

const LIST_ENTITIES = `
import json, sys, udapi
document = udapi.Document(sys.argv[1])
number = {tree: index for index, tree in enumerate(document.trees)}
def describe(mention):
    if mention.head.is_empty():
        return f"{number[mention.head.root]}: zero {mention.head.ord}"
    words = " ".join(str(word.ord) for word in mention.words if not word.is_empty())
    return f"{number[mention.head.root]}: {words} head {mention.head.ord}"
print(json.dumps([[describe(m) for m in entity.mentions] for entity in document.coref_entities]))`;

const canonical = (entities) => entities.map((mentions) => mentions.sort().join("; ")).sort();

/** The entities that Udapi finds in a CorefUD text. Any warning of its own is a failure. */
export function entitiesByUdapi(text) {
  const file = join(scratch(), "written.conllu");
  writeFileSync(file, text);
  const run = spawnSync(PYTHON, ["-c", LIST_ENTITIES, file], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (run.status !== 0 || run.stderr) throw new Error(run.stderr.slice(-2000));
  return canonical(JSON.parse(run.stdout));
}

/** The same description, from the document model alone. */
export function entitiesByModel(documents) {
  let offset = 0;
  const entities = documents.flatMap(({ sentences, zeros, entities }) => {
    const first = offset;
    offset += sentences.length;
    const overt = (mention) => {
      const words = (mention.parts ?? [mention]).flatMap(({ start, end }) =>
        Array.from({ length: end - start }, (_, index) => start + index + 1),
      );
      return `${first + mention.sentence}: ${words.join(" ")} head ${mention.head + 1}`;
    };
    const zero = (index) => {
      const { sentence, position } = zeros[index];
      const rank =
        index - zeros.findIndex((z) => z.sentence === sentence && z.position === position);
      return `${first + sentence}: zero ${position}.${rank + 1}`;
    };
    return entities.map((entity) => [...entity.mentions.map(overt), ...entity.zeros.map(zero)]);
  });
  return canonical(entities);
}
