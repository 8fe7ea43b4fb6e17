import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { unpackBundle } from "@/lib/formats/bundle";
import { until } from "./waiting";

/** Holds an agent until `release` is called on its run. */
export const WAIT = 'echo waiting; until [ -e "$ASSAY_WORKSPACE/go" ]; do sleep 0.05; done';

/** One attempt, as the portal sees it. */
export class Run {
  constructor(rig, request) {
    this.rig = rig;
    this.portal = rig.portal;
    this.request = request;
  }

  send(options) {
    return this.portal.post(this.portal.message("run.requested", this.request, options));
  }

  cancel(options) {
    const { run, attempt, taskVersion } = this.request;
    const data = { run, attempt, taskVersion, reason: "the lab changed its mind" };
    return this.portal.post(this.portal.message("run.cancelled", data, options));
  }

  get events() {
    return this.portal.events.filter(({ data }) => data.attempt === this.request.attempt);
  }

  get calls() {
    const { attempt } = this.request;
    return this.portal.calls.filter(
      (call) => call.path.includes(attempt) || call.event?.data.attempt === attempt,
    );
  }

  /** The types of its events, less logs, heartbeats and the usage that is reported along the way. */
  get steps() {
    return this.events
      .filter(({ type, data }) => type !== "run.usage" || data.agentEnd)
      .map(({ type }) => type.slice(4))
      .filter((type) => !["log", "heartbeat"].includes(type));
  }

  all(type) {
    return this.events.filter((event) => event.type === `run.${type}`).map(({ data }) => data);
  }

  log(source = "agent") {
    return this.all("log")
      .filter((data) => data.source === source)
      .map(({ text }) => text)
      .join("");
  }

  get outcome() {
    const [{ status, detail } = {}] = this.all("finished");
    const score = Object.values(Object.values(this.all("graded")[0]?.results ?? {})[0] ?? {})[0];
    return { status, detail, score, reason: this.lastReport?.agentEnd.reason };
  }

  /** The `usage` and the `agentEnd` that were reported as the agent ended. */
  get lastReport() {
    return this.all("usage").find(({ agentEnd }) => agentEnd);
  }

  /** What came with its last upload of that kind. */
  label(kind) {
    return this.portal.labels.get(`${this.request.attempt}/${kind}`);
  }

  /** Unpacks that upload, and gives its folder. */
  async unpack(kind) {
    const dir = path.join(this.rig.dir, crypto.randomUUID());
    const archive = new Blob([this.archive(kind)]).stream();
    await unpackBundle(archive, dir, {
      kind: "workspace",
      hash: this.label(kind).hash,
      limits: WORKSPACE_LIMITS,
    });
    return dir;
  }

  /** Has the portal serve it this archive. */
  serve(kind, archive) {
    this.portal.bundles.set(`${this.request.attempt}/${kind}`, archive);
  }

  /** The archive that it was served, or last uploaded. */
  archive(kind) {
    return this.portal.bundles.get(`${this.request.attempt}/${kind}`);
  }

  /** A path in the folder that the runner keeps for it. */
  kept(name) {
    return path.join(this.rig.dataDir, "runner/attempts", this.request.attempt, name);
  }

  /** The workspace of its running agent, on the host. */
  get workspace() {
    return this.kept("workspace");
  }

  release() {
    writeFileSync(path.join(this.workspace, "go"), "");
  }

  async said(text, source = "agent") {
    await until(() => this.log(source).includes(text) || this.outcome.status);
    expect(this.log(source), this.outcome.detail).toContain(text);
    return this;
  }

  async ended() {
    await until(() => this.outcome.status);
    return this;
  }
}
