import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Judge } from "@/lib/contracts/graders/judges";
import {
  type LeafFinding,
  MAX_REASON_CHARS,
  REPRODUCE_LOG,
  REPRODUCE_SCRIPT,
} from "@/lib/contracts/graders/rubric";
import type { RequirementType } from "@/lib/scoring/rubric";
import { storable } from "../../text";
import { readLastObject } from "../desk";
import type { Answer, Desk, Question } from "../desk/types";
import { asListed, checkEvidence } from "./evidence";
import { readTextEnds } from "./files";
import type { Leaf } from "./leaves";
import { type ReplicatedPaper, Prompts, type ShownExhibit } from "./prompts";
import type { Exhibit, Submission } from "./submission";
import { MAX_PROMPT_TOKENS, MAX_SHOWN_FILES, PROMPT, QUESTIONS, WORDING } from "./wording";

const ANSWER_TOKENS = 1000;
const CACHED_CHARS = 16 * 1024 * 1024;
/** What is left of a prompt that a provider finds too long, and how often it is cut. */
const SHRINKING = { share: 0.7, times: 3 };

const NOTHING_WRITTEN = `${REPRODUCE_SCRIPT} wrote no file of results, so there is none to analyse. No model was asked.`;

/** What a provider is asked to hold a reply to. The bounds keep a small model from running on. */
const FORMS = {
  choice: z.object({ files: z.array(z.string().max(300)).max(MAX_SHOWN_FILES) }),
  decision: z.object({
    reason: z.string().max(1500),
    evidence: z.array(z.object({ file: z.string().max(300), quote: z.string().max(300) })).max(5),
    met: z.boolean(),
  }),
};

const OUR_WORDS = Object.values({ ...WORDING, ...QUESTIONS })
  .join("\n")
  .toLowerCase();

const choiceSchema = z.object({ files: z.array(z.string()) });
/** A decision stands without its quotations, but not without a reason. */
const decisionSchema = z.object({
  reason: z
    .string()
    .trim()
    .refine(
      (reason) => !OUR_WORDS.includes(reason.toLowerCase()),
      "must say what you found, in your own words",
    ),
  evidence: z.array(z.object({ file: z.string(), quote: z.string() })).catch([]),
  met: z.boolean(),
});

export const judgeOf = (model: string): Judge => ({ role: "judge", model, prompt: PROMPT });

/** Judges the leaves of one submission. */
export class LeafJudge {
  private readonly prompts = new Map<RequirementType, Prompts>();
  private readonly texts = new LRUCache<string, { text: string | null }>({
    maxSize: CACHED_CHARS,
    sizeCalculation: ({ text }) => (text?.length ?? 0) + 100,
  });
  private tokens: number;

  constructor(
    private readonly desk: Desk,
    private readonly model: string,
    private readonly paper: ReplicatedPaper,
    private readonly submission: Submission,
  ) {
    this.tokens = Math.min(desk.inputTokens(model), MAX_PROMPT_TOKENS);
  }

  /** `chosen` are the files that an earlier try has already paid to choose. */
  async judge(leaf: Leaf, chosen: string[] = []): Promise<LeafFinding> {
    const finding = {
      kind: "leaf",
      key: leaf.path,
      problem: null,
      evidence: [],
      files: [],
    } satisfies Partial<LeafFinding>;
    const { view } = this.promptsFor(leaf);
    if (leaf.type === "Result Analysis" && view.files.length === 0)
      return { ...finding, grade: 0, reason: NOTHING_WRITTEN, judge: null };

    const judge = judgeOf(this.model);
    const unanswered = ({ problem, detail }: Answer<unknown> & { ok: false }, files: string[]) =>
      ({
        ...finding,
        grade: null,
        problem,
        reason: storable(detail, MAX_REASON_CHARS),
        files,
        judge,
      }) as const;
    let paths = view.files.length <= MAX_SHOWN_FILES ? view.files.map(({ path }) => path) : chosen;
    if (paths.length === 0 && view.files.length > 0) {
      const choice = await this.choose(leaf, view.files);
      if (!choice.ok) return unanswered(choice, []);
      paths = choice.value;
    }

    const wanted = new Set(paths);
    const files = await Promise.all(
      view.files.filter(({ path }) => wanted.has(path)).map((file) => this.read(file)),
    );
    const texts = new Map(files.map(({ path, text }) => [path, text ?? ""]));
    if (view.script) texts.set(REPRODUCE_SCRIPT, this.submission.script ?? "");
    if (view.log) texts.set(REPRODUCE_LOG, this.submission.reproduction?.log ?? "");
    const decision = await this.ask(leaf, (prompts) => {
      const turns = prompts.deciding(leaf, files);
      // The judge can copy only what it was shown, which may be far less to search than the files.
      const untrusted = turns.map(({ text }) => text);
      return {
        turns,
        schema: FORMS.decision,
        read: (text) => readLastObject(text, decisionSchema, { untrusted }),
      };
    });
    if (!decision.ok) return unanswered(decision, paths);
    const { met, reason, evidence } = decision.value;
    return {
      ...finding,
      grade: met ? 1 : 0,
      reason: storable(reason, MAX_REASON_CHARS),
      evidence: checkEvidence(evidence, texts),
      files: paths,
      judge,
    };
  }

  private choose(leaf: Leaf, files: Exhibit[]): Promise<Answer<string[]>> {
    const read = (text: string) => {
      const listed = new Set(files.map(({ path }) => path));
      const named = readLastObject(text, choiceSchema).files.map((path) => asListed(path, listed));
      const known = [...new Set(named.filter((path) => listed.has(path)))];
      if (known.length === 0 && named.length > 0) throw new Error("None of those paths is in the list.");
      return known.slice(0, MAX_SHOWN_FILES);
    };
    return this.ask(leaf, (prompts) => ({ turns: prompts.choosing(leaf), schema: FORMS.choice, read }));
  }

  private async ask<Value>(
    leaf: Leaf,
    make: (prompts: Prompts) => Pick<Question<Value>, "turns" | "schema" | "read">,
  ): Promise<Answer<Value>> {
    const { desk, model } = this;
    let prompts = this.promptsFor(leaf);
    for (let cuts = 0; ; cuts++) {
      const answer = await desk.ask({
        model,
        system: WORDING.system,
        maxOutputTokens: ANSWER_TOKENS,
        ...make(prompts),
      });
      // Later leaves start at the size that fitted. One that never fits must not shrink theirs.
      if (answer.ok) this.tokens = Math.min(this.tokens, prompts.tokens);
      if (answer.ok || !answer.tooLong || cuts === SHRINKING.times) return answer;
      prompts = new Prompts(
        this.paper,
        this.submission,
        leaf.type,
        Math.floor(prompts.tokens * SHRINKING.share),
      );
    }
  }

  private promptsFor({ type }: Leaf): Prompts {
    const made = this.prompts.get(type);
    const prompts =
      made?.tokens === this.tokens ? made : new Prompts(this.paper, this.submission, type, this.tokens);
    this.prompts.set(type, prompts);
    return prompts;
  }

  private async read(exhibit: Exhibit): Promise<ShownExhibit> {
    if (!exhibit.file) return { ...exhibit, text: null };
    const read = this.texts.get(exhibit.file) ?? { text: await readTextEnds(exhibit.file) };
    this.texts.set(exhibit.file, read);
    return { ...exhibit, ...read };
  }
}
