import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createApi } from "@/lib/client/api";
import { asBytes } from "@/lib/formats/results/testing/files";
import { startProvider } from "@/runner/gateway/testing/provider";
import { formWith } from "@/runner/graders/review/testing/samples";
import { decision } from "@/runner/graders/rubric/testing/judge";
import { skipping } from "@/runner/testing/available";
import { lacksSandbox, ROOT, scratchFolder, spawnProgram, startPortal } from "../support/portal";
import { PAGES } from "./pages";
import { SCENES } from "./scenes";

const KEY = "sk-manual-Vb4nQ8sKd2WmX7pLt5RyC9hZ";
const scratch = scratchFolder();
let provider, upstreams, portal;

/** One provider plays every model: a paper's reviewers, a rubric's judge, and an agent's own, which gives up. */
function reply({ text, toolNames }) {
  if (toolNames.length > 0) return {};
  if (text.includes("Now write your review")) return { text: formWith(6) };
  return { text: text.includes("look into the workspace") ? '{"looks": []}' : decision(true) };
}

beforeAll(async () => {
  provider = await startProvider({ script: reply });
  upstreams = `openai=${provider.url},anthropic=${provider.url}`;
  portal = await startPortal({ env: { ASSAY_EXAMPLES: "false", ASSAY_UPSTREAMS: upstreams } });
  // So that a refusal ends the block, as a failed command does.
  writeFileSync(path.join(scratch, ".curlrc"), "fail-with-body\nsilent\nshow-error\n");
});

// Runs that no page waits for would only take time from the next.
afterEach(async () => {
  const api = createApi({ url: portal.url, token: portal.adminToken });
  const { items } = await api("GET /submissions", { query: { limit: 200 } });
  for (const { id } of items.filter(({ status }) => ["queued", "running"].includes(status)))
    await api("POST /submissions/{id}/cancel", { params: { id } }).catch((error) =>
      expect(error.status).toBe(409),
    );
});

afterAll(async () => {
  await portal?.stop();
  await provider?.close();
  rmSync(scratch, { recursive: true, force: true });
});

function readersFolder(name, files = {}) {
  const dir = path.join(scratch, name.replaceAll("/", "-"));
  mkdirSync(dir);
  for (const own of ["bin", "catalog", "examples"]) symlinkSync(path.join(ROOT, own), path.join(dir, own));
  for (const [file, bytes] of Object.entries(asBytes(files))) {
    mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    writeFileSync(path.join(dir, file), bytes);
  }
  return dir;
}

async function type(script, cwd, input = KEY) {
  const env = {
    PATH: `${path.join(import.meta.dirname, "bin")}:${process.env.PATH}`,
    ...{ CURL_HOME: scratch, XDG_CONFIG_HOME: cwd, no_proxy: "127.0.0.1" },
    ...{ ASSAY_URL: portal.url, ASSAY_TOKEN: portal.adminToken },
    ...{ ASSAY_UPSTREAMS: upstreams, OPENAI_API_KEY: KEY },
  };
  const shell = spawnProgram("bash", ["-euo", "pipefail", "-c", script], { cwd, env, input });
  expect((await shell.done).status, `${script}\n${shell.output()}`).toBe(0);
  return shell.output();
}

/** No block reaches anything but this test's portal and provider. */
const localized = (script) =>
  script
    .replace(/https:\/\/assay\.example\.org|http:\/\/127\.0\.0\.1:3000/g, portal.url)
    .replace(/ASSAY_UPSTREAMS=\S+/g, `ASSAY_UPSTREAMS=${upstreams}`);

const lacks = (program, script) =>
  script.includes(`${program} `) && spawnSync(program, ["--version"]).status !== 0 && skipping(program);

for (const { file, shell } of PAGES) {
  const scripts = shell.filter(({ mark }) => !mark).map(({ script }) => script);
  if (scripts.length === 0) continue;
  const {
    files,
    before = "",
    words,
    input,
    within = String,
    shows = /./,
    after = "",
    long,
  } = SCENES[file] ?? {};

  test(`the commands of ${file} work`, { tags: long ? ["long"] : [] }, async ({ skip, onTestFinished }) => {
    skip(lacksSandbox(portal) || ["curl", "jq"].some((tool) => lacks(tool, before + scripts.join())));
    const dir = readersFolder(file, files);
    onTestFinished(() => type(after, dir));
    let printed = await type(before, dir);
    for (let script of scripts) {
      for (const [word, own] of Object.entries(words?.(printed) ?? {}))
        script = script.replaceAll(word, () => String(own));
      printed += await type(within(localized(script)), dir, input?.(portal));
    }
    expect(printed).toMatch(shows);
  });
}

test("each scene is for a page that has commands to run", () => {
  const run = PAGES.filter(({ shell }) => shell.some(({ mark }) => !mark)).map(({ file }) => file);
  expect(run).toEqual(expect.arrayContaining(Object.keys(SCENES)));
});

const served = async (address) => {
  const response = await fetch(portal.url + address);
  expect(response.status, address).toBe(200);
  return { html: await response.text(), cache: response.headers.get("cache-status") };
};

test("the portal serves the manual with its anchors and links, and caches it", async () => {
  const { html } = await served("/manual/graders/rubric");
  expect(html).toContain('<h2 id="the-monitor">');
  expect(html).toContain('href="/manual/judges#the-submission-is-data"');
  expect(html).not.toContain("not run:");
  expect((await served("/manual/graders/rubric")).cache).toContain("hit");
  // Its link to a file that only the repository has is plain text.
  expect((await served("/manual/starter")).html).not.toMatch(/href="[^"]*(\.md|README)/);
});

test("no link of the served manual is dead", { tags: ["long"] }, async () => {
  const pages = new Map();
  const links = new Set(["/manual"]);
  for (const link of links) {
    const [address, anchor] = link.split("#");
    if (!pages.has(address)) pages.set(address, (await served(address)).html);
    if (anchor) expect.soft(pages.get(address).includes(` id="${anchor}"`), link).toBe(true);
    for (const [, href] of pages.get(address).matchAll(/ href="((?:\/manual|#)[^"]*)"/g))
      links.add(href.startsWith("#") ? address + href : href);
  }
  expect(pages.size).toBe(PAGES.length - 1);
});
