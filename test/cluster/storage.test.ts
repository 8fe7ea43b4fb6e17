import { randomBytes, randomUUID } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import {
  CreateMultipartUploadCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
  UploadPartCommand,
} from "@aws-sdk/client-s3";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openBlobs } from "@/lib/blobs/open";
import { PART_BYTES } from "@/lib/blobs/s3-upload";
import { blobPath } from "@/lib/blobs/workroom";
import { blobStore } from "@/lib/db";
import { openPostgres } from "@/lib/db/postgres";
import { sha256 } from "@/lib/formats/signature";
import { Closers } from "@/lib/server/closers";
import { createInstance } from "@/lib/server/instance";
import { ownPath } from "@/lib/server/root";
import { DAY_SEC } from "@/lib/services/context";
import { correctionScene } from "@/lib/services/corrections/testing/scene";
import { namedBlobs } from "@/lib/services/storage/named";
import { claimStore } from "@/lib/services/storage/owner";
import { releaseDoubtedBlobs, removeUnnamed } from "@/lib/services/storage/shared-blobs";
import { namesOf, putStray, scratchFile } from "@/lib/services/storage/testing/files";
import { ok, refused } from "@/lib/services/testing/caller";
import { agentArchive } from "@/lib/services/testing/fixtures";
import { usePortal } from "@/lib/services/testing/portal";
import { until } from "@/lib/services/testing/until";
import { assay, scratchFolder } from "../support/portal";
import { faultyLink } from "./support/faulty-link";
import { freePort, lacksPostgres, query, startPostgres } from "./support/postgres";
import { lacksSeaweed, startSeaweed } from "./support/seaweed";

