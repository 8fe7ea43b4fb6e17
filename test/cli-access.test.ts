import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { version } from "../package.json";
import { assay, spawnAssay } from "./support/portal";
import {
  BASELINE,
  expectError,
  folder,
  json,
  PATIENTLY,
  portal,
  refusing,
  run,
  serve,
  STARTER,
} from "./support/cli";

describe("exit codes", () => {
  test("0 for --version and --help", async () => {
    expect(await assay(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
    expect(await assay(["submit", "--help"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Examples:"),
    });
  });

  test.each([
    ["an unknown command", ["sumbit"], /Did you mean submit/],
    ["a mistyped flag", ["submit", BASELINE, ...STARTER, "--privat"], /Did you mean --private/],
    ["a missing flag", ["submit", BASELINE], /--benchmark/],
    ["an unknown benchmark", ["submit", BASELINE, "--benchmark", "nope"], /Choose from: .*starter/],
    ["an unknown track", ["submit", BASELINE, ...STARTER, "--track", "nope"], /laptop/],
    ["a file that is no archive", ["submit", path.join(BASELINE, "agent.toml"), ...STARTER], /bare text/],
    ["a malformed id", ["status", "42"], /whole id/],
    ["an unknown id", ["cancel", randomUUID()], /submission/],
  ])("2 for %s", async (_what, args, cause) => {
    expectError(await run(args), 2, cause);
  });

  test("2 for a missing or wrong setting", async () => {
    expectError(await assay(["whoami"]), 2, /assay login URL.*ASSAY_URL/);
    expectError(await run(["whoami"], { ASSAY_URL: "portal" }), 2, /ASSAY_URL/);
    expectError(await run(["whoami"], { ASSAY_TOKEN: "“pasted”" }), 2, /ASSAY_TOKEN/);
    expectError(await assay(["runner"]), 2, /ASSAY_RUNNER_ID/);
  });

  test("1 for a missing or unknown token", async () => {
    expectError(await run(["whoami"], { ASSAY_TOKEN: "" }), 1, /no API token/);
    expectError(
      await run(["submit", BASELINE, ...STARTER], { ASSAY_TOKEN: "old" }),
      1,
      /revoked.*ASSAY_TOKEN/,
    );
  });

  test.each([
    [413, 2],
    [403, 1],
    [429, 1],
    [500, 1],
  ])("an answer of %i gives %i", async (status, exitCode) => {
    expectError(await run(["whoami"], { ASSAY_URL: (await refusing(status)).url }), exitCode, "Not now.");
  });

  test.each([
    ["hangs up", (request) => request.socket.destroy(), /Cannot reach .*dropped/],
    ["redirects", (_request, response) => response.writeHead(302, { location: "/" }).end(), /redirects/],
    ["is no portal", (_request, response) => response.end("<html>"), /is the portal's address/],
  ])("1 for a server that %s", async (_what, handle, cause) => {
    expectError(await run(["whoami"], { ASSAY_URL: (await serve(handle)).url }), 1, cause);
  });

  test("1 for a portal whose port is taken", async () => {
    const PORT = new URL((await refusing(500)).url).port;
    expectError(await assay(["serve"], { env: { PORT, ASSAY_DATA_DIR: folder() } }), 1, PORT);
  });
});

describe("login", () => {
  const home = () => ({ XDG_CONFIG_HOME: folder() });
  const loginFile = (env) => path.join(env.XDG_CONFIG_HOME, "assay", "login.json");
  const login = (env, token = portal.adminToken) =>
    assay(["login", `${portal.url}/`], { env, input: `${token}\r\n` });

  test("is saved for its owner alone, even over a damaged file, and lasts until logout", async () => {
    const env = home();
    mkdirSync(path.dirname(loginFile(env)));
    writeFileSync(loginFile(env), "{", { mode: 0o644 });
    expectError(await assay(["whoami"], { env }), 2, /assay login URL` again/);

    const { status, stdout, stderr } = await login(env);
    expect(status).toBe(0);
    expect(stdout + stderr).not.toContain(portal.adminToken);
    expect(statSync(loginFile(env)).mode & 0o777).toBe(0o600);
    expect(JSON.parse((await assay(["whoami", "--json"], { env })).stdout)).toMatchObject({
      url: portal.url,
      user: { maintainer: true },
    });
    expectError(await assay(["whoami"], { env: { ...env, ASSAY_TOKEN: "other" } }), 1, /ASSAY_TOKEN/);

    expect(await json(["logout"], env)).toEqual({ removed: true });
    expect(existsSync(loginFile(env))).toBe(false);
  });

  test("saves nothing for a wrong or empty token", async () => {
    const env = home();
    expectError(await login(env, "wrong"), 1, /unknown/);
    expectError(await login(env, ""), 2, /No token/);
    expect(existsSync(loginFile(env))).toBe(false);
  });

  test("a token goes only to the portal that it is for", async () => {
    const env = home();
    await login(env);
    const other = await refusing(404);
    const id = randomUUID();
    const page = `${other.url}/submissions/${id}`;

    await assay(["status", id], { env: { ...env, ASSAY_URL: other.url } });
    await assay(["status", page], { env });
    await run(["status", page]);
    expectError(await run(["cancel", page]), 1, /no API token/);
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test("a token goes over plain HTTP only to loopback, unless that is allowed", async () => {
    const { url, requests } = await refusing(401);
    // This reaches the same server, by an address that does not count as loopback.
    const ASSAY_URL = url.replace("127.0.0.1", "0.0.0.0");
    expectError(await run(["whoami"], { ASSAY_URL }), 2, /ASSAY_ALLOW_HTTP/);
    expectError(await assay(["login", ASSAY_URL], { input: "token" }), 2, /ASSAY_ALLOW_HTTP/);
    expect(requests).toEqual([]);

    await run(["whoami"], { ASSAY_URL, ASSAY_ALLOW_HTTP: "true" });
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${portal.adminToken}`]);
  });
});

test("a second runner comes online with what runner-add prints, and is rotated and revoked", async () => {
  const { stdout } = await run(["runner-add", "second"]);
  const settings = Object.fromEntries([...stdout.matchAll(/^(\w+)=(.*)$/gm)].map((match) => match.slice(1)));
  const listed = async () => (await json(["runner-list"])).items.find(({ name }) => name === "second");
  expect(await listed()).toMatchObject({ id: settings.ASSAY_RUNNER_ID, online: false });
  expectError(await run(["runner-add", "second"]), 1, /Choose another name/);

  const runner = spawnAssay(["runner"], { env: { ...settings, ASSAY_DATA_DIR: folder() } });
  onTestFinished(() => runner.kill());
  await runner.waitForOutput(/listens at/);
  await expect.poll(listed, PATIENTLY).toMatchObject({ online: true });
  expect((await run(["runner-list"])).stdout).toMatch(/^second +online /m);

  const rotated = await json(["runner-rotate", "second"]);
  expect(rotated.settings).toEqual({ ...settings, ASSAY_RUNNER_SECRET: rotated.secret });
  expect(rotated.secret).not.toBe(settings.ASSAY_RUNNER_SECRET);

  expect(await json(["runner-revoke", rotated.id])).toMatchObject({ name: "second", revoked: true });
  expectError(await run(["runner-revoke", "second"]), 2, /no runner "second"/);
});

test("a running portal gives a backup, which checks with the key in its folder", async () => {
  const file = path.join(folder(), "assay.tar");
  const here = { ASSAY_DATA_DIR: portal.dataDir };
  const { rows, blobs, from } = await json(["backup", file], here);
  expect([from, blobs > 0]).toEqual([portal.url, true]);
  const checked = await json(["restore", file, "--check"], here);
  expect(checked).toMatchObject({ rows, blobs, lost: { count: 0 }, unopened: 0 });
  expect(checked.keys.filter(({ present }) => !present)).toEqual([]);
  expectError(await run(["restore", file], here), 1, /A portal is running/);
});

describe("secrets and prices", () => {
  const env = () => ({ ASSAY_URL: portal.url, ASSAY_TOKEN: portal.adminToken });

  test("a key is read from stdin as PowerShell saves it, and is never printed", async () => {
    const key = "sk-test-Qm7xLp9Zr2Tv8";
    const input = Buffer.from(`\ufeff${key}\r\n`, "utf16le");
    expect(await assay(["secret", "set", "MY_API_KEY"], { env: env(), input })).toMatchObject({ status: 0 });
    const misplaced = await run(["secret", "set", "MY_API_KEY", key]);
    expectError(misplaced, 2, /read from stdin/);
    expect(misplaced.stderr + portal.output()).not.toContain(key);

    const holding = folder({ "agent.toml": `name = "leaky"\ncommand = "echo ${key};"\n` });
    expectError(await run(["submit", holding, ...STARTER]), 2, /holds the lab's secret MY_API_KEY/);
    expect(await json(["secret", "delete", "MY_API_KEY"])).toEqual({ name: "MY_API_KEY", deleted: true });
    expect(await json(["secret", "list"])).toEqual({ items: [] });
  });

  test("a price that is set in part keeps its other figures", async () => {
    const [{ id, price }] = (await json(["price", "list", "openai/"])).items;
    expect((await json(["price", "set", id, "--input", "$0.50"])).price).toEqual({ ...price, input: 0.5 });
    expectError(await run(["price", "set", "local/new", "--input", "0"]), 2, /needs --input, --output/);
  });
});
