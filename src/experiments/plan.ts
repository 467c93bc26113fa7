import { type Corpus, documentsOf } from "../corpora/corpus.js";
import { isAnaphoric } from "../document/coreference.js";
import type { Document } from "../document/model.js";
import { loadEncoder } from "../encoder/encoder.js";
import { encoderLayers } from "../encoder/layers.js";
import type { RunIdentity } from "../records/provenance.js";
import type { Resolver, ResolverContext } from "../resolvers/resolver.js";
import { chooseResolver, type SystemChoice } from "../resolvers/systems.js";
import { InputError } from "../support/errors.js";
import type { WorkOptions } from "../support/progress.js";

export interface SystemOptions extends SystemChoice, WorkOptions {
  /** 1 by default. */
  readonly seed?: number;
  /** A Hugging Face name or a folder. Multilingual BERT by default. */
  readonly encoder?: string;
}

/** A run that is settled in every detail, and so has a name, but has not started. */
export interface Plan {
  readonly resolver: Resolver;
  readonly context: ResolverContext;
  readonly identity: RunIdentity;
}

export async function planRun(corpus: Corpus, options: SystemOptions): Promise<Plan> {
  const { seed = 1, onProgress, onWarning, signal } = options;
  if (!Number.isInteger(seed) || seed < 0 || seed >= 2 ** 32) {
    throw new InputError(`invalid seed: ${seed}. Use a whole number from 0 to ${2 ** 32 - 1}.`);
  }
  const chosen = chooseResolver(options);
  const resolver = chosen.settle?.(corpus.splits.train ?? []) ?? chosen;
  const { layers = null } = resolver;
  const encoder = layers === null ? undefined : await loadEncoder(options);
  if (encoder) encoderLayers(encoder, layers!);
  const config = {
    system: resolver.name,
    systemVersion: resolver.version,
    setting: resolver.setting,
    layers,
    seed: resolver.learns ? seed : null,
    options: resolver.options,
    changed: resolver.changed,
  };
  return {
    resolver,
    context: { seed, encoder, onProgress, onWarning, signal },
    identity: {
      config,
      corpus,
      encoder: encoder ? { name: encoder.name, checksum: encoder.checksum } : null,
    },
  };
}

/** A split's documents, or all. With nothing to resolve, a score of 0 would only mislead. */
export function documentsToResolve(corpus: Corpus, split?: string): readonly Document[] {
  const all = corpus.documents;
  if (all.every(({ zeros }) => zeros.length === 0)) {
    const cause = `${corpus.name} has no zeros, so there is nothing to resolve.`;
    throw new InputError([cause, corpus.advice].filter(Boolean).join(" "));
  }
  const documents = documentsOf(corpus, split);
  if (documents.some((each) => each.zeros.some((_, index) => isAnaphoric(each, index)))) {
    return documents;
  }
  const place = split ? `the ${split} split of ${corpus.name}` : corpus.name;
  throw new InputError(
    `${place} has no zero with an earlier mention, so there is nothing to resolve.`,
  );
}
