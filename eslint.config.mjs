import { existsSync } from "node:fs";
import path from "node:path";
import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const TESTS = ["**/*.test.ts", "**/testing/**", "e2e/**", "test/**"];

/** The files that are linted with their types. */
export const TYPED = { files: ["**/*.{ts,tsx}"], ignores: TESTS };

const PURE = ["lib/exports", "lib/boards", "lib/contracts", "lib/scoring"];
const STORES = ["lib/db", "lib/blobs", "lib/queue", "lib/mail"];
const OUTSIDE = ["lib/checks", "lib/client", "lib/formats", "lib/env", ...PURE];

/** What each layer may import from the rest of the project. */
const LAYERS = {
  app: ["components", "lib/http", "lib/auth", "lib/services", ...PURE],
  components: ["lib/client", ...PURE],
  "lib/http": ["lib/auth", "lib/services", "lib/formats", ...PURE],
  "lib/auth": ["lib/services", "lib/db", ...PURE],
  "lib/server": ["lib/services", "lib/formats", "lib/env", ...STORES, ...PURE],
  "lib/services": ["lib/checks", "lib/formats", ...STORES, ...PURE],
  ...Object.fromEntries(STORES.map((store) => [store, PURE])),
  "lib/client": ["lib/formats", ...PURE],
  "lib/checks": ["lib/formats", ...PURE],
  "lib/formats": PURE,
  "lib/exports": ["lib/boards", "lib/contracts", "lib/scoring"],
  "lib/boards": ["lib/contracts", "lib/scoring"],
  "lib/contracts": ["lib/scoring"],
  "lib/scoring": [],
  runner: OUTSIDE,
  cli: OUTSIDE,
};

const MAY_USE_NEXT = ["app", "components", "lib/http", "lib/auth"];
const TOP_FOLDERS =
  "app|components|lib|runner|cli|auth|blobs|boards|checks|client|contracts|db|env|exports|formats|http|mail|queue|scoring|server|services";

function importRule(layer, allowed, files = [`${layer}/**`]) {
  // A layer's own folder may share its name with another layer.
  const others = TOP_FOLDERS.split("|").filter(
    (name) => !existsSync(path.join(import.meta.dirname, layer, name)),
  );
  const patterns = [
    {
      regex: `^@/(?!(${[layer, ...allowed].join("|")})(/|$))`,
      message: `${layer} may import only from: ${allowed.join(", ") || "itself"}.`,
    },
    { regex: `^(\\.\\./)+(${others.join("|")})(/|$)`, message: "Import another layer by its @/ path." },
  ];
  if (!MAY_USE_NEXT.includes(layer)) {
    patterns.push({ regex: "^next/", message: `next/* stays in ${MAY_USE_NEXT.join(", ")}.` });
  }
  if (layer !== "lib/auth") {
    patterns.push({ regex: "^(next-auth|@auth)(/|$)", message: "next-auth stays in lib/auth." });
  }
  if (PURE.includes(layer)) patterns.push({ regex: "^node:", message: `${layer} is pure: no I/O.` });
  return { files, ignores: TESTS, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: [".next", "dist", "data", "test-results", "playwright-report", "next-env.d.ts"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.{ts,tsx}"], extends: [ts.configs.recommended] },
  {
    ...TYPED,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ["{app,components}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ["{app,components,lib,runner,cli}/**"],
    ignores: [...TESTS, "lib/env/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        { object: "process", property: "env", message: "Only lib/env reads the environment." },
      ],
    },
  },
  Object.entries(LAYERS).map(([layer, allowed]) => importRule(layer, allowed)),
  // A reader of results runs in the browser too, so its mappings are bundled with it.
  importRule(
    "lib/formats",
    [...LAYERS["lib/formats"], "catalog"],
    ["lib/formats/results/researchgym-files.ts"],
  ),
  // Two commands are the other programs' entry points, and one copies the package's own files.
  importRule("cli", [...OUTSIDE, "lib/server"], ["cli/commands/serve.ts"]),
  importRule("cli", [...OUTSIDE, "lib/server/root"], ["cli/commands/init.ts", "cli/commands/benchmark.ts"]),
  importRule(
    "cli",
    [...OUTSIDE, "lib/server/backups", "lib/server/database"],
    ["cli/commands/{backup,restore}.ts"],
  ),
  importRule("cli", [...OUTSIDE, "lib/server/adopt-store"], ["cli/commands/storage.ts"]),
  importRule("cli", [...OUTSIDE, "lib/server/doctor", "runner/doctor"], ["cli/commands/doctor.ts"]),
  importRule("cli", [...OUTSIDE, "runner"], ["cli/commands/runner.ts"]),
  importRule("cli", [...OUTSIDE, "runner/graders"], ["cli/judge/run.ts"]),
  importRule("cli", [...OUTSIDE, "runner/local", "lib/server/root"], ["cli/commands/task.ts", "cli/task/**"]),
);
