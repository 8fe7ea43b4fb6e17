import { isRefusal, Refusal } from "@/lib/contracts/errors";

/** The refusal for whatever went wrong in unpacking, unless it is a refusal already. */
export const unpackingRefusal = (path: string, cause?: unknown) =>
  isRefusal(cause)
    ? cause
    : new Refusal(
        "invalid",
        `${path} is cut short or damaged, and cannot be unpacked. Copy it again, once the program that writes it has finished.`,
        { cause },
      );
