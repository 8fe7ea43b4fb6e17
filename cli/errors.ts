import { CommanderError } from "commander";
import { ApiError } from "@/lib/client/api";
import { hasCode, isRefusal, messageOf, REFUSAL_STATUS } from "@/lib/contracts/errors";
import { complain } from "./terminal/output";

const BAD_INPUT_STATUSES = [400, 404, 413, 415];

/** Says what went wrong, and gives the exit code. */
export function reportError(error: unknown): number {
  // Commander has printed its own. It ends `--help` and `--version` this way too.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // The reader, such as `head`, has all that it wants.
  if (hasCode(error, "EPIPE")) return 0;

  if (isBug(error)) console.error("assay: an unexpected error, which is probably a bug in Assay.\n", error);
  else complain(messageOf(error));
  const status = statusOf(error);
  return status !== null && BAD_INPUT_STATUSES.includes(status) ? 2 : 1;
}

/** What the language itself throws. Any other error was worded by someone for whoever would meet it. */
const isBug = (error: unknown) =>
  [TypeError, RangeError, ReferenceError, SyntaxError].some((kind) => error instanceof kind);

function statusOf(error: unknown): number | null {
  if (error instanceof ApiError) return error.status;
  return isRefusal(error) ? REFUSAL_STATUS[error.code] : null;
}
