/** The parts of speech of JUMAN, which Japanese corpora in the KNP format use. */

/** By part of speech and subclass, or by part of speech alone. */
const UNIVERSAL_TAGS = new Map(
  Object.entries({
    名詞: "NOUN",
    "名詞 固有名詞": "PROPN",
    "名詞 人名": "PROPN",
    "名詞 地名": "PROPN",
    "名詞 組織名": "PROPN",
    "名詞 数詞": "NUM",
    未定義語: "NOUN",
    指示詞: "PRON",
    "指示詞 連体詞形態指示詞": "DET",
    "指示詞 副詞形態指示詞": "ADV",
    動詞: "VERB",
    形容詞: "ADJ",
    連体詞: "ADJ",
    副詞: "ADV",
    判定詞: "AUX",
    助動詞: "AUX",
    助詞: "ADP",
    "助詞 終助詞": "PART",
    接続詞: "CCONJ",
    感動詞: "INTJ",
    接頭辞: "NOUN",
    接尾辞: "NOUN",
    "接尾辞 動詞性接尾辞": "AUX",
    "接尾辞 形容詞性述語接尾辞": "AUX",
    "接尾辞 形容詞性名詞接尾辞": "PART",
    特殊: "PUNCT",
    "特殊 記号": "SYM",
  }),
);

export function universalTag(pos: string, subclass: string): string {
  return UNIVERSAL_TAGS.get(`${pos} ${subclass}`) ?? UNIVERSAL_TAGS.get(pos) ?? "X";
}

export const COPULA = "判定詞";
export const PARTICLE = "助詞";
export const SUFFIX = "接尾辞";
export const SYMBOL = "特殊";

/** Verbs, adjectives and the copula. */
export const PREDICATES: ReadonlySet<string> = new Set(["動詞", "形容詞", COPULA]);

/** What leans on a content word: particles, auxiliaries, affixes and punctuation. */
export const DEPENDENT_WORDS: ReadonlySet<string> = new Set([
  PARTICLE,
  COPULA,
  "助動詞",
  "接頭辞",
  SUFFIX,
  SYMBOL,
]);
