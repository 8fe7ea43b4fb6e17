import type { LogPage } from "@/lib/contracts/api/runs";
import { plain } from "../terminal/plain";

type Chunk = LogPage["chunks"][number];

const LONGEST_HELD_LINE = 64 * 1024;

/**
 * Makes labelled lines of one run's chunks. A chunk can end in the middle of a line, or of an escape sequence,
 * so the end of it is held back for the next.
 */
export class LogLines {
  #held: Chunk | null = null;

  constructor(private readonly runName: string) {}

  add(chunk: Chunk): string[] {
    const continues = this.#held?.attempt === chunk.attempt && this.#held.source === chunk.source;
    const before = continues ? [] : this.flush();
    const lines = ((this.#held?.text ?? "") + chunk.text).split("\n");
    // A progress bar redraws itself with \r and may never end its line. Its last \r may be half of a \r\n.
    const rest = lines.pop() ?? "";
    const redrawn = rest.slice(0, -1).lastIndexOf("\r");
    if (redrawn > 0) lines.push(rest.slice(0, redrawn));
    this.#held = { ...chunk, text: rest.slice(redrawn + 1) };
    const overlong = this.#held.text.length > LONGEST_HELD_LINE ? this.flush() : [];
    return [...before, ...lines.flatMap((line) => this.#label(chunk, line)), ...overlong];
  }

  flush(): string[] {
    const held = this.#held;
    this.#held = null;
    return held?.text ? this.#label(held, held.text) : [];
  }

  #label({ attempt, source }: Chunk, line: string): string[] {
    const label = `[${this.runName} ${source}${attempt > 1 ? `, attempt ${attempt}` : ""}]`;
    const drawings = line.split("\r").filter((drawing) => drawing !== "");
    return drawings.length > 0 ? drawings.map((drawing) => `${label} ${plain(drawing)}`) : [label];
  }
}
