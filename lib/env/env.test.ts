import path from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { clientSettings, localRunnerVariables, portalSettings, runnerSettings } from ".";
import { unknownSettings } from "./unknown";

test("with nothing set, the portal is on loopback and has no secret, token or provider", () => {
  expect(portalSettings({})).toMatchObject({
    port: 3000,
    host: "127.0.0.1",
    databaseUrl: null,
    secret: null,
    adminToken: null,
    smtp: null,
    github: null,
    oidc: null,
  });
});

test("an empty setting is an absent one, and stray spaces and slashes are dropped", () => {
  expect(
    portalSettings({ PORT: " 8080\r", DATABASE_URL: "", ASSAY_PUBLIC_URL: "https://assay.test/" }),
  ).toMatchObject({
    port: 8080,
    databaseUrl: null,
    publicUrl: "https://assay.test",
  });
  expect(clientSettings({ ASSAY_URL: "http://127.0.0.1:3000//" }).url).toBe("http://127.0.0.1:3000");
});

test("a public address is kept as browsers will send it", () => {
  expect(portalSettings({ ASSAY_PUBLIC_URL: "HTTPS://Assay.test:443" }).publicUrl).toBe("https://assay.test");
});

test.each([
  [{ PORT: "70000" }, /PORT: must be a whole number from 0 to 65535/],
  [{ DATABASE_URL: "mysql://db" }, /DATABASE_URL: must start with postgres/],
  [{ ASSAY_PUBLIC_URL: "assay.test" }, /ASSAY_PUBLIC_URL: must be an http or https address/],
  [{ ASSAY_PUBLIC_URL: "https://assay.test/portal" }, /must have no path/],
  [{ ASSAY_SECRET: "short" }, /ASSAY_SECRET: must be at least 32/],
  [{ ASSAY_EXAMPLES: "maybe" }, /ASSAY_EXAMPLES: must be true or false/],
  [{ ASSAY_SMTP_URL: "smtp://mail.test" }, /ASSAY_MAIL_FROM is not set/],
  [{ ASSAY_ADMIN_TOKEN: "short", HOST: "0.0.0.0" }, /at least 24/],
  [{ ASSAY_TRUSTED_PROXIES: "10.0.0.1, proxy" }, /ASSAY_TRUSTED_PROXIES.*must be addresses/],
  [{ ASSAY_METRICS_TOKEN: "x".repeat(24), ASSAY_ADMIN_TOKEN: "x".repeat(24) }, /one of its own/],
  [{ DATABASE_URL: "postgres://db", DATABASE_URL_FILE: "/url" }, /DATABASE_URL_FILE are both set/],
])("%j is refused by name", (variables, message) => {
  expect(() => portalSettings(variables)).toThrow(message);
});

test("a runner is told each setting that it lacks, and a wrong secret is not repeated", () => {
  const missing = () => runnerSettings({ ASSAY_RUNNER_SECRET: "not-a-secret" });
  expect(missing).toThrow(/ASSAY_URL: must be set.*ASSAY_RUNNER_ID: must be set.*ASSAY_RUNNER_SECRET/);
  expect(missing).not.toThrow(/not-a-secret/);
});

test("a secret is read from a file as an editor saves it, and one given in the path's place is not repeated", () => {
  const secret = "s".repeat(32);
  const dir = folderOf({ saved: `\uFEFF${secret}\r\n`, keys: `${secret}1\n${secret}2\n`, empty: "\n" });
  const from = (name, file) => portalSettings({ [`${name}_FILE`]: path.join(dir, file) });
  expect(from("ASSAY_SECRET", "saved").secret).toBe(secret);
  expect(from("ASSAY_MASTER_KEYS", "keys").masterKeys).toEqual([`${secret}1`, `${secret}2`]);
  expect(() => from("ASSAY_SECRET", "empty")).toThrow(/ASSAY_SECRET_FILE names .* which is empty/);
  expect(() => from("ASSAY_SECRET", secret)).toThrow(/^ASSAY_SECRET_FILE must be the path[^/]*\(ENOENT\)\.$/);
});

test("a name that nothing reads is pointed out, with the one that was meant", () => {
  const names = ["ASSAY_PUBLIC_ULR", "ASSAY_DATABASE_URL", "ASSAY_SERVICE_HOST", "assay_runner_slots"];
  const fine = ["ASSAY_TOKEN", "ASSAY_RUNNER_SECRET_FILE", "ASSAY_S3_BUCKET", "ASSAY_GPUS", "EDITOR"];
  const lines = unknownSettings(Object.fromEntries([...names, ...fine].map((name) => [name, "1"])));
  expect(lines.map((line) => line.match(/\w*_\w+/g))).toEqual([
    ["ASSAY_DATABASE_URL", "DATABASE_URL"],
    ["ASSAY_PUBLIC_ULR", "ASSAY_PUBLIC_URL"],
    ["ASSAY_SERVICE_HOST"],
    ["assay_runner_slots", "ASSAY_RUNNER_SLOTS"],
  ]);
});

test("the local runner inherits each of a runner's settings, but for who and where it is, and a cluster's", () => {
  const asked = new Set();
  expect(() => runnerSettings(new Proxy({}, { get: (_, name) => void asked.add(name) }))).toThrow();
  const own = /^ASSAY_(URL|DATA_DIR|ALLOW_HTTP|RUNNER_(ID|SECRET|HOST|PORT|URL|TRUSTED)|SCHEDULER|JOB|SLURM)/;
  const given = [...asked, "ASSAY_SECRET", "DATABASE_URL"].map((name) => [name, "set"]);
  const inherited = Object.keys(localRunnerVariables(Object.fromEntries(given)));
  expect(inherited).toContain("ASSAY_DATASETS");
  expect(inherited).toEqual([...asked].filter((name) => !own.test(name)));
});
