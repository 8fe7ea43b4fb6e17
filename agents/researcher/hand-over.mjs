import { freshState } from "./state.mjs";

const LAST_STEPS = 10;

/** Starts a new context from the model's notes. Where it could write none, its last steps stand in for them. */
export function handOver(state, notes, contextTokens) {
  const kept = notes.trim() || lastSteps(state, contextTokens / 4);
  console.log(`\nHanding over to a new context, with these notes:\n${kept}`);
  return freshState(kept, contextTokens);
}

function lastSteps({ notes, turns }, maxChars) {
  const steps = turns
    .filter(({ role }) => role === "assistant")
    .slice(-LAST_STEPS)
    .flatMap(({ text, calls }) => [
      text,
      ...calls.map(({ name, input }) => `${name} ${JSON.stringify(input)}`),
    ])
    .filter(Boolean)
    .map((step) => `- ${step.slice(0, 300)}`);
  return `${notes.slice(0, maxChars)}\n\nYour last steps:\n${steps.join("\n").slice(-maxChars)}`.trim();
}
