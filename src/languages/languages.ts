/** All that differs by language, as one record each. A language without a record gets no rules. */
import { InputError } from "../support/errors.js";
import { arabicPrefixLength, normaliseArabic, withoutArabicMarks } from "./arabic.js";
import { isPersonEnding, personEndingOf, type TaggedWord } from "./nkjp.js";
import { languageOfScript } from "./script.js";

export type WordClass = "coordinator" | "subordinator" | "relative" | "possessive" | "reflexive";

type Words = ReadonlySet<string>;

export interface Language {
  /** Whether a noun phrase ends in its head. Otherwise the head is its first content word. */
  readonly headLast?: boolean;
  /** Whether a dropped subject is written after its verb, as OntoNotes does for Arabic. */
  readonly verbFirst?: boolean;
  /** Whether objects are left unsaid too. Elsewhere the model looks for subjects alone. */
  readonly dropsObjects?: boolean;
  /** Whether no verb shows gender, so that a zero has it from its antecedent alone. */
  readonly genderlessVerbs?: boolean;
  /** Titles and the like, which stand before a capital and so look like the end of a sentence. */
  readonly abbreviations?: Words;
  /** More of them, which count only in text that is known to be in this language. */
  readonly titles?: Words;
  /** Words that close the phrase before them, so that no gap stands just before one. */
  readonly postpositions?: Words;
  /** What stands before a colon to report speech, and is therefore no speaker's label. */
  readonly reportsSpeech?: RegExp;
  /** Determiners, numerals and conjunctions, which head a phrase only if nothing else can. */
  readonly nonHeads?: Words;
  /** Personal pronouns, for text that has no tags. */
  readonly pronouns?: Words;
  /** The forms that open a relative clause, where a filler stops. */
  readonly relativePronoun?: RegExp;
  /** Lemmas that add to what Universal Dependencies tags say. */
  readonly wordClasses?: Readonly<Record<WordClass, Words>>;
  /** Lemmas of verbs that report speech, whose subject is nearly always a person or a body. */
  readonly speechVerbs?: Words;
  /** Letters between which the encoder sees no break, although words end there. */
  readonly runsOn?: RegExp;
  /** A treebank's word as the first paper gives it to the encoder. */
  readonly normaliseToken?: (word: string) => string;
  /** A word of plain text as the encoder knows it. It must leave other scripts alone. */
  readonly normaliseWord?: (word: string) => string;
  /** How many letters of a word are other words written onto it. */
  readonly prefixLength?: (word: string) => number;
  /** An ending that corpora split off its verb, and that shows the verb's person. */
  readonly personEnding?: {
    is(word: TaggedWord): boolean;
    of<Word extends TaggedWord>(words: readonly Word[], verb: number): Word | undefined;
  };
}

/** A list of words, written with spaces between them. */
export function wordSet(words: string): Words {
  return new Set(words.trim().split(/\s+/));
}

const ARABIC: Language = {
  verbFirst: true,
  nonHeads: wordSet("و أو هذا هذه ذلك تلك هؤلاء"),
  pronouns: wordSet("أنا نحن أنت أنتم هو هي هم هن هما ه ها ك كم نا ني ي"),
  relativePronoun: /^(الذي|التي|الذين)$/u,
  reportsSpeech: /(?:^| )[وف]?(?:قال|سأل|أجاب|أضاف)ت?(?: |$)/u,
  normaliseToken: normaliseArabic,
  normaliseWord: withoutArabicMarks,
  prefixLength: arabicPrefixLength,
};

const CHINESE: Language = {
  headLast: true,
  pronouns: wordSet("我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 我們 你們 他們 她們 它們 其"),
  postpositions: wordSet("以后 之后 以前 之前 后 时 时候 的时候 的话 以後 之後 後 時 時候 的 了"),
  reportsSpeech: /.[说說道问問答曰]$/u,
};

const ENGLISH: Language = {
  headLast: true,
  abbreviations: wordSet("mr mrs ms dr prof st vs"),
  nonHeads: wordSet(
    "the a an this that these those my your his her its our their some every and or",
  ),
  pronouns: wordSet("i you he she it we they him her them us"),
};

const JAPANESE: Language = {
  dropsObjects: true,
  headLast: true,
  pronouns: wordSet("私 わたし 僕 俺 あなた 彼 彼女 彼ら これ それ"),
  runsOn: /^[\p{sc=Hiragana}\p{sc=Katakana}ー]$/u,
};

