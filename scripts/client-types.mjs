// Writes the declarations of the exported client, and of all that it imports, to dist/types.
import path from "node:path";
import ts from "typescript";
import { fail, root } from "./steps.mjs";

const { config } = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile);
const options = {
  ...ts.convertCompilerOptionsFromJson(config.compilerOptions, root).options,
  ...{ declaration: true, emitDeclarationOnly: true, noEmit: false, incremental: false, types: [] },
  ...{ rootDir: root, outDir: path.join(root, "dist", "types"), pathsBasePath: root },
};

/** A consumer knows nothing of `@/`, and under Node's rules needs each file's whole name. */
function portable(specifier, importer) {
  const { resolvedModule } = ts.resolveModuleName(specifier, importer, options, ts.sys);
  const relative = path.relative(path.dirname(importer), resolvedModule.resolvedFileName);
  return `./${relative.replace(/\.ts$/, ".js")}`;
}

function write(file, text, _mark, _onError, [{ fileName }]) {
  const ownImport = /(?<=(?:from |import |import\()")(?:@\/|\.)[^"]*/g;
  ts.sys.writeFile(
    file,
    text.replace(ownImport, (specifier) => portable(specifier, fileName)),
  );
}

const program = ts.createProgram([path.join(root, "lib", "client", "api.ts")], options);
const { diagnostics } = program.emit(undefined, write);
if (diagnostics.length > 0) fail(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
