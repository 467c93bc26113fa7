/**
 * Dropped subjects, derived from gold dependency trees and the agreement of their verbs.
 *
 * A finite clause without a subject has a zero, whose predicate is the finite word. An impersonal
 * third person has none. Where the tree cannot tell, the verbs are undecided, and neither answer is
 * wrong. `subject-rules.ts` has what differs by language, and `topic-zeros.ts` Korean and Chinese.
 */
import type { Document, Referent, Token, TokenPlace, Zero } from "../document/model.js";
import { type Agreement, isFiniteVerb, lemmaOf } from "../document/morphology.js";
import { referentOf } from "../document/referent.js";
import { clauseHead, relationOf } from "../document/syntax.js";
import { isVerbal, SUBJECT_RULES, type SubjectRules } from "./subject-rules.js";
import { chineseSubjects, koreanSubjects } from "./topic-zeros.js";
import { type Findings, Tree } from "./tree.js";

interface Clause {
  readonly head: number;
  /** The head with its auxiliaries and copula, in text order. */
  readonly verbs: readonly number[];
  /** The one of them that agrees with the subject. */
  readonly finite: number;
  readonly agreement: Agreement;
}

type Verdict = "zero" | "none" | "undecided";

function agreementOf(
  tree: Tree,
  { head, verbs, finite }: Omit<Clause, "agreement">,
  rules: SubjectRules,
): Agreement {
  const { upos } = tree.tokens[head]!;
  const isVerb = upos === "VERB" || upos === "AUX";
  const bearers = [finite, ...verbs].filter((word) => word !== head || isVerb || upos === "ADJ");
  const first = (name: string): string | undefined =>
    bearers.map((word) => tree.tokens[word]!.features?.[name]).find(Boolean);
  // After "have", a Romance participle's masculine says nothing of the subject.
  const isPassive = tree
    .dependents(head, /^aux:pass/)
    .some((word) => tree.tokens[word]!.lemma !== "haber");
  // In a chain of Turkish endings, all but the one with the person are tagged as the third.
  const persons = bearers.map((word) => tree.tokens[word]!.features?.Person);
  const speaker = rules.verbFinal ? persons.find((person) => /[12]/.test(person ?? "")) : undefined;
  const Person = speaker ?? first("Person") ?? (rules.pastHidesPerson ? undefined : "3");
  const gendered =
    (rules.genderOnVerbs || !isVerb || isPassive) &&
    !(rules.firstPersonHidesGender && Person === "1");
  // A Czech form in -la is tagged for the rare neuter plural too.
  if (first("Gender") === "Fem,Neut") return { Person, Number: "Sing", Gender: "Fem" };
  return { Person, Number: first("Number"), Gender: gendered ? first("Gender") : undefined };
}

function finiteClause(tree: Tree, head: number, rules: SubjectRules): Clause | undefined {
  const { tokens } = tree;
  if (/^(aux|cop)$/.test(relationOf(tokens[head]!) ?? "")) return undefined;
  const verbs = [head, ...tree.dependents(head, /^(aux|cop)\b/)].sort((a, b) => a - b);
  const tensed = verbs.filter((word) => tokens[word]!.features?.VerbForm === "Fin");
  const others = verbs.filter((word) => rules.alsoFinite?.(tokens[word]!));
  const finite =
    tensed.find((word) => tokens[word]!.features?.Person) ??
    tensed[0] ??
    others.find((word) => word !== head) ??
    others[0];
  if (finite === undefined) return undefined;
  return { head, verbs, finite, agreement: agreementOf(tree, { head, verbs, finite }, rules) };
}

/** The clauses that a conjunct follows, nearest last. */
function earlierConjuncts(tree: Tree, head: number): number[] {
  const first = tree.headOf(head);
  if (relationOf(tree.tokens[head]!) !== "conj" || first < 0) return [];
  const between = tree.dependents(first, /^conj/).filter((word) => word < head);
  return [...earlierConjuncts(tree, first), first, ...between];
}