const KOREAN: Language = { headLast: true, dropsObjects: true };

const POLISH: Language = {
  abbreviations: wordSet(
    "prof dr inż mgr doc ks św gen płk ppłk mjr kpt por bp abp ul al im np tzw ps woj",
  ),
  nonHeads: wordSet(`ten ta to te ci tego tej tę tym tych jego jej ich swój swoją swoje swojego
    swojej dwa dwie dwóch dwoma trzy trzech cztery pięć sześć dziesięć kilka kilku i oraz lub`),
  pronouns: wordSet(`ja ty on ona ono my wy oni one go mu jego jej jemu ją nią nim niego niej nich
    ich im je nimi mnie mi mną cię ci ciebie nas nam was wam`),
  relativePronoun: /^któr\p{L}+$/iu,
  wordClasses: {
    coordinator: wordSet("a albo ale ani bądź i lecz lub natomiast oraz zaś"),
    subordinator: wordSet(`aby aczkolwiek albowiem bo bowiem choć chociaż dopóki gdy gdyby gdyż
      iż jeśli jeżeli kiedy odkąd ponieważ skoro zanim że żeby`),
    relative: wordSet("który"),
    possessive: wordSet("mój nasz swój twój wasz"),
    reflexive: wordSet("siebie się swój"),
  },
  speechVerbs: wordSet(`dodać dodawać mówić odpowiedzieć ogłosić oświadczyć pisać podkreślać
    podkreślić powiedzieć przyznać pytać stwierdzić twierdzić uważać wyjaśnić zapowiedzieć zapytać`),
  personEnding: { is: isPersonEnding, of: personEndingOf },
};

const SPANISH: Language = {
  genderlessVerbs: true,
  abbreviations: wordSet("sr sra srta sres dr dra dña lic ing prof gral av avda sta sto ee"),
  nonHeads: wordSet(`el la los las un una unos unas este esta estos estas ese esa esos esas aquel
    aquella mi mis tu tus su sus nuestro nuestra otro otra otros otras cada todo toda todos todas
    algún alguna algunos algunas ningún ninguna varios varias muchos muchas
    dos tres cuatro cinco seis siete ocho nueve diez doce veinte cien y e o u ni`),
  pronouns: wordSet(`yo tú él ella nosotros nosotras vosotros vosotras ellos ellas usted ustedes
    me te nos le les lo la los las mí ti`),
  relativePronoun: /^(que|quien(es)?|cuy[oa]s?|donde)$/iu,
  wordClasses: {
    coordinator: wordSet("e mas ni o pero sino u y"),
    subordinator: wordSet("aunque cuando mientras porque pues si"),
    relative: wordSet("cual cuyo que quien"),
    possessive: wordSet("mi mío nuestro su suyo tu tuyo vuestro"),
    reflexive: wordSet("se sí consigo"),
  },
  speechVerbs: wordSet(`admitir advertir afirmar agregar anunciar añadir apuntar asegurar comentar
    concluir confesar confirmar considerar creer decir declarar destacar explicar expresar indicar
    informar insistir lamentar manifestar opinar pedir precisar reconocer recordar reiterar
    responder señalar sostener subrayar`),
};

