import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { request } from "node:https";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { freezeFolder } from "@/lib/formats/bundle";
import { folderOf, optionsWith } from "@/lib/formats/bundle/testing/scratch";
import { available, skipping } from "@/runner/testing/available";
import { startMailServer } from "../../e2e/support/mail-server";
import { startOidc } from "../../e2e/support/providers";
import { onPath } from "../../scripts/steps.mjs";
import { assay, ROOT, scratchFolder, startPortal } from "../support/portal";
import { lacksNginx, prepareNginx } from "./support/nginx";
import { freePort, lacksPostgres, query, startPostgres } from "./support/postgres";
import { lacksSeaweed, startSeaweed } from "./support/seaweed";

const shipped = (name) => path.join(ROOT, "deploy", name);
const lacks = (program) => !onPath(program) && skipping(program);
const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 100 });

describe.skipIf(lacksNginx() || lacksPostgres())("a portal behind nginx, with TLS", () => {
  const dataDir = scratchFolder();
  let nginx, postgres, portal, env, own, admin;

  beforeAll(async () => {
    [nginx, postgres] = await Promise.all([prepareNginx(), startPostgres()]);
    const port = await freePort();
    own = `http://127.0.0.1:${port}`;
    env = {
      PORT: String(port),
      DATABASE_URL: await postgres.newDatabase(),
      ASSAY_PUBLIC_URL: nginx.url,
      ASSAY_ADMIN_TOKEN: randomBytes(24).toString("hex"),
      ASSAY_METRICS_TOKEN: randomBytes(24).toString("hex"),
      ASSAY_LOCAL_RUNNER: "false",
      ASSAY_LOG_LEVEL: "info",
      ASSAY_REQUESTS_PER_MINUTE: "1",
      ASSAY_SHUTDOWN_SEC: "600",
    };
    admin = { authorization: `Bearer ${env.ASSAY_ADMIN_TOKEN}` };
    await nginx.start([port]);
    portal = await startPortal({ env, dataDir });
  });

  afterAll(async () => {
    await portal?.kill("SIGKILL");
    await Promise.all([nginx?.stop(), postgres?.remove()]);
    rmSync(dataDir, { recursive: true });
  });

  function open(address, options = {}) {
    const sending = request(new URL(address, nginx.url), { ca: readFileSync(nginx.caFile), ...options });
    const reply = once(sending, "response").then(async ([reply]) => {
      return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
    });
    return { sending, reply };
  }

  function ask(address, { json, ...options } = {}) {
    const { sending, reply } = open(address, options);
    sending.end(json && JSON.stringify(json));
    return reply;
  }

  const scrape = async () =>
    (
      await fetch(`${own}/metrics`, { headers: { authorization: `Bearer ${env.ASSAY_METRICS_TOKEN}` } })
    ).text();

  async function doctor(variables) {
    const given = { NODE_EXTRA_CA_CERTS: nginx.caFile, ASSAY_DATA_DIR: dataDir, ...variables };
    const { status, stdout } = await assay(["doctor", "--json"], { env: given });
    const { findings } = JSON.parse(stdout);
    const said = (check) =>
      findings
        .filter((found) => found.check === check)
        .map(({ level, message }) => `${level}: ${message}`)
        .join("\n");
    return { status, stdout, said };
  }

  test("signing in gives a secure cookie, and both logs name the request but not its token", async () => {
    const { headers } = await ask(portal.signInLink);
    expect(headers.location).toBe(nginx.url);
    expect(headers["strict-transport-security"]).toBe("max-age=31536000");
    const session = headers["set-cookie"].find((cookie) => cookie.startsWith("__Host-assay.session="));
    expect(session).toMatch(/HttpOnly.*Secure/);
    const rename = (origin) =>
      ask("/api/v1/me", {
        method: "PATCH",
        json: { name: "Operator" },
        headers: { cookie: session.split(";")[0], origin },
      });
    expect([(await rename(nginx.url)).status, (await rename(own)).status]).toEqual([200, 403]);

    const token = new URL(portal.signInLink).searchParams.get("token");
    const portalLog = () => portal.output().match(/^\{.*/gm).join();
    for (const log of [nginx.accessLog, portalLog]) {
      await until(() => log().includes(headers["x-request-id"]));
      expect(log()).not.toContain(token);
    }
    const plain = await fetch(`${nginx.plainUrl}/method`, { redirect: "manual" });
    expect(plain.headers.get("location")).toBe("https://assay.example.org/method");
    expect((await ask("/metrics")).status).toBe(404);
  });

  test("each client behind the proxy has its own rate", async () => {
    // nginx adds this machine's address, which is a proxy's too.
    const status = async (client) =>
      (await ask("/api/v1/health", { headers: { "x-forwarded-for": client } })).status;
    expect(await status("192.0.2.1")).toBe(200);
    await until(async () => (await status("192.0.2.1")) === 429);
    expect(await status("192.0.2.2")).toBe(200);
  });

  test.skipIf(lacks("promtool"))(
    "Prometheus accepts the metrics, and the alerts name only those",
    async () => {
      const input = await scrape();
      const promtool = (...args) => spawnSync("promtool", ["check", ...args], { input, encoding: "utf8" });
      expect(promtool("metrics")).toMatchObject({ status: 0, stderr: "" });
      expect(promtool("rules", shipped("alerts.yaml")).status).toBe(0);
      for (const name of readFileSync(shipped("alerts.yaml"), "utf8").match(/assay_\w+/g))
        expect(input).toMatch(new RegExp(`^${name} \\d`, "m"));
    },
  );

  test.runIf(available("bubblewrap"))("the doctor passes a runner whose secret is in a file", async () => {
    const made = await ask("/api/v1/runners", { method: "POST", json: { name: "far" }, headers: admin });
    const { id, secret } = JSON.parse(made.text);
    const { status, stdout, said } = await doctor({
      ...{ ASSAY_URL: nginx.url, ASSAY_RUNNER_ID: id },
      ASSAY_RUNNER_SECRET_FILE: path.join(folderOf({ secret }), "secret"),
    });
    expect(status, stdout).toBe(0);
    expect(said("registration")).toMatch(/^ok/);
    expect(said("sandbox")).toMatch(/^ok: A trial ran in bubblewrap/);
  });

  test.skipIf(lacksSeaweed())(
    "the doctor passes the portal, and names each thing that is then set wrongly",
    async () => {
      const [mail, oidc, seaweed] = await Promise.all([startMailServer(), startOidc(), startSeaweed()]);
      onTestFinished(() => Promise.all([oidc.stop(), seaweed.close()]));
      await ask("/api/v1/runners", { method: "POST", json: { name: "sealed" }, headers: admin });
      const full = {
        ...{ ...env, ASSAY_SMTP_URL: mail.url, ASSAY_MAIL_FROM: "portal@assay.test" },
        ...{ ASSAY_OIDC_ISSUER: oidc.url, ASSAY_OIDC_ID: "id", ASSAY_OIDC_SECRET: "the client's secret" },
      };
      const well = await doctor(full);
      expect(well.status, well.stdout).toBe(0);
      for (const check of ["database", "keys", "mail", "single sign-on", "portal", "public address"])
        expect(well.said(check)).toMatch(/^ok/);

      await mail.stop();
      const wrong = {
        ASSAY_SECRET: "x".repeat(32),
        ASSAY_OIDC_ISSUER: `${oidc.url}/other`,
        NODE_EXTRA_CA_CERTS: "",
      };
      const ill = await doctor({ ...full, ...seaweed.env(), ...wrong });
      expect(ill.status).toBe(1);
      expect(ill.said("keys")).toMatch(/^problem: No key opens/);
      expect(ill.said("blob store")).toMatch(/^problem: This database keeps its files in/);
      expect(ill.said("mail")).toMatch(/^problem: .*ECONNREFUSED/);
      expect(ill.said("single sign-on")).toMatch(/^problem/);
      expect(ill.said("public address")).toMatch(/^warning: .*self-signed/);
      for (const secret of [new URL(env.DATABASE_URL).password, wrong.ASSAY_SECRET, full.ASSAY_OIDC_SECRET])
        expect(ill.stdout).not.toContain(secret);

      expect(well.said("other portals")).toBe("");
      const second = await doctor({ ...env, ASSAY_DATA_DIR: path.join(dataDir, "second") });
      expect(second.stdout).toMatch(/cannot run beside[^]*the same ASSAY_SECRET/);

      const DATABASE_URL = await postgres.newDatabase();
      const fresh = await doctor({ DATABASE_URL, PORT: "0", ...seaweed.env() });
      expect(fresh.said("database")).toMatch(/It is empty/);
      expect(fresh.said("local runner")).toMatch(/^(ok|warning)/);
      expect(await query(DATABASE_URL, "select 1 from pg_stat_user_tables")).toEqual([]);
    },
  );

  test("a large upload is streamed, and is finished by a portal that is told to stop half-way", async () => {
    const files = { "agent.toml": 'name = "large"\ncommand = "true"\n', weights: randomBytes(2 ** 24) };
    const archive = readFileSync((await freezeFolder(folderOf(files), optionsWith())).archivePath);
    const address = "/api/v1/submissions?benchmark=starter&smoke=true";
    const { sending, reply } = open(address, { method: "POST", headers: admin });
    sending.write(archive.subarray(0, 2 ** 23));
    await until(async () => /^assay_http_requests_open 2$/m.test(await scrape()));

    const ended = portal.kill();
    await until(async () => (await ask("/")).text.includes("The portal did not answer"));
    sending.end(archive.subarray(2 ** 23));
    const { status, text } = await reply;
    expect(status, text).toBe(201);
    expect((await ended).status).toBe(0);

    portal = await startPortal({ env: { ...env, ASSAY_DRAIN_SEC: "600" }, dataDir });
    expect((await ask(`/api/v1/submissions/${JSON.parse(text).id}`, { headers: admin })).status).toBe(200);
    expect(await scrape()).toMatch(/^assay_runs_waiting 1$/m);
  });

  test("readiness follows the database, and ends before the portal stops serving", async () => {
    const readiness = async () => (await fetch(`${own}/readyz`)).text();
    postgres.stop("fast");
    expect(await readiness()).toContain("The database does not answer");
    expect((await fetch(`${own}/healthz`)).status).toBe(200);
    expect((await scrape()).match(/^assay_(database_up|runs_waiting) .*/gm)).toEqual(["assay_database_up 0"]);
    postgres.start();
    await until(async () => (await readiness()) === "ready\n");

    void portal.kill();
    await until(async () => (await readiness()).includes("Assay is stopping"));
    expect((await ask("/benchmarks/starter")).status).toBe(200);
  });
});

test.skipIf(lacks("systemd-analyze"))("systemd finds no fault in the runner's unit", () => {
  const { status, stderr } = spawnSync("systemd-analyze", ["verify", shipped("assay-runner.service")]);
  expect({ status, stderr: String(stderr) }).toEqual({ status: 0, stderr: "" });
});
