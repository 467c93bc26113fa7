import { wordSet } from "./function-words.js";

/** Lemmas of verbs that report speech, whose subject is nearly always a person or a body. */
export const SPEECH_VERBS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  [
    "es",
    wordSet(`admitir advertir afirmar agregar anunciar añadir apuntar asegurar comentar concluir
      confesar confirmar considerar creer decir declarar destacar explicar expresar indicar informar
      insistir lamentar manifestar opinar pedir precisar reconocer recordar reiterar responder
      señalar sostener subrayar`),
  ],
  [
    "pl",
    wordSet(`dodać dodawać mówić odpowiedzieć ogłosić oświadczyć pisać podkreślać podkreślić
      powiedzieć przyznać pytać stwierdzić twierdzić uważać wyjaśnić zapowiedzieć zapytać`),
  ],
]);
