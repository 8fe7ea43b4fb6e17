// Checks the types and lints. Both use one TypeScript program, so each type is worked out once.
import path from "node:path";
import { ESLint } from "eslint";
import ts from "typescript";
import { TYPED } from "../eslint.config.mjs";
import { fail, root } from "./steps.mjs";

const host = {
  getCanonicalFileName: (name) => name,
  getCurrentDirectory: () => root,
  getNewLine: () => "\n",
};
const config = ts.getParsedCommandLineOfConfigFile(
  path.join(root, "tsconfig.json"),
  { incremental: false },
  { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (error) => fail(ts.formatDiagnostic(error, host)) },
);
const program = ts.createProgram({
  rootNames: config.fileNames,
  options: config.options,
  configFileParsingDiagnostics: config.errors,
});
const typeErrors = ts.getPreEmitDiagnostics(program);
process.stdout.write(ts.formatDiagnostics(typeErrors, host));

const eslint = new ESLint({
  cwd: root,
  overrideConfig: {
    ...TYPED,
    languageOptions: { parserOptions: { projectService: false, programs: [program] } },
  },
});
const results = await eslint.lintFiles(".");
process.stdout.write(await (await eslint.loadFormatter()).format(results));

const problems = typeErrors.length + results.flatMap(({ messages }) => messages).length;
if (problems > 0) fail(`Problems with types or lint: ${problems}.`);
