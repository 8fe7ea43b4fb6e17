import type { z } from "zod";
import type { AgentFolder } from "../../files/folder-view";
import {
  countTokens,
  type Desk,
  type Unanswered,
  fence,
  fitTokens,
  readLastObject,
  type Turn,
} from "../desk";
import { looksSchema } from "./form";
import { look } from "./looks";
import { lookAgain } from "./prompts";

const TOKENS = { aStep: 12_000, leastStep: 400, looks: 500, fence: 120 };
const MAX_SHRINKS = 2;

/** A provider may count more tokens than we do. Then the work is done again in half the window. */
export async function shrinkingToFit<Outcome extends { ok: true } | Unanswered>(
  window: number,
  work: (window: number) => Promise<Outcome>,
): Promise<Outcome> {
  for (let shrinks = 0; ; shrinks++) {
    const outcome = await work(window / 2 ** shrinks);
    if (outcome.ok || !outcome.tooLong || shrinks === MAX_SHRINKS) return outcome;
  }
}

interface Setting {
  model: string;
  system: string;
  window: number;
  /** The requests that must still fit, however much is shown. */
  reserved: string[];
}

/** With one model, about one workspace. It only grows, so that a provider can cache it, and it ends before the window does. */
export class ReviewerConversation {
  /** All the material so far. `file` is set where the model had one read. */
  readonly shown: { text: string; file?: string }[] = [];
  private readonly turns: Turn[] = [];
  /** The next turn of ours, so far. */
  private parts: string[] = [];

  constructor(
    private readonly desk: Desk,
    private readonly setting: Setting,
  ) {}

  say(text: string): void {
    this.parts.push(text);
  }

  /** Gives whether it had to be cut. */
  show(label: string, whole: string, tokens: number, file?: string): boolean {
    const text = fitTokens(whole, tokens, "start");
    this.shown.push({ text, file });
    this.parts.push(fence(label, text));
    return text !== whole;
  }

  /** Lets the model list, read and search the workspace, for as long as it wants and there is room. */
  async browse(view: AgentFolder, invitation: string, steps: number): Promise<Unanswered | null> {
    for (let left = steps; left > 0 && this.room >= TOKENS.looks + TOKENS.leastStep; left--) {
      const request = left === steps ? invitation : lookAgain(left);
      const answer = await this.put(
        request,
        looksSchema,
        TOKENS.looks,
        (text) => readLastObject(text, looksSchema),
        true,
      );
      if (!answer.ok) return answer;
      const { looks } = answer.value;
      if (looks.length === 0) break;
      // Half is kept for a later step, if there can be one.
      const forStep = Math.min(
        left > 1 ? Math.max(this.room / 2, TOKENS.leastStep) : this.room,
        TOKENS.aStep,
      );
      for (const asked of looks) {
        const { text, file } = await look(view, asked);
        const tokens = Math.min(forStep / looks.length, this.room - TOKENS.fence);
        if (tokens < TOKENS.fence) break;
        this.show(`${asked.tool} ${(asked.path ?? ".").slice(-80)}`, text, tokens, file);
      }
    }
    return null;
  }

  /** For the model's own judgment, which it may not copy from the material. */
  conclude<Value>(
    request: string,
    schema: z.ZodType<Value>,
    tokens: number,
    check = (value: Value) => value,
  ) {
    const untrusted = this.shown.map(({ text }) => text);
    return this.put(request, schema, tokens, (text) => check(readLastObject(text, schema, { untrusted })));
  }

  get files(): string[] {
    return [...new Set(this.shown.flatMap(({ file }) => file ?? []))];
  }

  /** What is free in the window. */
  get room(): number {
    const { system, reserved, window } = this.setting;
    const texts = [system, ...this.turns.map(({ text }) => text), ...this.parts, ...reserved];
    return texts.reduce((left, text) => left - countTokens(text), window);
  }

  private async put<Value>(
    request: string,
    schema: z.ZodType<Value>,
    maxOutputTokens: number,
    read: (text: string) => Value,
    cache?: true,
  ) {
    const { turns } = this;
    const { model, system } = this.setting;
    turns.push({ role: "user", text: [...this.parts, request].join("\n\n"), cache });
    this.parts = [];
    const answer = await this.desk.ask({ model, system, turns: [...turns], maxOutputTokens, schema, read });
    if (answer.ok) turns.push({ role: "assistant", text: JSON.stringify(answer.value) });
    return answer;
  }
}