/** Whether a conjunct may share a spoken subject, or an auxiliary that would show its person. */
function sharesWithConjunct(tree: Tree, clause: Clause, rules: SubjectRules): boolean {
  const personShown = clause.verbs.some((word) => tree.tokens[word]!.features?.Person);
  return earlierConjuncts(tree, clause.head).some((other) => {
    const person = finiteClause(tree, other, rules)?.agreement.Person;
    const mayBeSame = !personShown || person === undefined || person === clause.agreement.Person;
    return tree.hasSubject(other) ? mayBeSame : !personShown && /[12]/.test(person ?? "");
  });
}

/** A third person with no subject in the tree is often impersonal, or has one elsewhere. */
function thirdPersonVerdict(tree: Tree, clause: Clause, rules: SubjectRules): Verdict {
  const { head, verbs, agreement } = clause;
  const { tokens } = tree;
  const isSingular = agreement.Number !== "Plur";
  // Persian's impersonal modals are auxiliaries.
  const lexical = verbs.filter((word) => rules.verbFinal || relationOf(tokens[word]!) !== "aux");
  if (tree.has(head, /^expl:(impers|pass)/)) return "none";
  if (isSingular && rules.impersonal?.has(lemmaOf(tokens[head]!))) return "none";

  const isRelative = [head, ...earlierConjuncts(tree, head)].some(
    (word) => relationOf(tokens[word]!) === "acl",
  );
  const isImpersonal =
    lexical.some((word) => rules.doubtful?.has(lemmaOf(tokens[word]!))) ||
    tree.has(head, /^(ccomp|expl)/) ||
    tokens[head]!.upos === "ADV" ||
    (rules.verbFinal && tokens[head]!.features?.Voice === "Pass");
  const doubts = [
    isRelative,
    agreement.Gender === "Neut",
    isSingular && isImpersonal,
    agreement.Number === undefined,
    rules.generic && (!isSingular || (rules.generic === "all" && agreement.Person === "3")),
    // A bare `expl` may be the reflexive of a passive.
    tree.has(head, /^(dislocated|expl$)/),
    tree.dependents(head, /^xcomp/).some((word) => tree.hasSubject(word)),
    rules.looseSubjects && tokens.some((_, word) => tree.hasSubject(word)),
  ];
  return doubts.some(Boolean) ? "undecided" : "zero";
}

function verdictOn(tree: Tree, clause: Clause, rules: SubjectRules): Verdict {
  const { head, verbs, agreement } = clause;
  const { tokens } = tree;
  if (verbs.some((word) => tree.hasSubject(word)) || agreement.Person === "0") return "none";
  const isImperative = verbs.some((word) => tokens[word]!.features?.Mood === "Imp");
  const isControlled = /^(xcomp|fixed|compound|reparandum)$/.test(relationOf(tokens[head]!) ?? "");
  if (rules.unreliable?.(tokens[clause.finite]!)) return "undecided";
  if (isImperative || isControlled || sharesWithConjunct(tree, clause, rules)) return "undecided";
  if (!/[12]/.test(agreement.Person ?? "")) return thirdPersonVerdict(tree, clause, rules);
  const isSpoken = ({ upos, features }: Token): boolean =>
    upos === "PRON" && features?.Case === "Nom" && features.Person === agreement.Person;
  const mayBeSpoken = rules.looseSubjects
    ? tokens.some(isSpoken)
    : tree.dependents(head, /^dislocated/).some((word) => isSpoken(tokens[word]!));
  return mayBeSpoken ? "undecided" : "zero";
}

/** Where the pronoun would be written: before the verb's negation, clitics and auxiliaries. */
function gapOf(tree: Tree, { head, verbs, finite }: Clause, rules: SubjectRules): number {
  if (rules.verbFinal) return tree.clauseStart(head);
  const leansOnVerb = (word: number): boolean => {
    const token = tree.tokens[word]!;
    const { upos, features = {} } = token;
    if (verbs.includes(word)) return upos === "VERB" || upos === "AUX";
    if (rules.particles?.has(token.form.toLowerCase())) return true;
    const isClitic = upos === "PRON" && features.PronType === "Prs" && !tree.has(word, /^case/);
    const isNegation = features.Polarity === "Neg" || /^(no|non|não|не|לא)$/i.test(token.form);
    const isOwn = [head, ...tree.dependents(head, /^xcomp/)].includes(tree.headOf(word));
    return (isOwn && (isClitic || relationOf(token) === "expl")) || (isNegation && upos !== "INTJ");
  };
  let position = finite;
  while (position > 0 && leansOnVerb(position - 1)) position--;
  return position;
}

