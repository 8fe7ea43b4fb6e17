import { isRefusal } from "@/lib/contracts/errors";
import { MAX_CTRF_BYTES, readCtrf } from "../ctrf";
import type { HarborTrial } from "./harbor-files";
import type { InputFile } from "./input";
import { checkSize } from "./limits";

/** The reward stands without its tests, so a report that cannot be read is only noted. */
export async function readTests(file: InputFile): Promise<Pick<HarborTrial, "tests" | "unreadTests">> {
  try {
    checkSize(file.path, file.size, MAX_CTRF_BYTES);
    return { tests: readCtrf(await file.read()) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { unreadTests: `The tests in ${file.path} are left out: ${error.message}` };
  }
}
