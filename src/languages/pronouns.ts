import { wordSet } from "./function-words.js";

/** Personal pronouns, for text that has no tags. Arabic's include the attached forms. */
export const PERSONAL_PRONOUNS: ReadonlySet<string> = wordSet(`
  yo tú él ella nosotros nosotras vosotros vosotras ellos ellas usted ustedes
  me te nos le les lo la los las mí ti
  ja ty on ona ono my wy oni one go mu jego jej jemu ją nią nim niego niej nich ich im je nimi
  mnie mi mną cię ci ciebie nas nam was wam
  我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 我們 你們 他們 她們 它們 其
  私 わたし 僕 俺 あなた 彼 彼女 彼ら これ それ
  أنا نحن أنت أنتم هو هي هم هن هما ه ها ك كم نا ني ي
  i you he she it we they him her them us
`);

export function isRelativePronoun(word: string): boolean {
  return /^(que|quien(es)?|cuy[oa]s?|donde|któr\p{L}+|الذي|التي|الذين)$/iu.test(word.normalize());
}
