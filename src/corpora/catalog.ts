/** The corpora that prodrop knows by name. */
import type { Document } from "../document/model.js";

/** A commit on GitHub, with the files or the folders of it that are needed. */
export interface PublicSource {
  readonly repository: string;
  readonly commit: string;
  readonly files?: readonly string[];
  readonly folders?: readonly string[];
}

export interface CorpusDescription {
  readonly name: string;
  readonly language: string;
  readonly description: string;
  readonly licence: string;
  readonly credit: string;
  /** The size of its archive. */
  readonly bytes: number;
}

export interface KnownCorpus extends CorpusDescription {
  readonly checksum: string;
  /** Empty where there is no public source. */
  readonly sources: readonly PublicSource[];
  /** What to do instead of downloading it. */
  readonly instead?: string;
  /** True where the sources are plain treebanks, to which `data/labels/NAME.json` adds zeros. */
  readonly labelled?: boolean;
  readonly genreOf?: (document: Document) => string;
}

const KPWR = {
  language: "pl",
  licence: "CC BY 3.0, some texts CC BY-SA",
  credit: "Broda et al. 2012",
};
const LINER2_FILE = "g419-liner2-core/src/test/resources/kpwr-1.2-disamb-rc1/00099883";

const genreInId = ({ id }: Document): string => id.split("-")[0]!;

function treebank(name: string, commit: string, file: string): PublicSource {
  return { repository: `UniversalDependencies/${name}`, commit, files: [file] };
}

export const CATALOG: readonly KnownCorpus[] = [
  {
    name: "ancora-es",
    language: "es",
    description: "Spanish news with gold trees, morphology, names and chains",
    licence: "ODbL 1.0",
    credit: "AnCora 3.0.1: Taulé et al. 2008, Recasens and Martí 2010",
    bytes: 7_713_347,
    checksum: "fa1fcb8216e2c4966f3ae1a500370f0ad054ee5946d266f08c96f9cd7b89ae2a",
    sources: [
      {
        repository: "gastonbujia/pln-uba-2019",
        commit: "0a8587cfda04a92b93173400bcf60f020616a3d3",
        folders: ["A", "AA", "P"].map((source) => `ancora-3.0.1es/CESS-CAST-${source}`),
      },
    ],
  },
  {
    name: "wac-ja",
    language: "ja",
    description: "Japanese Wikipedia with predicate arguments and coreference",
    licence: "CC BY-SA 4.0",
    credit: "Wikipedia Annotated Corpus: Kyoto University",
    bytes: 3_581_154,
    checksum: "ae88552715c3e9ff0cf4bbc63210718724901f74ef82f8f2eb1138e653dc72d3",
    sources: [
      {
        repository: "ku-nlp/WikipediaAnnotatedCorpus",
        commit: "7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570",
        folders: ["id", "knp"],
      },
    ],
  },
  {
    name: "kpwr-pl",
    ...KPWR,
    description: "a partial copy of the Polish KPWr, whose chains hold only names and zeros",
    bytes: 1_772_498,
    checksum: "fb36cc38ade7d1c2451481c00e2a8f849775498a3b752155bfc67167bb13ba10",
    sources: [],
    instead:
      "Get the whole of KPWr from https://clarin-pl.eu/index.php/kpwr-en, and give the path " +
      "of its folder in place of the name.",
  },
  {
    name: "kpwr-sample",
    ...KPWR,
    description: "one complete document of KPWr, with one zero",
    bytes: 3_401,
    checksum: "1d547f2f218757fb3e8aa1dbd1023f96ee91d00d5a10af40cc22ec1b9af2693b",
    sources: [
      {
        repository: "CLARIN-PL/Liner2",
        commit: "d169eec3cb2924ad67a33ba058be87b2d6e06083",
        files: [`${LINER2_FILE}.xml`],
      },
      {
        repository: "CLARIN-PL/Liner2",
        commit: "f80f8a40c5545cb930bf5b22118af4d8b7fd7a26",
        files: [`${LINER2_FILE}.rel.xml`],
      },
    ],
    genreOf: () => "wikipedia",
  },
  {
    name: "gaps-zh",
    language: "zh",
    description: "Chinese sentences with model-labelled zero subjects; test only",
    licence: "CC BY-SA 3.0 and 4.0",
    credit: "text and trees by the makers of UD Chinese GSDSimp and UD Chinese PUD",
    bytes: 147_249,
    checksum: "a188867818da1a46d3e2daad7ea102576b39880b1f786647d6de1156f777b6a8",
    sources: [
      treebank(
        "UD_Chinese-GSDSimp",
        "eb3aed31ebb170897405ee5cd1db83a1a0b11864",
        "zh_gsdsimp-ud-dev.conllu",
      ),
      treebank(
        "UD_Chinese-PUD",
        "2849afd946a8c01b3e9acdf3e7afa8670cf2777d",
        "zh_pud-ud-test.conllu",
      ),
    ],
    labelled: true,
    genreOf: genreInId,
  },
  {
    name: "gaps-ar",
    language: "ar",
    description: "Arabic sentences with model-labelled zero subjects; test only",
    licence: "CC BY-SA 3.0",
    credit: "text and trees by the makers of UD Arabic PUD",
    bytes: 194_726,
    checksum: "c76c28ae192d03ccc913fc430190fdb273fd6daa03bfa5fb1fd30afe9a5014e1",
    sources: [
      treebank(
        "UD_Arabic-PUD",
        "be733f45d21f42d506c62930f806ed2182a5ee3d",
        "ar_pud-ud-test.conllu",
      ),
    ],
    labelled: true,
    genreOf: genreInId,
  },
  {
    name: "ud-pl-pud",
    language: "pl",
    description: "1,000 Polish sentences with gold tags and trees, and no coreference",
    licence: "CC BY-SA 4.0",
    credit: "the makers of UD Polish PUD",
    bytes: 393_502,
    checksum: "05e91529ec7db1b3d95266878993988cdc2dce3b9ab1159c3fb5ab1f26b7d030",
    sources: [
      treebank(
        "UD_Polish-PUD",
        "a726e5866e7f134763d734e6d915b8faf10f552f",
        "pl_pud-ud-test.conllu",
      ),
    ],
  },
];

export function knownByName(name: string): KnownCorpus | undefined {
  return CATALOG.find((known) => known.name === name);
}

/** A known corpus is the same corpus wherever its files lie. */
export function knownByChecksum(checksum: string): KnownCorpus | undefined {
  return CATALOG.find((known) => known.checksum === checksum);
}
