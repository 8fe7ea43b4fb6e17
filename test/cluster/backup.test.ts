import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { snapshots } from "@/lib/db";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { sha256 } from "@/lib/formats/signature";
import { lockDataFolder } from "@/lib/server/data-folder";
import { fillPortal, served } from "@/lib/services/backups/testing/scene";
import { emptyInstallation, filesIn, serveFrom } from "@/lib/services/backups/testing/target";
import { ok } from "@/lib/services/testing/caller";
import { usePortal } from "@/lib/services/testing/portal";
import { until } from "@/lib/services/testing/until";
import { assay, ROOT } from "../support/portal";
import { lacksPostgres, query, startPostgres } from "./support/postgres";
import { lacksSeaweed, startSeaweed } from "./support/seaweed";

describe.skipIf(lacksPostgres() || lacksSeaweed())("assay backup and assay restore", () => {
  const portal = usePortal();
  let postgres, seaweed;
  beforeAll(async () => {
    [seaweed, postgres] = await Promise.all([startSeaweed(), startPostgres()]);
  });
  afterAll(() => Promise.all([seaweed?.close(), postgres?.remove()]));

  /** As a hosting service gives one: no superuser, English collation, and a time zone of its own. */
  async function hosted(name) {
    const password = randomBytes(8).toString("hex");
    for (const statement of [
      `create role ${name} login password '${password}'`,
      `create database ${name} owner ${name} template template0 locale_provider icu icu_locale 'en-US'`,
      `alter database ${name} set timezone = 'Asia/Kathmandu'`,
    ])
      await query(postgres.url, statement);
    const url = Object.assign(new URL(postgres.url), { username: name, password, pathname: `/${name}` });
    return emptyInstallation({ DATABASE_URL: url.href, ...seaweed.env(name) });
  }

  const asMaintainer = () => ({
    ASSAY_URL: portal.url,
    ASSAY_TOKEN: portal.maintainer.headers.authorization.split(" ")[1],
  });
  async function succeed(args, env) {
    const result = await assay(args, { env });
    expect(result.status, result.stderr).toBe(0);
    return { ...result, json: args.includes("--json") && JSON.parse(result.stdout) };
  }
  const refusal = (status, cause) => ({ status, stdout: "", stderr: expect.stringMatching(cause) });
  function piped(args, env) {
    const child = spawn(process.execPath, [path.join(ROOT, "bin", "assay.mjs"), ...args], { env });
    child.stdin.on("error", () => {});
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  }

  test("from the embedded database to PostgreSQL with S3 and back, the boards and files are the same bytes", async () => {
    const scene = await fillPortal(portal);
    const large = randomBytes(40 * 2 ** 20);
    await ok(scene.runner.upload(scene.flying, "checkpoint", large, { usedSec: 200 }));
    const before = await served(portal, scene);
    const dir = tempDir();
    const [first, second] = ["first.tar", "second.tar"].map((name) => path.join(dir, name));

    const { stdout } = await succeed(["backup", first], asMaintainer());
    expect(stdout).toMatch(/Keep these keys.*\n {2}[0-9a-f]{16} {2}ASSAY_SECRET.*opens 2 stored secrets/);
    expect(statSync(first).mode & 0o777).toBe(0o600);
    expect(await assay(["backup", first], { env: asMaintainer() })).toMatchObject(refusal(2, /--force/));

    // Killed halfway, with its rows loaded, it leaves an empty database.
    const cluster = await hosted("cluster");
    const killed = piped(["restore", "-"], cluster.env);
    await new Promise((done) => killed.stdin.write(readFileSync(first).subarray(0, 20 * 2 ** 20), done));
    killed.kill("SIGKILL");
    await once(killed, "exit");
    expect(
      await query(cluster.env.DATABASE_URL, "select from pg_tables where schemaname = 'public'"),
    ).toEqual([]);

    const moved = await succeed(["restore", first, "--keep-running"], cluster.env);
    expect(moved.stderr).toMatch(/KEYS ARE MISSING/);
    const stop = await serveFrom(portal, cluster.settings);
    expect(await served(portal, scene)).toEqual(before);
    await ok(
      scene.runner.send("run.log", scene.flying, { sequence: 0, source: "agent", text: "still here" }),
    );

    // A running portal has its folder, so the command asks it.
    const unlock = lockDataFolder(cluster.settings.dataDir);
    expect(await assay(["backup", second], { env: cluster.env })).toMatchObject(
      refusal(2, /portal is running/),
    );
    const { ASSAY_TOKEN: ASSAY_ADMIN_TOKEN } = asMaintainer();
    const own = { ...cluster.env, ASSAY_ADMIN_TOKEN, PORT: new URL(portal.url).port };
    expect((await succeed(["backup", second, "--json"], own)).json.from).toBe(portal.url);
    unlock();
    await stop();

    const other = { ...(await hosted("other")).env, ...seaweed.env("cluster") };
    expect(await assay(["restore", second], { env: other })).toMatchObject(refusal(1, /--take-store/));

    const keys = { ASSAY_MASTER_KEYS: portal.ctx.secret };
    const laptop = await emptyInstallation(keys);
    const [from, to] = [
      piped(["backup", "-"], { ...cluster.env, ...keys }),
      piped(["restore", "-", "--json"], laptop.env),
    ];
    from.stdout.pipe(to.stdin);
    const [printed, complaints] = await Promise.all([buffer(to.stdout), buffer(to.stderr)]);
    expect(String(complaints)).toBe("Every key that it names is here.\n");
    expect(JSON.parse(printed)).toMatchObject({ inFlight: 1, keys: [{ kind: "master", present: true }] });
    await serveFrom(portal, laptop.settings);
    expect(await served(portal, scene)).toEqual(before);
    expect(sha256(await buffer(await portal.ctx.blobs.get(sha256(large))))).toBe(sha256(large));

    await succeed(["restore", second, "--take-store"], other);
    expect(readdirSync(dir).sort()).toEqual(["first.tar", "second.tar"]);
  });

  test("a backup under writes is of one moment, and one that meets a damaged file or a lost store says so", async () => {
    await fillPortal(portal);
    const file = path.join(tempDir(), "assay.tar");
    await succeed(["backup", file], asMaintainer());
    const { env, settings } = await hosted("busy");
    await succeed(["restore", file], env);
    await serveFrom(portal, settings);
    const { db } = portal.ctx;

    // Each commit adds a row to two tables that are read far apart.
    let writing = true;
    const writer = (async () => {
      for (let n = 0; writing; n++) {
        await db.execute(sql`with act as (insert into audit_log (action, subject, detail, created_at)
            values ('pair.written', 'portal', '{}', now()))
          insert into milestones values (${`pair.written ${n}`}, now())`);
      }
    })();
    await succeed(["backup", file, "--force"], asMaintainer()).finally(() => (writing = false));
    await writer;
    const parts = [...(await filesIn(readFileSync(file)))];
    const pairs = (table) =>
      parts
        .filter(([name]) => name.includes(`-${table}/`))
        .flatMap(([, part]) => String(gunzipSync(part)).match(/pair\.written/g) ?? []).length;
    expect(pairs("audit_log")).toBeGreaterThan(0);
    expect(pairs("milestones")).toBe(pairs("audit_log"));

    const [{ blob }] = await db.select().from(snapshots);
    const Key = `busy/${blob.slice(0, 2)}/${blob}`;
    await seaweed.client.send(new PutObjectCommand({ Bucket: seaweed.bucket, Key, Body: "rotten" }));
    const kept = readFileSync(file);
    const lacking = { status: 1, stderr: expect.stringMatching(`lacks 1 file.*${blob}`) };
    expect(await assay(["backup", file, "--force"], { env: asMaintainer() })).toMatchObject(lacking);
    const beside = path.join(path.dirname(file), readdirSync(path.dirname(file)).sort()[1]);
    expect(await assay(["restore", beside, "--check"], { env: asMaintainer() })).toMatchObject(lacking);
    rmSync(beside);

    await seaweed.stop();
    expect(await assay(["backup", file, "--force"], { env: asMaintainer() })).toMatchObject(
      refusal(1, /broke off/),
    );
    expect([readdirSync(path.dirname(file)), readFileSync(file)]).toEqual([["assay.tar"], kept]);
    await until(() => portal.logged.length > 0);
    expect(portal.logged.splice(0)).toMatchObject([{ msg: "A backup failed" }]);
  });
});
