import type { NumbersFinding, PaperFinding, ReferencesFinding } from "@/lib/contracts/graders/review";
import type { AgentFolder } from "../../files/folder-view";
import { type Desk, type Unanswered, fitTokens, promptDigest } from "../desk";
import { ReviewerConversation, shrinkingToFit } from "./conversation";
import { describeNumbers, describeReferences } from "./evidence";
import { type ReviewForm, manuscriptFormSchema, panelFormSchema } from "./form";
import { look } from "./looks";
import * as prompts from "./prompts";

/** Shares of a model's window. The rest is for what it looks at. */
const SHARES = { paper: 0.5, paperAlone: 0.8, guidelines: 0.1, evidence: 0.05, references: 0.1 };
const TOKENS = { evidence: 6000, review: 2500 };

export interface ReviewerDossier {
  topic: string;
  paper: PaperFinding;
  numbers: NumbersFinding;
  references: ReferencesFinding;
  guidelines: string;
  view: AgentFolder;
  steps: number;
}

export interface Seat {
  model: string;
  manuscriptOnly: boolean;
}

export type Review = { files: string[] } & (({ ok: true; partial: boolean } & ReviewForm) | Unanswered);

export const briefDigestOf = (
  { manuscriptOnly }: Seat,
  { guidelines, steps }: Pick<ReviewerDossier, "guidelines" | "steps">,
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

export const review = (desk: Desk, seat: Seat, dossier: ReviewerDossier): Promise<Review> =>
  shrinkingToFit(desk.inputTokens(seat.model), (window) => sit(desk, seat, dossier, window));

async function sit(
  desk: Desk,
  { model, manuscriptOnly }: Seat,
  dossier: ReviewerDossier,
  window: number,
): Promise<Review> {
  const { paper, topic, references } = dossier;
  const guidelines = fitTokens(dossier.guidelines, window * SHARES.guidelines, "start");
  const system = manuscriptOnly
    ? prompts.MANUSCRIPT_SYSTEM
    : [prompts.PANEL_SYSTEM, ...(guidelines ? [prompts.GUIDELINES, guidelines] : [])].join("\n\n");
  const talk = new ReviewerConversation(desk, {
    model,
    system,
    window,
    reserved: [prompts.LOOK, prompts.PANEL_FORM],
  });
  const { room } = talk;
  talk.say(`The paper was written for this task: ${topic}`);
  const partial = talk.show(
    "the paper",
    paper.text,
    room * (manuscriptOnly ? SHARES.paperAlone : SHARES.paper),
  );
  // LaTeX keeps them in another file, but they are part of the manuscript.
  if (manuscriptOnly && paper.format === "latex")
    talk.show(
      "its references",
      references.references.map(({ cited }) => cited).join("\n"),
      room * SHARES.references,
    );

  const failure = manuscriptOnly
    ? null
    : await examine(talk, dossier, Math.min(room * SHARES.evidence, TOKENS.evidence));
  const answer =
    failure ??
    (manuscriptOnly
      ? await talk.conclude(prompts.MANUSCRIPT_FORM, manuscriptFormSchema, TOKENS.review)
      : await talk.conclude(prompts.PANEL_FORM, panelFormSchema, TOKENS.review));
  const { files } = talk;
  return answer.ok ? { ok: true, ...answer.value, partial, files } : { ...answer, files };
}

async function examine(
  talk: ReviewerConversation,
  { paper, numbers, references, view, steps }: ReviewerDossier,
  tokens: number,
) {
  if (paper.notices?.length) talk.show("notes on the paper's files", paper.notices.join("\n"), tokens);
  talk.show("the tracing of its numbers", describeNumbers(numbers), tokens);
  talk.show("the check of its references", describeReferences(references), tokens);
  talk.show("the workspace's files", (await look(view, { tool: "list", path: "." })).text, tokens);
  return talk.browse(view, prompts.LOOK, steps);
}
