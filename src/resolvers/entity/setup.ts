import type { TaggerShape } from "../../detectors/learned/network.js";
import type { Document } from "../../document/model.js";
import { plainTextOf } from "../../document/plain-text.js";
import type { Encoder } from "../../encoder/encoder.js";
import { layersOf } from "../../encoder/layers.js";
import { WordVectors } from "../../encoder/word-vectors.js";
import type { WorkOptions } from "../../support/progress.js";
import type { RankerShape } from "./network.js";
import type { EntityOptions } from "./options.js";

/** What training and a trained model share. */
export interface Setup {
  readonly encoder: Encoder;
  readonly layers: readonly number[];
  readonly options: EntityOptions;
  readonly rankerShape: RankerShape;
  readonly taggerShape: TaggerShape;
  vectorsOf(documents: Iterable<Document>, work: WorkOptions): Promise<WordVectors>;
}

export function setUp(given: Encoder, setting: string, options: EntityOptions): Setup {
  const encoder = { ...given, precision: options.precision };
  const layers = layersOf(setting, encoder.config.num_hidden_layers);
  const input = { width: encoder.config.hidden_size, layers: layers.length };
  return {
    encoder,
    layers,
    options,
    rankerShape: { ...input, wordUnits: options.wordUnits, pairUnits: options.pairUnits },
    taggerShape: { ...input, units: options.detectorUnits },
    vectorsOf: (documents, work) =>
      WordVectors.open(encoder, Array.from(documents, plainTextOf), layers, work),
  };
}