describe.skipIf(lacksSeaweed() || lacksPostgres())("files in SeaweedFS, named by PostgreSQL", () => {
  const LARGE = randomBytes(2 * PART_BYTES + 12_345);
  const DOWN = { code: "unavailable", retryAfterSec: 5 };
  let scratch, seaweed, postgres, link, prefix, blobs;

  beforeAll(async () => {
    scratch = scratchFolder();
    postgres = await startPostgres();
    seaweed = await startSeaweed();
    link = await faultyLink(seaweed.endpoint);
    vi.stubEnv("ASSAY_TEST_DATABASE_URL", postgres.url);
  });
  afterAll(async () => {
    link?.close();
    await seaweed?.close();
    postgres?.remove();
    rmSync(scratch, { recursive: true, force: true });
  });
  const portal = usePortal();

  /** As a portal with a data folder of its own would. */
  async function open(change = {}) {
    const s3 = { ...seaweed.settings(prefix), endpoint: link.url, ...change };
    const opened = await openBlobs({ dataDir: path.join(scratch, randomUUID()), s3 });
    onTestFinished(() => opened.close());
    return opened;
  }
  beforeEach(async () => {
    Object.assign(link, { seen: [], fault: () => undefined });
    prefix = randomUUID();
    portal.ctx.blobs = blobs = await open();
  });

  const read = async (name) => sha256(await buffer(await blobs.get(name)));
  const at = (key) => ({ Bucket: seaweed.bucket, Key: `${prefix}/${key}` });
  const unfinished = async () =>
    (await seaweed.client.send(new ListMultipartUploadsCommand({ Bucket: seaweed.bucket, Prefix: prefix })))
      .Uploads ?? [];
  const save = ({ runner }, { attempt }, kind, content) =>
    runner.request("PUT", `/runner/attempts/${attempt}/${kind}?hash=${sha256(content)}`, content);

  test("a file of any size comes back whole, and a large one goes in parts, once", async () => {
    const names = [];
    for (const content of ["", "small", LARGE, LARGE]) names.push(await putStray(blobs, content));
    for (const name of names) expect(await read(name)).toBe(name);
    expect(link.seen.filter(({ url }) => url.includes("partNumber="))).toHaveLength(3);
    expect(readdirSync(blobs.scratchDir)).toEqual([]);

    for (const key of ["notes.txt", `inner/${blobPath(sha256("theirs"))}`])
      await seaweed.client.send(new PutObjectCommand({ ...at(key), Body: "theirs" }));
    const sorted = [...new Set(names)].sort();
    expect(await namesOf(blobs.list())).toEqual(sorted);
    expect(await namesOf(blobs.list(sorted[0]))).toEqual(sorted.slice(1));
    await blobs.remove(names[1]);
    expect([await blobs.size(names[0]), await blobs.size(names[1])]).toEqual([0, null]);
    await expect(blobs.get(names[1])).rejects.toMatchObject({ code: "ENOENT" });
  });

  test("a listing goes on past its first page", async () => {
    const names = Array.from({ length: 1010 }, (_, index) => sha256(String(index)));
    const left = [...names];
    async function fill() {
      while (left.length > 0)
        await seaweed.client.send(new PutObjectCommand({ ...at(blobPath(left.pop())), Body: "x" }));
    }
    await Promise.all(Array.from({ length: 8 }, fill));
    expect(await namesOf(blobs.list())).toEqual(names.sort());
  });

  test("an upload that fails, or is altered on its way, leaves nothing", async () => {
    link.fault = ({ url }) => (url.includes("partNumber=2") ? { status: 500 } : {});
    await expect(putStray(blobs, LARGE)).rejects.toMatchObject(DOWN);
    link.fault = ({ method }, body) => void (method === "PUT" && (body[0] ^= 1));
    for (const content of ["small", LARGE])
      await expect(putStray(blobs, content)).rejects.toMatchObject(DOWN);
    link.fault = () => undefined;
    for (const content of ["small", LARGE])
      await expect(blobs.put(scratchFile(blobs, content), sha256("other"))).rejects.toThrow(
        /another SHA-256/,
      );
    expect([await namesOf(blobs.list()), await unfinished()]).toEqual([[], []]);

    // What a killed portal leaves.
    const key = at(blobPath(sha256(LARGE)));
    const { UploadId } = await seaweed.client.send(new CreateMultipartUploadCommand(key));
    await seaweed.client.send(new UploadPartCommand({ ...key, UploadId, PartNumber: 1, Body: "begun" }));
    await claimStore(portal.ctx);
    const collect = () => ok(portal.maintainer.post("/storage/collect", { dryRun: false }));
    expect((await collect()).abortedUploads).toBe(0);
    portal.pass(2 * DAY_SEC);
    expect((await collect()).abortedUploads).toBe(1);
    expect(await unfinished()).toEqual([]);
  });

  test("a download goes on after a cut, and a damaged file is never given whole", async () => {
    const name = await putStray(blobs, LARGE);
    link.fault = () => ({ cut: PART_BYTES });
    expect(await read(name)).toBe(name);
    expect(link.seen.filter(({ headers }) => headers.range).length).toBeGreaterThan(0);

    await seaweed.client.send(new PutObjectCommand({ ...at(blobPath(sha256("right"))), Body: "wrong" }));
    const chunks = [];
    const stream = (await blobs.get(sha256("right"))).on("data", (chunk) => chunks.push(chunk));
    expect(await new Promise((resolve) => stream.on("error", resolve))).toMatchObject({
      message: expect.stringMatching(/is damaged/),
    });
    expect(chunks).toEqual([]);
  });

  test("wrong settings are refused at once, by name", async () => {
    const { keys } = seaweed.settings();
    for (const [change, cause] of [
      [{ bucket: "absent" }, /no such bucket/],
      [{ keys: { ...keys, accessKeyId: "other" } }, /ASSAY_S3_ACCESS_KEY_ID/],
      [{ keys: { ...keys, secretAccessKey: "other" } }, /ASSAY_S3_SECRET_ACCESS_KEY/],
      [{ endpoint: `http://127.0.0.1:${await freePort()}` }, /ECONNREFUSED.*ASSAY_S3_ENDPOINT/],
      [{ endpoint: portal.url }, /does not answer as S3 does/],
    ])
      await expect(open(change)).rejects.toThrow(cause);
  });

  test("while the store is down the portal answers 503, calls nothing lost, and keeps nothing by halves", async () => {
    const scene = await correctionScene(portal);
    const { run } = await scene.enter("one", 0.5);
    const snapshot = await ok(portal.maintainer.post("/benchmarks/bench/snapshots", {}));
    await scene.submit("two");
    const request = await scene.begin();
    const asks = [
      ...["files", "files/archive"].map((part) => () => scene.lab.get(`/runs/${run}/${part}`)),
      () => portal.visitor.get(`/snapshots/${snapshot.id}/download`),
      () => scene.runner.request("GET", `/runner/attempts/${request.attempt}/task`),
      () => save(scene, request, "workspace", LARGE),
      () => scene.lab.submit(agentArchive("three")),
    ];
    const before = await namesOf(namedBlobs(portal.ctx.db));
    // A proxy with no store behind it may give either.
    for (const status of [502, 404]) {
      link.fault = () => ({ status });
      for (const ask of asks) expect(await ask()).toMatchObject(refused(503, /file store cannot be used/));
      expect((await scene.board())[0]).toEqual(["one", 1, 0.5]);
    }
    expect(await namesOf(namedBlobs(portal.ctx.db))).toEqual(before);
    // The store could carry it out once it is back, and the runner has sent those bytes again.
    expect(link.seen.filter(({ method }) => method === "DELETE")).toEqual([]);

    link.fault = () => new Promise(() => undefined);
    expect(await asks[2]()).toMatchObject(refused(503, /it does not answer/));

    link.fault = () => undefined;
    for (const ask of asks) await ok(ask());
    await releaseDoubtedBlobs(portal.ctx);
    expect(await namesOf(blobs.list())).toEqual(await namesOf(namedBlobs(portal.ctx.db)));
  });

  test("one portal's collector never takes a file that another is saving", async () => {
    const scene = await correctionScene(portal);
    await scene.submit("one");
    const request = await scene.begin();
    const other = { ...portal.ctx, blobs: await open() };
    const someoneWaits = () =>
      until(
        async () => (await query(portal.databaseUrl, "select from pg_locks where not granted")).length > 0,
      );
    /** Holds up the nth request of that method, until someone waits for a lock. */
    const holdUp = (method, nth) =>
      new Promise((resolve) => {
        link.fault = (request) => {
          if (request.method !== method || --nth !== 0) return;
          resolve();
          return someoneWaits();
        };
      });

    // The collector is first: the upload finds the file there, and must store it again.
    const first = await putStray(blobs, "first");
    const deleting = holdUp("DELETE", 1);
    const removal = removeUnnamed(other, first);
    await deleting;
    await ok(save(scene, request, "logs", "first"));
    expect([await removal, await read(first)]).toEqual(["removed", first]);

    // The upload is first, and its row is not committed yet.
    const second = await putStray(blobs, "second");
    const inTransaction = holdUp("HEAD", 2);
    const saving = save(scene, request, "logs", "second");
    await inTransaction;
    expect(await removeUnnamed(other, second)).toBe("named");
    await ok(saving);
    expect(await read(second)).toBe(second);
  });

  test("a store serves one database: not another's, and not a copy's", async () => {
    async function connect(url) {
      const database = await openPostgres(url, ownPath("drizzle"));
      onTestFinished(() => database.close());
      return { ...portal.ctx, db: database.db };
    }
    await Promise.all([claimStore(portal.ctx), claimStore({ ...portal.ctx, blobs: await open() })]);
    await correctionScene(portal);

    const stranger = await connect(await postgres.newDatabase());
    await expect(claimStore(stranger)).rejects.toThrow(/belongs to another installation/);
    await stranger.db.insert(blobStore).values(await portal.ctx.db.select().from(blobStore));
    await expect(claimStore(stranger)).rejects.toThrow(/the database that this one was copied from/);
    const misspelt = { ...portal.ctx, blobs: await open({ prefix: "misspelt/" }) };
    await expect(claimStore(misspelt)).rejects.toThrow(`keeps its files in s3://assay/${prefix}/`);
    await claimStore(portal.ctx);

    // Two databases can have one identity, if their servers were made from the same image.
    await stranger.db.delete(blobStore);
    const own = await open({ prefix: `${randomUUID()}/` });
    await claimStore({ ...stranger, blobs: own });
    const { database } = JSON.parse(await own.readOwner());
    const note = { ...JSON.parse(await blobs.readOwner()), database };
    await blobs.writeOwner(JSON.stringify(note), { replace: true });
    await expect(claimStore(stranger)).rejects.toThrow(/belongs to another installation/);
  });

  test("the command moves a data folder's files to the bucket, sets a rule and collects", async () => {
    const dataDir = path.join(scratch, randomUUID());
    const folder = (portal.ctx.blobs = await openBlobs({ dataDir }));
    await claimStore(portal.ctx);
    const scene = await correctionScene(portal);
    const { run } = await scene.enter("one", 0.5);
    const archive = await scene.lab.read(`/runs/${run}/files/archive`);
    const ASSAY_TOKEN = portal.maintainer.headers.authorization.split(" ")[1];
    const env = { ...seaweed.env(prefix), ASSAY_DATA_DIR: dataDir, DATABASE_URL: portal.databaseUrl };
    const storage = (...words) =>
      assay(["storage", ...words], { env: { ...env, ASSAY_URL: portal.url, ASSAY_TOKEN } });
    const printing = (stdout, status = 0) => ({ status, stdout: expect.stringMatching(stdout) });

    portal.ctx.blobs = blobs;
    await expect(claimStore(portal.ctx)).rejects.toThrow(/run `assay storage adopt`/);
    await folder.put(scratchFile(folder, Buffer.alloc(archive.length)), sha256(archive));
    expect((await storage("adopt")).stderr).toMatch(/names 1 file that neither .* holds whole/);
    await putStray(folder, archive);

    const running = new Closers();
    onTestFinished(() => running.close());
    const terms = { secret: "", masterKeys: [], store: null, folder: "another" };
    await createInstance(
      { databaseUrl: portal.databaseUrl, port: 1, terms, log: portal.ctx.log },
      running,
    ).join();
    expect((await storage("adopt", "--force")).stderr).toMatch(/A portal \(.*:1\) is running/);
    await running.close();
    expect(await storage("adopt")).toMatchObject({ ...printing(/data folder: 1\. Missing: 0/), stderr: "" });
    await claimStore(portal.ctx);
    await expect(claimStore({ ...portal.ctx, blobs: folder })).rejects.toThrow(/keeps its files in s3:/);
    expect(await scene.lab.read(`/runs/${run}/files/archive`)).toEqual(archive);

    expect(await storage("keep", "workspace", "30")).toMatchObject(
      printing(/Workspaces +1 .* 30 days +None/),
    );
    expect(await storage("keep", "workspace", "soon")).toMatchObject({ status: 2 });
    await putStray(blobs, "stray");
    expect(await storage("collect")).toMatchObject(printing(/left for a day +1 archive, 5 B/i));
    await blobs.remove(sha256(archive));
    const { status, stderr } = await storage("collect", "--dry-run");
    expect([status, stderr]).toEqual([1, expect.stringContaining(`lacks 1 file that the database names`)]);
  });
});
