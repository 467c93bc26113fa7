import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

// A folder of src/ may import only from those before it. docs/architecture.md explains each.
const FOLDERS = [
  "support",
  "languages",
  "document",
  "metrics",
  "formats",
  "corpora",
  "records",
  "encoder",
  "learning",
  "candidates",
  "detectors",
  "resolvers",
  "text",
  "experiments",
  "figures",
  "analysis",
  "notebook",
  "cli",
];

const importsRunOneWay = FOLDERS.map((folder, index) => ({
  files: [`src/${folder}/**/*.ts`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${[...FOLDERS.slice(index + 1), "index\\.js"].join("|")})(/|$)`,
            message: `src/${folder} may import only from the folders before it.`,
          },
        ],
      },
    ],
  },
}));

export default tseslint.config(
  { ignores: ["dist/", ".venv/", "runs/"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    // With noUncheckedIndexedAccess, `!` marks an index that is in range by construction.
    rules: { "@typescript-eslint/no-non-null-assertion": "off", eqeqeq: "error" },
  },
  {
    files: ["src/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
  importsRunOneWay,
);
