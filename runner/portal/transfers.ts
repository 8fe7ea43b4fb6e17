import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import type { z } from "zod";
import { AGENT_LIMITS, TASK_LIMITS, WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { messageOf } from "@/lib/contracts/errors";
import { type BundleKind, runnerPaths } from "@/lib/contracts/protocol";
import { type ArtifactKind, type Label, offerReplySchema } from "@/lib/contracts/resume";
import { type FrozenBundle, unpackBundle } from "@/lib/formats/bundle";
import { type PortalLink, type Reply, succeeded } from "./client";
import { persist } from "./retry";

const LIMITS = { agent: AGENT_LIMITS, task: TASK_LIMITS, workspace: WORKSPACE_LIMITS };

/** A portal that takes this many heartbeats while it fails a transfer is not having an outage. */
const PATIENCE_BEATS = 20;

/** One attempt's bundles and other requests, to and from the portal, through any outage. */
export class Transfers {
  constructor(
    private readonly options: PortalLink & {
      attempt: string;
      signal: AbortSignal;
      scratch: string;
      /** How many heartbeats the portal has acknowledged. */
      beats: () => number;
    },
  ) {}

  /** The same, but given up by another signal. */
  until(signal: AbortSignal): Transfers {
    return new Transfers({ ...this.options, signal });
  }

  async fetch(what: BundleKind | ArtifactKind, hash: string, destination: string): Promise<void> {
    const { attempt, portal, signal, scratch } = this.options;
    const kind = what === "agent" || what === "task" ? what : "workspace";
    const limits = LIMITS[kind];
    // The portal's archive is repacked, and may be larger than what was uploaded, but not than its contents twice.
    const target = { file: path.join(scratch, `${randomUUID()}.tar.gz`), maxBytes: 2 * limits.maxBytes };
    try {
      await this.insist(`fetch the ${what}`, () => portal.download(attempt, what, target, signal));
      await unpackBundle(createReadStream(target.file, { signal }), destination, { kind, hash, limits });
    } catch (cause) {
      throw new Error(`The ${what} could not be fetched: ${messageOf(cause)}`, { cause });
    } finally {
      await rm(target.file, { force: true });
    }
  }

  async save(
    kind: ArtifactKind | "workspace",
    bundle: FrozenBundle,
    more: Omit<Label, "hash"> = {},
  ): Promise<void> {
    const { attempt, portal, signal } = this.options;
    const upload = { bundle, label: { hash: bundle.hash, ...more } };
    try {
      await this.insist(`save the ${kind}`, () => portal.upload(attempt, kind, upload, signal));
    } catch (cause) {
      throw new Error(`The ${kind} could not be saved: ${messageOf(cause)}`, { cause });
    }
  }

  /** Whether the portal had those files, and has now taken them as sent. */
  async offer(kind: ArtifactKind, label: Label): Promise<boolean> {
    return (await this.ask(kind, label, offerReplySchema)).known;
  }

  /** Gets a part of the attempt, or posts to it. */
  async ask<Answer>(part: string, json: unknown, schema: z.ZodType<Answer>): Promise<Answer> {
    const { attempt, portal, signal } = this.options;
    const call = () =>
      portal.call(json === null ? "GET" : "POST", runnerPaths.attempt(attempt, part), json, signal);
    try {
      const answer = schema.safeParse((await this.insist(`ask about the ${part}`, call)).body);
      if (!answer.success) throw new Error("its answer does not follow the protocol");
      return answer.data;
    } catch (cause) {
      throw new Error(`The portal could not be asked about the ${part}: ${messageOf(cause)}`, { cause });
    }
  }

  private async insist(what: string, tryOnce: () => Promise<Reply>): Promise<Reply> {
    const { beats } = this.options;
    let seen = beats();
    let failuresWhileUp = 0;
    const giveUp = () => {
      if (beats() > seen) failuresWhileUp++;
      seen = beats();
      return failuresWhileUp >= PATIENCE_BEATS;
    };
    const reply = await persist(what, tryOnce, { ...this.options, giveUp });
    if (!succeeded(reply)) throw new Error(reply.summary);
    return reply;
  }
}
