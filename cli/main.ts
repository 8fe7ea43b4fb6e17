import { reportError } from "./errors";
import { createProgram } from "./program";
import { flushOutput, ignoreStreamErrors } from "./terminal/output";

ignoreStreamErrors();
const exitCode = await createProgram(process.argv[2])
  .then((program) => program.parseAsync())
  .then(() => 0, reportError);
await flushOutput();
// A server that failed half-way through starting may have left a timer or a socket open.
process.exit(exitCode);
