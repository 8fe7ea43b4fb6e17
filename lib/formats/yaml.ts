import { parse, YAMLError } from "yaml";
import { Refusal } from "@/lib/contracts/errors";
import { decodeText } from "./text";
import { formatBytes, printable } from "./wording";

/** The parser notes every fault before it gives up, which takes long in a large file. */
const MAX_YAML_BYTES = 256 * 1024;

export function readYaml(bytes: Uint8Array, fileName: string): unknown {
  if (bytes.length > MAX_YAML_BYTES)
    throw new Refusal("too-large", `${fileName} is larger than ${formatBytes(MAX_YAML_BYTES)}.`);
  try {
    return parse(decodeText(bytes, fileName).text, { logLevel: "error" }) ?? {};
  } catch (cause) {
    // The parser has no limit of depth, and runs out of stack.
    if (cause instanceof RangeError || (cause instanceof YAMLError && cause.code === "RESOURCE_EXHAUSTION"))
      throw new Refusal("invalid", `${fileName} nests too deeply. Flatten it.`, { cause });
    // The parser gives a ReferenceError for an alias that is unknown, or that expands too far.
    if (!(cause instanceof YAMLError || cause instanceof ReferenceError)) throw cause;
    const reason = printable(cause.message.split("\n", 1).join("").replace(/:$/, ""));
    throw new Refusal("invalid", `${fileName} is not valid YAML: ${reason}.`, { cause });
  }
}
