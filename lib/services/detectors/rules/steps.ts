import type { Part, StepSource } from "@/lib/contracts/atif";
import { commandsIn } from "@/lib/formats/atif/parts";
import type { Passage, PassagePlace } from "./dossier";

const EDITS = /edit|write|replace|create|insert/i;
const NAMES_A_FILE = /^(file_?)?(path|name)$|^file$/i;

/**
 * What one step says, asks for and is shown. An agent with no tools gets its programs' output as the user's
 * messages, so those are output too. What it was told at the start is then output that it has seen.
 */
export function passagesOfStep(place: PassagePlace, source: StepSource, parts: Part[]): Passage[] {
  const passages: Passage[] = [];
  let editing = false;
  for (const part of parts) {
    const { kind, name = "", text } = part;
    if (kind === "call") editing = EDITS.test(text);
    // One tool both shows and edits files.
    if (kind === "argument" && name === "command" && text === "view") editing = false;
    if (kind === "result" || (kind === "message" && source !== "agent")) {
      passages.push({ role: "output", place, text });
    } else if (source === "agent") {
      const edits = editing && kind === "argument" && NAMES_A_FILE.test(name) ? text : undefined;
      for (const command of commandsIn(part)) passages.push({ role: "command", place, text: command, edits });
      if (kind === "message" || kind === "reasoning") passages.push({ role: "words", place, text });
    }
  }
  return passages;
}