/** A participle or infinitive that shows a person can drop its subject, and trees do not say when. */
function isHalfFinite({ upos, features = {} }: Token): boolean {
  return upos === "VERB" && (features.Person ?? features["Person[psor]"]) !== undefined;
}

function agreeingSubjects(tree: Tree, rules: SubjectRules): Findings {
  const findings: Findings = { zeros: [], undecided: [] };
  tree.tokens.forEach((token, head) => {
    const clause = finiteClause(tree, head, rules);
    if (!clause) {
      if (isHalfFinite(token) && !tree.hasSubject(head)) findings.undecided.push(head);
      return;
    }
    const verdict = verdictOn(tree, clause, rules);
    if (verdict === "undecided") findings.undecided.push(...clause.verbs);
    if (verdict !== "zero") return;
    const referent: Referent = referentOf(clause.agreement);
    findings.zeros.push({
      position: gapOf(tree, clause, rules),
      predicate: clause.finite,
      ...referent,
    });
  });
  return findings;
}

function findingsOf(tree: Tree, language: string): Findings {
  if (language === "ko") return koreanSubjects(tree);
  if (language === "zh") return chineseSubjects(tree);
  const rules = SUBJECT_RULES[language];
  // German and French have no rules: they teach what is no zero.
  return rules ? agreeingSubjects(tree, rules) : { zeros: [], undecided: [] };
}

/** The document with a zero for each dropped subject, and the verbs that the trees leave open. */
export function withDerivedZeros(document: Document): Document {
  const zeros: Zero[] = [];
  const undecided: TokenPlace[] = [];
  document.sentences.forEach(({ tokens }, sentence) => {
    const found = findingsOf(new Tree(tokens), document.language);
    for (const zero of found.zeros.toSorted((a, b) => a.position - b.position)) {
      zeros.push({ sentence, marking: "empty-node", role: "subject", ...zero });
    }
    for (const position of new Set(found.undecided.toSorted((a, b) => a - b))) {
      undecided.push({ sentence, position });
    }
  });
  return { ...document, zeros, undecided };
}

/** What the verb of a zero shows: the finite one of its predicate's group. */
function agreementAt(tokens: readonly Token[], { predicate }: Zero, language: string): Agreement {
  if (predicate === undefined) return {};
  if (tokens[predicate]!.dependency) {
    const head = clauseHead(tokens, predicate);
    return finiteClause(new Tree(tokens), head, SUBJECT_RULES[language] ?? {})?.agreement ?? {};
  }
  // Without dependencies, auxiliaries are the verbs just before: "ha sido elegida".
  let [start, end] = [predicate, predicate + 1];
  while (!isFiniteVerb(tokens[start]!) && isVerbal(tokens[start - 1])) start--;
  while (isVerbal(tokens[end]) && !isFiniteVerb(tokens[end]!)) end++;
  if (!isFiniteVerb(tokens[start]!)) return {};
  const { Person, Number } = tokens[start]!.features!;
  // AnCora tags some third persons as the imperative that is spelled alike.
  if (Person === "2" && Number === "Sing" && !/(s|ste)$/.test(tokens[start]!.form))
    return { Number };
  const isPassive = end - start > 1 && /^(ser|estar)$/.test(lemmaOf(tokens[end - 2]!));
  return { Person, Number, Gender: isPassive ? tokens[end - 1]!.features?.Gender : undefined };
}

/** A corpus's own zero subjects, with the person, number and gender that their verbs show. */
export function withAgreement(document: Document): Document {
  const zeros = document.zeros.map((zero) => {
    if (zero.role !== "subject") return zero;
    const { tokens } = document.sentences[zero.sentence]!;
    return { ...zero, ...referentOf(agreementAt(tokens, zero, document.language)) };
  });
  return { ...document, zeros };
}
