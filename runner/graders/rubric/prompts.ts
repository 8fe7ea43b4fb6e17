import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import { REPRODUCE_LOG, REPRODUCE_SCRIPT } from "@/lib/contracts/graders/rubric";
import type { RequirementType } from "@/lib/scoring/rubric";
import { countTokens, fence, fitTokens } from "../desk";
import type { Turn } from "../desk/types";
import type { Leaf } from "./leaves";
import { type Exhibit, type Submission, type JudgeView, viewOf } from "./submission";
import { QUESTIONS, SHARES, WORDING } from "./wording";

export interface ReplicatedPaper {
  text: string;
  addendum: string | null;
  judgeAddendum: string | null;
}

export type ShownExhibit = Exhibit & { text: string | null };

/** Room for a requirement of any usual length. It is the same for all, so that they are shown the same files alike. */
const REQUIREMENT_TOKENS = 400;

const turn = (parts: (string | null | false)[], cache?: true): Turn => ({
  role: "user",
  text: parts.filter(Boolean).join("\n\n"),
  ...(cache && { cache }),
});

/**
 * The prompts for the leaves of one type, within a number of tokens. What more leaves share comes earlier, since a
 * provider charges less for a prompt's start if it has just seen it.
 */
export class Prompts {
  readonly view: JudgeView;
  private readonly opening: Turn[];
  private readonly contextTokens: number;
  /** For the files, or the list of them. */
  private readonly room: number;
  private listing: Turn | undefined;

  constructor(
    paper: ReplicatedPaper,
    submission: Submission,
    private readonly type: RequirementType,
    readonly tokens: number,
  ) {
    const share = (part: keyof typeof SHARES) => Math.floor(tokens * SHARES[part]);
    const fenced = (about: string, label: string, text: string | null, room: number) =>
      !!text && `${about}\n${fence(label, fitTokens(text, room, label === "paper" ? "start" : "ends"))}`;
    const { script, reproduction } = submission;
    this.view = viewOf(submission, type);
    this.contextTokens = share("context");
    this.opening = [
      turn(
        [
          fenced(WORDING.paper, "paper", paper.text, share("paper")),
          fenced(WORDING.addendum, "addendum", paper.addendum, share("addenda") / 2),
          fenced(WORDING.judgeAddendum, "addendum", paper.judgeAddendum, share("addenda") / 2),
        ],
        true,
      ),
      turn(
        [
          !reproduction && WORDING.codeOnly,
          this.view.script &&
            (fenced(WORDING.script, REPRODUCE_SCRIPT, script, share("script")) || WORDING.noScript),
          this.view.log && !!reproduction && reproduction.ending,
          this.view.log && fenced(WORDING.log, REPRODUCE_LOG, reproduction?.log ?? null, share("log")),
        ],
        true,
      ),
    ];
    const ours = [
      WORDING.system,
      WORDING.written,
      WORDING.context,
      WORDING.requirement,
      QUESTIONS[type],
      WORDING.decide,
    ];
    const fixed = [...ours, ...this.opening.map(({ text }) => text)].reduce(
      (sum, text) => sum + countTokens(text),
      0,
    );
    this.room = Math.max(0, tokens - fixed - this.contextTokens - REQUIREMENT_TOKENS);
  }

  /** Asks which files to read. */
  choosing(leaf: Leaf): Turn[] {
    this.listing ??= this.list();
    return [...this.opening, this.listing, this.question(leaf, WORDING.choose)];
  }

  deciding(leaf: Leaf, files: ShownExhibit[]): Turn[] {
    const room = this.room - Math.max(0, countTokens(leaf.requirement) - REQUIREMENT_TOKENS);
    const about = this.type === "Result Analysis" ? WORDING.written : WORDING.code;
    // Only a text that other leaves get too is worth the price of caching it.
    const shared = files.length === this.view.files.length || undefined;
    const shown = turn(files.length === 0 ? [WORDING.noFiles] : [about, ...showFiles(files, room)], shared);
    return [...this.opening, shown, this.question(leaf, WORDING.decide)];
  }

  private list(): Turn {
    const { files } = this.view;
    let room = this.room;
    const fits = (path: string) => room >= 0 && (room -= countTokens(`${path}\n`)) >= 0;
    const listed = files.map(({ path }) => path).filter(fits);
    const more = files.length - listed.length;
    return turn(
      [
        this.type === "Result Analysis" ? WORDING.writtenList : WORDING.codeList,
        fence("list of files", listed.sort().join("\n")),
        more > 0 && `${WORDING.unlisted} ${formatCount(more)}.`,
      ],
      true,
    );
  }

  private question(leaf: Leaf, reply: string): Turn {
    const context = fitTokens(leaf.context().trimEnd(), this.contextTokens, "end");
    return turn([
      !!context && `${WORDING.context}\n${context}`,
      `${WORDING.requirement}\n${leaf.requirement}`,
      QUESTIONS[this.type],
      reply,
    ]);
  }
}

/** Short files are shown whole, and the long ones share the rest evenly. A file's name is the agent's text too. */
function showFiles(files: ShownExhibit[], tokens: number): string[] {
  const frame = ({ path, bytes, unchanged }: ShownExhibit, text: string) =>
    `${unchanged ? `${WORDING.unchanged}\n` : ""}${fence("file", `${path} (${formatBytes(bytes)})\n\n${text}`)}`;
  let room = files.reduce((left, file) => left - countTokens(frame(file, "")), tokens);
  return files
    .map((file) => ({ file, text: file.text ?? WORDING.notText }))
    .sort((a, b) => a.text.length - b.text.length)
    .map(({ file, text }, at) => {
      const fitted = fitTokens(text, Math.max(0, Math.floor(room / (files.length - at))));
      room -= countTokens(fitted);
      return { path: file.path, text: frame(file, fitted) };
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ text }) => text);
}
