import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

// A folder of src/ may import only from those before it. docs/architecture.md explains each.
const FOLDERS = [
  "support",
  "languages",
  "document",
  "formats",
  "corpora",
  "evaluation",
  "neural",
  "model",
  "systems",
  "experiments",
  "reports",
  "slurm",
  "cli",
];

const importsRunOneWay = FOLDERS.map((folder, index) => {
  const later = [...FOLDERS.slice(index + 1), "index"].join("|");
  // A selector's pattern cannot hold a slash, so it is written by its code.
  const path = `/^(\\.\\.\\x2F)+(${later})(\\x2F|\\.js$)/`;
  const selector = `:matches(ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, TSImportType)[source.value=${path}]`;
  const message = `src/${folder} may import only from the folders before it.`;
  return {
    files: [`src/${folder}/**/*.ts`],
    rules: { "no-restricted-syntax": ["error", { selector, message }] },
  };
});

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
