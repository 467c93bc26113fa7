/** The six settings of Kaczmarek and Marcińczuk (2017), section 5.2. */
export interface PolishSetting {
  /** As run records have it. */
  readonly name: string;
  readonly zeros: "gold" | "minos";
  readonly clusters: "gold" | "ikar" | "bartek";
}

export const POLISH_SETTINGS: readonly PolishSetting[] = [
  { name: "gold-clusters", zeros: "gold", clusters: "gold" },
  { name: "minos-zeros+gold-clusters", zeros: "minos", clusters: "gold" },
  { name: "gold-zeros+ikar-style-clusters", zeros: "gold", clusters: "ikar" },
  { name: "minos-zeros+ikar-style-clusters", zeros: "minos", clusters: "ikar" },
  { name: "gold-zeros+bartek-style-clusters", zeros: "gold", clusters: "bartek" },
  { name: "minos-zeros+bartek-style-clusters", zeros: "minos", clusters: "bartek" },
];
