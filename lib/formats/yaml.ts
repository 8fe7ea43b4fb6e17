import { parse, YAMLError } from "yaml";
import { Refusal } from "@/lib/contracts/errors";
import { decodeText } from "./text";
import { printable } from "./wording";

export function readYaml(bytes: Uint8Array, fileName: string): unknown {
  try {
    return parse(decodeText(bytes, fileName).text, { logLevel: "error" }) ?? {};
  } catch (cause) {
    // The parser gives a ReferenceError for an alias that is unknown, or that expands too far.
    if (!(cause instanceof YAMLError || cause instanceof ReferenceError)) throw cause;
    const reason = printable(cause.message.split("\n", 1).join("").replace(/:$/, ""));
    throw new Refusal("invalid", `${fileName} is not valid YAML: ${reason}.`, { cause });
  }
}
