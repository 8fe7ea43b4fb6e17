import { copyFile } from "node:fs/promises";
import path from "node:path";
import { trajectoryBatchSchema } from "@/lib/contracts/atif";
import { type Finding, findingsRequestSchema } from "@/lib/contracts/findings";
import { type RunnerEvent, runnerEventSchema } from "@/lib/contracts/protocol";
import type { RunnerSettings } from "@/lib/env";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { systemClock } from "../clock";
import { PortalClient, type Reply } from "../portal/client";

export type ServedBundle = Pick<FrozenBundle, "hash" | "archivePath">;

/** By the part of an attempt that is asked for, what gives the reply to a request. */
export type Answers = Record<string, (request: unknown) => unknown>;

const answered = (body: unknown = {}): Reply => ({ status: 200, summary: "answered", body });
const unknown = (what: string): Reply => ({ status: 400, summary: `a run with no portal has no ${what}` });

/** Plays the portal for one run at a time, within the runner's process, so that the attempt's code is that of any other run. */
export class LocalPortal extends PortalClient {
  /** The newest of each kind. */
  archives = new Map<string, ServedBundle>();
  /** The money of the attempt that is under way, and its secrets. */
  answers: Answers = {};
  readonly #findings = new Map<string, Finding>();
  #onEvent: ((event: RunnerEvent) => void) | undefined;
  #uploads = 0;

  constructor(
    settings: RunnerSettings,
    private readonly dir: string,
  ) {
    super(settings, systemClock);
  }

  /** Forgets the last run. The archives that it left stay on disk. */
  begin(archives: Record<string, ServedBundle>, onEvent: (event: RunnerEvent) => void): void {
    this.archives = new Map(Object.entries(archives));
    this.#findings.clear();
    this.#onEvent = onEvent;
  }

  /** The newest for each kind and key. */
  get findings(): Finding[] {
    return [...this.#findings.values()];
  }

  override postEvent(_id: string, text: string): Promise<Reply> {
    const event = runnerEventSchema.parse(JSON.parse(text));
    if (event.type === "run.found") {
      const { finding } = event.data;
      this.#findings.set(`${finding.kind} ${finding.key}`, finding);
    }
    this.#onEvent?.(event);
    return Promise.resolve(answered());
  }

  override hello(): Promise<Reply> {
    return Promise.resolve(answered());
  }

  override call(...[, address, request]: Parameters<PortalClient["call"]>): Promise<Reply> {
    const part = path.posix.basename(address.replace(/\?.*/, ""));
    const answer = { ...this.#ownAnswers, ...this.answers }[part];
    return Promise.resolve(answer ? answered(answer(request)) : unknown(part));
  }

  override async download(...[, kind, { file }]: Parameters<PortalClient["download"]>): Promise<Reply> {
    const archive = this.archives.get(kind);
    if (!archive) return unknown(kind);
    await copyFile(archive.archivePath, file);
    return answered();
  }

  override async upload(...[, kind, { bundle }]: Parameters<PortalClient["upload"]>): Promise<Reply> {
    const archivePath = path.join(this.dir, `${++this.#uploads}-${kind}.tar.gz`);
    await copyFile(bundle.archivePath, archivePath);
    this.archives.set(kind, { hash: bundle.hash, archivePath });
    return answered();
  }

  // These are for a run's page, or for going on after a fault, so they are taken and not kept.
  readonly #ownAnswers: Answers = {
    ...Object.fromEntries(["start", "checkpoint", "logs"].map((kind) => [kind, () => ({ known: true })])),
    trajectory: (batch) => ({ next: trajectoryBatchSchema.safeParse(batch).data?.end }),
    findings: (request) => {
      const { kind } = findingsRequestSchema.parse(request);
      return { findings: this.findings.filter((finding) => finding.kind === kind), next: null };
    },
  };
}
