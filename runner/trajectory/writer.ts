import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import {
  type AgentIdentity,
  MAX_LABEL_CHARS,
  MAX_NOTICE_CHARS,
  MAX_STEP_TOOLS,
  type Part,
  PIECE_CHARS,
  type StepFacts,
  type StepLink,
  type StepSource,
  TRAJECTORY_LIMITS,
} from "@/lib/contracts/atif";
import { piecesOf, storable } from "../text";
import type { RecordJournal } from "./journal";

/** What is kept of a text even in a step that is full. */
const LEAST_CHARS = 2000;
/** The gateway's results come later than their calls, and must find room. */
const RESULT_SHARE = 1 / 4;

export interface UnwrittenStep {
  source: StepSource;
  facts: StepFacts;
  parts: Part[];
  /** The number of its first step. Absent if this is that step. */
  conversation?: number;
  link?: StepLink;
}

/** A step to which more can be added. */
export interface Written {
  step: number;
  parts: number;
  chars: number;
}

/** The one way into a journal: it scrubs every text, and holds to the limits. */
export class StepWriter {
  /** Is shown each part of the agent's own steps, even once the journal is full. */
  watcher: ((part: Part) => void) | undefined;

  constructor(
    private readonly journal: Pick<RecordJournal, "add" | "bytes">,
    private readonly scrubber: { text(text: string): string },
    private readonly state = { steps: 0, full: false },
    private readonly limits: Record<keyof typeof TRAJECTORY_LIMITS, number> = TRAJECTORY_LIMITS,
  ) {}

  get full(): boolean {
    return this.state.full;
  }

  step({ source, facts, parts, conversation, link }: UnwrittenStep): Written {
    if (source === "agent") for (const part of parts) this.watcher?.({ ...part, text: this.scrub(part) });
    const written = { step: this.state.steps, parts: 0, chars: 0 };
    if (!this.hasRoom(1)) return written;
    this.state.steps++;
    const kept = parts.slice(0, this.limits.stepParts * (1 - RESULT_SHARE));
    const tools = new Set(kept.filter(({ kind }) => kind === "call").map(({ text }) => this.name(text)));
    this.journal.add({
      type: "step",
      step: written.step,
      conversation: conversation ?? written.step,
      source,
      tools: [...tools].slice(0, MAX_STEP_TOOLS),
      link,
      facts: { ...facts, model: this.name(facts.model), stopReason: this.name(facts.stopReason) },
    });
    for (const part of kept) this.append(written, part);
    if (kept.length < parts.length)
      this.leaveOut(written, `${formatCount(parts.length - kept.length)} more texts`);
    return written;
  }

  append(written: Written, part: Part): void {
    if (written.parts > this.limits.stepParts || !this.hasRoom(0)) return;
    if (written.parts === this.limits.stepParts) return this.leaveOut(written, "More results");
    const room = Math.max(LEAST_CHARS, this.limits.stepChars - written.chars);
    // Scrubbed before it is cut, so that no cut leaves a part of a secret.
    this.put(written, part, part.kind === "call" ? this.name(part.text) : shorten(this.scrub(part), room));
  }

  agent({ name, version, model }: AgentIdentity): void {
    if (!this.hasRoom(0)) return;
    const agent = { name: this.name(name), version: this.name(version), model: this.name(model) };
    this.journal.add({ type: "agent", agent });
  }

  notice(text: string): void {
    this.journal.add({ type: "notice", text: storable(this.scrubber.text(text).slice(0, MAX_NOTICE_CHARS)) });
  }

  private put(written: Written, { kind, call, name, json }: Omit<Part, "text">, whole: string): void {
    const text = storable(whole);
    const label = { kind, call: this.name(call), name: this.name(name), json, chars: text.length };
    const place = { type: "text", step: written.step, part: written.parts++ } as const;
    written.chars += text.length;
    for (const [piece, words] of piecesOf(text, PIECE_CHARS).entries())
      this.journal.add({ ...place, piece, label: piece === 0 ? label : undefined, text: words });
  }

  private leaveOut(written: Written, what: string): void {
    this.put(written, { kind: "result" }, `[${what} were left out: the step has too many.]`);
  }

  private hasRoom(forSteps: number): boolean {
    const { steps, bytes } = this.limits;
    if (this.state.full) return false;
    const tooMany = this.state.steps + forSteps > steps;
    if (!tooMany && this.journal.bytes < bytes) return true;
    this.state.full = true;
    const limit = tooMany ? `${formatCount(steps)} steps` : formatBytes(bytes);
    this.notice(
      `${FULL} of ${limit} for an attempt. What came later is not shown. The run was not affected.`,
    );
    return false;
  }

  /** JSON may spell a secret with escapes, so its strings are scrubbed one by one as well. */
  private scrub({ text, json }: Part): string {
    const scrubString = (_key: string, value: unknown) =>
      typeof value === "string" ? this.scrubber.text(value) : value;
    const escaped = json && text.includes("\\");
    return this.scrubber.text(escaped ? JSON.stringify(JSON.parse(text), scrubString) : text);
  }

  private name(text: string): string;
  private name<Absent extends null | undefined>(text: string | Absent): string | Absent;
  private name(text: string | null | undefined) {
    return typeof text === "string" ? storable(this.scrubber.text(text).slice(0, MAX_LABEL_CHARS)) : text;
  }
}

/** How the notice of a full account begins. */
export const FULL = "The trajectory reached its limit";

/** The end of an output says how it went, so the middle is what goes. */
function shorten(text: string, room: number): string {
  if (text.length <= room) return text;
  const half = Math.floor(room / 2);
  const gap = `[${formatCount(text.length - 2 * half)} characters were left out: the step is too long.]`;
  return `${text.slice(0, half)}\n${gap}\n${text.slice(-half)}`;
}
