// ASSAY_LOGS is saved with each checkpoint, so what is kept there outlives the sandbox.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { INTERRUPTED, opening, RESUMED } from "./prompts.mjs";
import { settings } from "./settings.mjs";

const file = path.join(process.env.ASSAY_LOGS, "researcher.json");

/** `next` is the user's turn that is being put together: the tools' results so far, and any text. */
export const freshState = (notes = "", contextTokens = settings.contextTokens) => ({
  notes,
  contextTokens,
  tokens: 0,
  turns: [],
  next: { results: [], text: opening(notes) },
});

export function loadState() {
  if (!existsSync(file)) return freshState();
  let state;
  try {
    state = JSON.parse(readFileSync(file, "utf8"));
  } catch {
    console.log("The saved conversation cannot be read, so only the workspace is kept.");
    state = freshState();
  }
  // Providers refuse a conversation in which a call has no result.
  const unanswered = (state.turns.at(-1)?.calls ?? []).slice(state.next.results.length);
  state.next.results.push(...unanswered.map(({ id }) => ({ id, output: INTERRUPTED })));
  state.next.text = `${state.next.text}\n\n${RESUMED}`.trim();
  console.log(`Going on from ${state.turns.length / 2} steps of the saved conversation.`);
  return state;
}

export function saveState(state) {
  writeFileSync(`${file}.new`, JSON.stringify(state));
  renameSync(`${file}.new`, file);
}