/** Languages for which no paper's system needs more than this. */
const OTHERS: Readonly<Record<string, Language>> = {
  cs: {
    titles: wordSet("p pí mgr mudr judr phdr doc sv tzv např"),
    nonHeads: wordSet(`ten ta to ti ty tu toho té tom tento tato toto můj moje má mé mého mou moji
      tvůj tvoje tvá tvého jeho její jejich náš naše naši našeho váš vaše svůj
      svou své svého dva dvě tři čtyři pět a nebo`),
  },
  de: {
    titles: wordSet("hr fr"),
    nonHeads: wordSet(`der die das den dem des ein eine einen einem einer mein meine meinen dein
      deine sein seine ihr ihre unser unsere zwei drei und oder`),
  },
  el: {
    genderlessVerbs: true,
    nonHeads: wordSet(`ο η το οι τα τον την τη του της των τους τις ένας μια μία ένα έναν δύο τρεις
      και ή`),
  },
  fa: { genderlessVerbs: true },
  fi: { genderlessVerbs: true },
  fr: {
    nonHeads: wordSet(`le la les un une des du mon ma mes ton ta tes son sa ses notre votre leur ce
      cette ces deux trois et ou`),
  },
  hr: {
    nonHeads: wordSet(`moj moja moje moju tvoj tvoja naš naša taj ta to ovaj ova dva dvije tri i
      ili`),
  },
  hu: { genderlessVerbs: true, headLast: true },
  it: {
    genderlessVerbs: true,
    titles: wordSet("sig sigg dott avv ssa ra on arch geom rag"),
    nonHeads: wordSet(`il lo la i gli le l' un uno una un' del dello della dei degli delle mio mia
      miei mie tuo tua tuoi tue suo sua suoi sue nostro nostra nostri nostre
      vostro vostra loro questo questa questi queste quel quello quella quei
      quelle ogni due tre quattro cinque e o`),
  },
  pt: {
    genderlessVerbs: true,
    titles: wordSet("profa eng exmo exma"),
    nonHeads: wordSet(`o a os as um uma uns umas meu minha meus minhas teu tua teus tuas seu sua
      seus suas nosso nossa nossos nossas este esta estes estas esse essa esses
      essas aquele aquela cada dois duas três quatro cinco e ou`),
  },
  ro: {
    genderlessVerbs: true,
    titles: wordSet("dl dna"),
    nonHeads: wordSet("un o niște doi două trei acest această și sau"),
  },
  ru: {
    titles: wordSet("проф ул им св"),
    nonHeads: wordSet(`мой моя моё мои мою твой твоя наш наша наши этот эта это эти эту его её их
      два две три и или`),
  },
  sk: { titles: wordSet("p mgr mudr judr phdr doc sv tzv napr") },
  tr: { genderlessVerbs: true, headLast: true, titles: wordSet("sn doç yrd öğr uzm op") },
  uk: { titles: wordSet("проф вул ім св") },
};

const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  Object.entries({
    ar: ARABIC,
    en: ENGLISH,
    es: SPANISH,
    ja: JAPANESE,
    ko: KOREAN,
    pl: POLISH,
    zh: CHINESE,
    ...OTHERS,
  }),
);

export function languageOf(code: string | undefined): Language {
  return LANGUAGES.get(code ?? "und") ?? {};
}

/** A rule as each language that has it states it, for text whose language is not known. */
export function rulesOfAll<Rule extends keyof Language>(rule: Rule): NonNullable<Language[Rule]>[] {
  return [...LANGUAGES.values()].flatMap((language) => language[rule] ?? []) as NonNullable<
    Language[Rule]
  >[];
}

export function checkLanguageCode(language: string | undefined): void {
  if (language === undefined || /^[a-z]{2,3}$/.test(language)) return;
  throw new InputError(`invalid language: ${language}. Give a code such as zh, ar, pl, es or ja.`);
}

const unionOf = (lists: readonly Words[]): Words => new Set(lists.flatMap((words) => [...words]));
const ABBREVIATIONS = unionOf(rulesOfAll("abbreviations"));
/** For text in no known language. More lists would take one language's nouns for another's articles. */
const NON_HEADS = unionOf([ARABIC, ENGLISH, POLISH, SPANISH].map(({ nonHeads }) => nonHeads!));

export const PERSONAL_PRONOUNS: Words = unionOf(rulesOfAll("pronouns"));

function wordBeforeStop(text: string): string | undefined {
  return /(?<![\p{L}\p{M}\p{N}])([\p{L}\p{M}]+)\. *$/u.exec(text)?.[1]?.normalize();
}

export function endsInTitle(text: string, language: string | undefined): boolean {
  return languageOf(language).titles?.has(wordBeforeStop(text)?.toLowerCase() ?? "") ?? false;
}

/** Whether text ends in an initial or a known abbreviation, and spaces on the same line. */
export function endsInAbbreviation(text: string, language?: string): boolean {
  const word = wordBeforeStop(text);
  if (word === undefined) return false;
  const known = language ? languageOf(language).abbreviations : ABBREVIATIONS;
  return /^\p{Lu}$/u.test(word) || (known?.has(word.toLowerCase()) ?? false);
}

/** What can be assumed about word order when a text has no syntax. */
export type WordOrder = Required<Pick<Language, "headLast" | "verbFirst" | "nonHeads">>;

/** For an unknown language (`und`), the script of `text` decides. */
export function wordOrderOf(language: string, text: string): WordOrder {
  const isUnknown = language === "und";
  const likely = languageOf(isUnknown ? languageOfScript(text) : language);
  const { headLast = false, verbFirst = false, nonHeads = new Set() } = likely;
  return { headLast, verbFirst, nonHeads: isUnknown ? NON_HEADS : nonHeads };
}
