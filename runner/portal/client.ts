import { createWriteStream } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Transform } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Logger } from "pino";
import { errorCode, hasCode, messageOf } from "@/lib/contracts/errors";
import {
  ATTEMPT_HEADER,
  type BundleKind,
  type Hello,
  RUNNER_HEADER,
  runnerPaths,
} from "@/lib/contracts/protocol";
import type { ArtifactKind, Label } from "@/lib/contracts/resume";
import type { RunnerSettings } from "@/lib/env";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { BODY_DIGEST_HEADER, newMessageId, requestPayload, sha256, sign } from "@/lib/formats/signature";
import type { RunnerClock } from "../clock";
import { type OutgoingBody, detailOf, readReplyJson, type OutgoingRequest, send } from "./http";

const MESSAGE_IDLE_SEC = 30;
/** Longer than the portal holds a poll open. */
const CALL_IDLE_SEC = 60;
/** The portal checks a whole workspace before it answers. */
const BUNDLE_IDLE_SEC = 600;

export interface Reply {
  /** Null if none came. */
  status: number | null;
  /** For people: the status and the portal's own words, or the network's error. */
  summary: string;
  retryAfterSec?: number;
  /** Its JSON, not yet checked against any schema. */
  body?: unknown;
}

export const succeeded = ({ status }: Reply) => status !== null && status >= 200 && status < 300;

/** The portal's way of saying that an attempt is not this runner's. */
export const disowned = ({ status }: Reply) => status === 404 || status === 409;

/** What any part of the runner needs to keep in touch with the portal. */
export interface PortalLink {
  portal: PortalClient;
  clock: RunnerClock;
  log: Logger;
}

class LocalFailure extends Error {}

/** Makes one signed try at each request. A fault of the portal or the network is a reply, never an exception. */
export class PortalClient {
  constructor(
    /** With `keyOf`, the secret is the key of that attempt. */
    private readonly settings: Pick<RunnerSettings, "portalUrl" | "id" | "secrets"> & { keyOf?: string },
    private readonly clock: RunnerClock,
  ) {}

  postEvent(id: string, text: string, signal: AbortSignal): Promise<Reply> {
    return this.exchange({
      method: "POST",
      url: this.settings.portalUrl + runnerPaths.events,
      headers: this.signed(id, text),
      body: { text },
      idleSec: MESSAGE_IDLE_SEC,
      signal,
    });
  }

  hello(hello: Hello, signal: AbortSignal): Promise<Reply> {
    const text = JSON.stringify(hello);
    const request = this.request("POST", runnerPaths.hello, { text }, sha256(text), signal);
    return this.exchange({ ...request, idleSec: MESSAGE_IDLE_SEC });
  }

  /** `path` starts at /api, and includes any query. */
  call(method: OutgoingRequest["method"], path: string, json: unknown, signal: AbortSignal): Promise<Reply> {
    const body = json === null ? null : { text: JSON.stringify(json) };
    const request = this.request(method, path, body, sha256(body?.text ?? ""), signal);
    return this.exchange({ ...request, idleSec: CALL_IDLE_SEC });
  }

  download(
    attempt: string,
    kind: BundleKind | ArtifactKind,
    { file, maxBytes }: { file: string; maxBytes: number },
    signal: AbortSignal,
  ): Promise<Reply> {
    const request = this.request("GET", runnerPaths.attempt(attempt, kind), null, sha256(""), signal);
    return this.exchange(request, async (reply) => {
      await pipeline(reply, atMost(maxBytes), createWriteStream(file)).catch((cause: unknown) => {
        if (!hasCode(cause, "ENOSPC", "EDQUOT")) throw cause;
        throw new LocalFailure("the runner's disk is full", { cause });
      });
    });
  }

  upload(
    attempt: string,
    kind: ArtifactKind | "workspace",
    { bundle, label }: { bundle: FrozenBundle; label: Label },
    signal: AbortSignal,
  ): Promise<Reply> {
    const query = Object.entries(label).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${value}`,
    );
    const path = `${runnerPaths.attempt(attempt, kind)}?${query.join("&")}`;
    const body = { file: bundle.archivePath, bytes: bundle.archiveBytes };
    return this.exchange(this.request("PUT", path, body, bundle.archiveSha256, signal));
  }

  private request(
    method: OutgoingRequest["method"],
    path: string,
    body: OutgoingBody | null,
    digest: string,
    signal: AbortSignal,
  ): OutgoingRequest {
    const signature = this.signed(newMessageId(), requestPayload(method, path, digest));
    const headers = { ...signature, [BODY_DIGEST_HEADER]: digest };
    return { method, url: this.settings.portalUrl + path, headers, body, idleSec: BUNDLE_IDLE_SEC, signal };
  }

  private signed(id: string, payload: string): Record<string, string> {
    return {
      ...sign(this.settings.secrets, id, this.clock.now(), payload),
      [RUNNER_HEADER]: this.settings.id,
      ...(this.settings.keyOf && { [ATTEMPT_HEADER]: this.settings.keyOf }),
    };
  }

  private async exchange(
    request: OutgoingRequest,
    save?: (reply: IncomingMessage) => Promise<void>,
  ): Promise<Reply> {
    try {
      const reply = await send(request);
      const status = reply.statusCode ?? 0;
      const body =
        save && succeeded({ status, summary: "" }) ? await save(reply) : await readReplyJson(reply);
      const detail = detailOf(body);
      return {
        status,
        body,
        summary: `the portal answered ${status}${detail ? `: ${detail}` : ""}`,
        retryAfterSec: Number(reply.headers["retry-after"]) || undefined,
      };
    } catch (error) {
      if (error instanceof LocalFailure) throw error;
      return { status: null, summary: messageOf(error) || (errorCode(error) ?? "no answer") };
    }
  }
}

function atMost(maxBytes: number): Transform {
  let bytes = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bytes += chunk.length;
      done(bytes > maxBytes ? new LocalFailure("it is larger than any bundle may be") : null, chunk);
    },
  });
}
