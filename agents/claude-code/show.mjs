// Turns Claude Code's stream of JSON events into a log to read, and fails unless the last result was a success.
import { createInterface } from "node:readline";

const MAX_CHARS = 1000;

const brief = (text) => (text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}…` : text);

function show({ type, text, name, input, content = "" }) {
  if (type === "text") console.log(`\n${text}`);
  if (type === "tool_use") console.log(`> ${name} ${brief(JSON.stringify(input))}`);
  if (type === "tool_result") {
    console.log(brief(Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : content));
  }
}

function parse(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    console.log(line);
    return {};
  }
}

process.exitCode = 1;
for await (const line of createInterface({ input: process.stdin })) {
  const event = parse(line);
  if (Array.isArray(event.message?.content)) event.message.content.forEach(show);
  if (event.type === "result") {
    const errors = event.errors?.join(" ") ?? "";
    console.log(
      `\nClaude Code ${event.is_error ? "failed" : "finished"} after ${event.num_turns} turns. ${errors}`.trimEnd(),
    );
    process.exitCode = event.is_error ? 1 : 0;
  }
}
