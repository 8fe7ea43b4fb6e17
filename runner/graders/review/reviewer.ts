import type { z } from "zod";
import type { NumbersFinding, PaperFinding, ReferencesFinding } from "@/lib/contracts/graders/review";
import type { FolderView } from "../../files/folder-view";
import {
  countTokens,
  type Desk,
  type Failure,
  fence,
  fitTokens,
  promptDigest,
  readJson,
  type Turn,
} from "../desk";
import { describeNumbers, describeReferences } from "./evidence";
import { type Form, looksSchema, manuscriptFormSchema, panelFormSchema } from "./form";
import { look } from "./looks";
import * as prompts from "./prompts";

/** Shares of a model's window. The rest is for what it looks at. */
const SHARES = { paper: 0.5, paperAlone: 0.8, guidelines: 0.1, evidence: 0.05, references: 0.1 };
const TOKENS = { aStep: 12_000, leastStep: 400, evidence: 6000, looks: 500, review: 2500, fence: 120 };
const MOST_SHRINKS = 2;

export interface Dossier {
  topic: string;
  paper: PaperFinding;
  numbers: NumbersFinding;
  references: ReferencesFinding;
  guidelines: string;
  view: FolderView;
  steps: number;
}

export interface Seat {
  model: string;
  manuscriptOnly: boolean;
}

export type Review = { files: string[] } & (({ ok: true; partial: boolean } & Form) | Failure);

export const digestOf = (
  { manuscriptOnly }: Seat,
  { guidelines, steps }: Pick<Dossier, "guidelines" | "steps">,
) =>
  manuscriptOnly
    ? promptDigest(prompts.MANUSCRIPT_SYSTEM, prompts.MANUSCRIPT_FORM)
    : promptDigest(
        prompts.PANEL_SYSTEM,
        prompts.GUIDELINES,
        guidelines,
        prompts.LOOK,
        prompts.lookAgain(steps),
        prompts.PANEL_FORM,
      );

export async function review(desk: Desk, seat: Seat, dossier: Dossier): Promise<Review> {
  for (let shrinks = 0; ; shrinks++) {
    const sitting = new Sitting(desk, seat, dossier, desk.inputTokens(seat.model) / 2 ** shrinks);
    const outcome = await sitting.hold();
    if (outcome.ok || !outcome.tooLong || shrinks === MOST_SHRINKS) return outcome;
  }
}

/** One reviewer's conversation. It only grows, so that a provider can cache it, and it ends before the window does. */
class Sitting {
  private readonly system: string;
  private readonly turns: Turn[] = [];
  private readonly untrusted: string[] = [];
  private readonly files = new Set<string>();
  /** The next turn of ours, so far. */
  private parts: string[] = [];

  constructor(
    private readonly desk: Desk,
    private readonly seat: Seat,
    private readonly dossier: Dossier,
    private readonly window: number,
  ) {
    const guidelines = fitTokens(dossier.guidelines, window * SHARES.guidelines, "start");
    this.system = seat.manuscriptOnly
      ? prompts.MANUSCRIPT_SYSTEM
      : [prompts.PANEL_SYSTEM, ...(guidelines ? [prompts.GUIDELINES, guidelines] : [])].join("\n\n");
  }

  async hold(): Promise<Review> {
    const { manuscriptOnly } = this.seat;
    const { paper, topic, references } = this.dossier;
    const { room, untrusted } = this;
    this.parts.push(`The paper was written for this task: ${topic}`);
    const partial = this.show(
      "the paper",
      paper.text,
      room * (manuscriptOnly ? SHARES.paperAlone : SHARES.paper),
    );
    // LaTeX keeps them in another file, but they are part of the manuscript.
    if (manuscriptOnly && paper.format === "latex")
      this.show(
        "its references",
        references.references.map(({ cited }) => cited).join("\n"),
        room * SHARES.references,
      );

    const failure = manuscriptOnly
      ? null
      : await this.examine(Math.min(room * SHARES.evidence, TOKENS.evidence));
    const answer =
      failure ??
      (manuscriptOnly
        ? await this.ask(prompts.MANUSCRIPT_FORM, manuscriptFormSchema, TOKENS.review, { untrusted })
        : await this.ask(prompts.PANEL_FORM, panelFormSchema, TOKENS.review, { untrusted }));
    const files = [...this.files];
    return answer.ok ? { ok: true, ...answer.value, partial, files } : { ...answer, files };
  }

  private async examine(tokens: number): Promise<Failure | null> {
    const { paper, numbers, references, view, steps } = this.dossier;
    if (paper.notices?.length) this.show("notes on the paper's files", paper.notices.join("\n"), tokens);
    this.show("the tracing of its numbers", describeNumbers(numbers), tokens);
    this.show("the check of its references", describeReferences(references), tokens);
    this.show("the workspace's files", (await look(view, { tool: "list", path: "." })).text, tokens);

    for (let left = steps; left > 0 && this.room >= TOKENS.looks + TOKENS.leastStep; left--) {
      const answer = await this.ask(
        left === steps ? prompts.LOOK : prompts.lookAgain(left),
        looksSchema,
        TOKENS.looks,
        { cache: true },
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
        this.show(`${asked.tool} ${(asked.path ?? ".").slice(-80)}`, text, tokens);
        if (file) this.files.add(file);
      }
    }
    return null;
  }

  /** Gives whether it had to be cut. */
  private show(label: string, text: string, tokens: number): boolean {
    const shown = fitTokens(text, tokens, "start");
    this.untrusted.push(shown);
    this.parts.push(fence(label, shown));
    return shown !== text;
  }

  private async ask<Value>(
    request: string,
    schema: z.ZodType<Value>,
    maxOutputTokens: number,
    { untrusted, cache }: { untrusted?: string[]; cache?: true },
  ) {
    const { desk, seat, system, turns } = this;
    turns.push({ role: "user", text: [...this.parts, request].join("\n\n"), cache });
    this.parts = [];
    const read = (text: string) => readJson(text, schema, { untrusted });
    const answer = await desk.ask({
      model: seat.model,
      system,
      turns: [...turns],
      maxOutputTokens,
      schema,
      read,
    });
    if (answer.ok) turns.push({ role: "assistant", text: JSON.stringify(answer.value) });
    return answer;
  }

  /** What is free in the window, with the requests that must still fit. */
  private get room(): number {
    const { system, turns, parts } = this;
    const texts = [system, ...turns.map(({ text }) => text), ...parts, prompts.LOOK, prompts.PANEL_FORM];
    return texts.reduce((left, text) => left - countTokens(text), this.window);
  }
}
