import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CreateBucketCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { openBucket } from "@/lib/blobs/s3-bucket";
import { portalSettings } from "@/lib/env";
import { skipping } from "@/runner/testing/available";
import { freePorts } from "./ports";

export const lacksSeaweed = () => spawnSync("weed", ["version"]).status !== 0 && skipping("SeaweedFS");

const LISTENERS = ["s3", "master", "volume", "filer"].flatMap((part) => [
  `${part}.port`,
  `${part}.port.grpc`,
]);

/** A SeaweedFS of the test's own, on loopback, with one bucket. `stop` and `start` keep its files and its port. */
export async function startSeaweed() {
  const dir = mkdtempSync(path.join(tmpdir(), "assay-seaweed-"));
  const ports = await freePorts(LISTENERS.length);
  const [accessKey, secretKey] = ["tests", randomBytes(20).toString("hex")];
  const identity = { name: "tests", credentials: [{ accessKey, secretKey }], actions: ["Admin"] };
  writeFileSync(path.join(dir, "s3.json"), JSON.stringify({ identities: [identity] }));
  const flags = {
    ...Object.fromEntries(LISTENERS.map((name, index) => [name, ports[index]])),
    ...{ dir, ip: "127.0.0.1", "ip.bind": "127.0.0.1", "s3.ip.bind": "127.0.0.1" },
    ...{ "master.telemetry": false, "master.peers": "none", "master.volumeSizeLimitMB": 256 },
    ...{ "volume.max": 64, "volume.minFreeSpace": 0, "volume.preStopSeconds": 0 },
    ...{ s3: true, "s3.config": "s3.json", "s3.port.iceberg": 0 },
    ...{ "s3.localSocket": path.join(dir, "s3.sock"), "filer.localSocket": path.join(dir, "filer.sock") },
  };
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  /** A portal's variables. Each prefix is a store of its own. */
  const env = (prefix = "portal") => ({
    ASSAY_S3_BUCKET: "assay",
    ASSAY_S3_PREFIX: prefix,
    ASSAY_S3_ENDPOINT: endpoint,
    ASSAY_S3_ACCESS_KEY_ID: accessKey,
    ASSAY_S3_SECRET_ACCESS_KEY: secretKey,
  });
  const settings = (prefix) => portalSettings(env(prefix)).s3;
  const { client, Bucket } = openBucket(settings());
  const log = path.join(dir, "log");
  let server;
  const running = () => server.exitCode === null && server.signalCode === null;

  async function start() {
    const output = openSync(log, "a");
    const words = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
    server = spawn("weed", ["-logtostderr", "server", ...words], {
      cwd: dir,
      env: { PATH: process.env.PATH, HOME: dir, TMPDIR: dir },
      stdio: ["ignore", output, output],
    });
    closeSync(output);
    while (running()) {
      await client.send(new CreateBucketCommand({ Bucket })).catch(() => undefined);
      // Large enough to need a volume, which is the last thing to be ready.
      const probe = new PutObjectCommand({ Bucket, Key: "ready", Body: Buffer.alloc(65536) });
      if (await client.send(probe).catch(() => false)) return;
      await sleep(200);
    }
    throw new Error(`SeaweedFS did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
  }

  async function stop() {
    if (running() && server.kill("SIGKILL")) await once(server, "exit");
  }

  async function close() {
    client.destroy();
    await stop();
    rmSync(dir, { recursive: true, force: true });
  }

  await start();
  return { endpoint, env, settings, client, bucket: Bucket, start, stop, close };
}
