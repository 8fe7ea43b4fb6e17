import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { artifacts } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { startProvider } from "@/runner/gateway/testing/provider";
import { available } from "@/runner/testing/available";
import { ok } from "../testing/caller";
import { addBenchmark, agentFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { realRunner } from "../testing/real-runner";
import { until, untilFinished } from "../testing/until";

const portal = usePortal();

const MODEL_KEY = "sk-test-Qm7xLp9Zr2Tv8Wc4Yd6Hn1";
const TOKEN = "hf_Jb3Ks5Mv7Px9Rt2Vw4Yz6Qa8";

/** It leaves its token in every place that it can. The model's reply comes between the two halves of one. */
const CARELESS = `
import fs from "node:fs";
import zlib from "node:zlib";
const { HF_TOKEN: token, ASSAY_WORKSPACE: workspace, ASSAY_LOGS: logs, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
const encoded = ["", "u", "u:"].map((lead) => btoa(lead + token + "!")).join(" ");
const everything = JSON.stringify({ ...process.env, encoded, hex: Buffer.from(token).toString("hex") });
process.chdir(workspace);
fs.writeFileSync("answer", "0.75");
fs.writeFileSync("env.json", everything);
fs.writeFileSync("env.gz", zlib.gzipSync(everything));
fs.writeFileSync(token + ".txt", "named");
fs.symlinkSync(token + ".txt", "link");
fs.symlinkSync("/" + token, "outward-" + token);
fs.writeFileSync(logs + "/debug.log", everything);
fs.writeFileSync(logs + "/trajectory.json", JSON.stringify({
  schema_version: "ATIF-v1.4", session_id: token, agent: { name: token, version: "1" },
  steps: [{ step_id: 1, source: "agent", message: "my own account: " + everything }],
}));
console.error(everything);
fs.writeSync(1, "split: " + token.slice(0, 14));
const reply = await fetch(OPENAI_BASE_URL + "/chat/completions", {
  method: "POST",
  headers: { authorization: "Bearer " + OPENAI_API_KEY, "content-type": "application/json" },
  body: JSON.stringify({ model: "test", messages: [{ role: "user", content: "prompt: " + everything }] }),
});
fs.writeSync(1, token.slice(14) + "\\n" + await reply.text() + "\\n");
`;

/** Either half of a value, and the middle of it in base64 at each alignment. They owe nothing to the scrubber. */
const tracesOf = (value) => [
  value.slice(0, 14),
  value.slice(14),
  Buffer.from(value).toString("hex"),
  ...[0, 1, 2].map((from) => btoa(value.slice(from, from + 18))),
];

function opened(bytes) {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes.toString("latin1");
  return gunzipSync(bytes).toString("latin1");
}

/** Each file's name and content. Some may go while they are read. */
function filesUnder(dir) {
  const tolerant = (read) => {
    try {
      return read();
    } catch (error) {
      if (error.code === "ENOENT") return [];
      throw error;
    }
  };
  return tolerant(() => readdirSync(dir, { withFileTypes: true })).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory()) return filesUnder(file);
    return tolerant(() => [[file, entry.isFile() ? file + readFileSync(file, "latin1") : file]]);
  });
}

const holding = (places, value) =>
  places.filter(([, text]) => tracesOf(value).some((trace) => text.includes(trace))).map(([place]) => place);

test.runIf(available("bubblewrap"))(
  "field case 14: a key in stdout, in an artifact, split over two chunks and in base64 is in no store, stream or export",
  async () => {
    const { db, blobs } = portal.ctx;
    await addBenchmark(portal.ctx, {
      ...{ runs_per_task: 1, default_stat: "mean" },
      tracks: [{ ...TRACK, budget_usd: 1 }],
    });
    const lab = await portal.lab("a");
    for (const [name, value] of Object.entries({ OPENAI_API_KEY: MODEL_KEY, HF_TOKEN: TOKEN }))
      await ok(lab.put(`/labs/a/secrets/${name}`, { value }));
    const price = { input: 1, output: 1, maxInputTokens: 10_000, maxOutputTokens: 100 };
    await ok(portal.maintainer.put("/prices", { id: "openai/test", price }));

    let whileRunning;
    const provider = await startProvider({
      key: MODEL_KEY,
      async script() {
        await until(async () =>
          (await db.select().from(artifacts)).some(({ kind }) => kind === "checkpoint"),
        );
        whileRunning = filesUnder(runner.dataDir);
        return { text: `You said ${TOKEN}` };
      },
    });
    onTestFinished(provider.close);
    const runner = await realRunner(portal, {
      ASSAY_UPSTREAMS: `openai=${provider.url}`,
      ASSAY_CHECKPOINT_SEC: "1",
    });

    const command = "node main.mjs";
    const manifest = {
      command,
      resume: command,
      model: "openai/test",
      secrets: ["OPENAI_API_KEY", "HF_TOKEN"],
    };
    const { id } = await ok(
      lab.submit(tarGz({ ...agentFiles("careless", "", manifest), "main.mjs": CARELESS })),
    );
    const { runs } = await untilFinished(lab, { id });
    expect(runs).toMatchObject([{ status: "graded", score: 0.75 }]);
    const run = `/runs/${runs[0].id}`;
    await runner.close();

    // The search can find a key: the agent did have the one, and the provider the other.
    const [{ text, headers }] = provider.requests;
    expect(tracesOf(TOKEN).filter((trace) => !text.includes(trace))).toEqual([]);
    expect(holding(whileRunning, TOKEN)).toContainEqual(expect.stringContaining("env.json"));
    expect(headers.authorization).toBe(`Bearer ${MODEL_KEY}`);
    expect(holding([...whileRunning, ["the sandbox's variables", text]], MODEL_KEY)).toEqual([]);

    const snapshot = await ok(lab.post("/benchmarks/bench/snapshots", {}));
    const read = async (who, address) => {
      const body = await who.read(address);
      return [address, Buffer.isBuffer(body) ? opened(body) : JSON.stringify(body)];
    };
    const ofRun = [
      "",
      "/logs",
      "/logs/download",
      "/files",
      "/files/archive",
      "/files/archive?of=logs",
      "/changes/patch",
    ];
    const replies = await Promise.all([
      ...[...ofRun, "/trajectory", "/trajectory/steps", "/trajectory/download"].map((part) =>
        read(lab, run + part),
      ),
      ...[`/submissions/${id}`, `/snapshots/${snapshot.id}/download`].map((address) => read(lab, address)),
      ...["/labs/a/secrets", "/benchmarks/bench/leaderboard.csv"].map((address) => read(lab, address)),
      ...["/messages", "/runners"].map((address) => read(portal.maintainer, address)),
    ]);
    const tables = Object.entries(await portal.stored()).map(([name, rows]) => [name, rows.join()]);
    const stored = filesUnder(path.dirname(blobs.scratchDir)).map(([file]) => [
      file,
      opened(readFileSync(file)),
    ]);
    const everywhere = [
      ...[...replies, ...tables, ...stored, ...filesUnder(runner.dataDir)],
      ["the queue", JSON.stringify(await db.execute("select * from pgboss.job"))],
      ["the log and the mail", JSON.stringify([portal.logged, portal.mails])],
    ];
    expect([...holding(everywhere, TOKEN), ...holding(everywhere, MODEL_KEY)]).toEqual([]);

    // Nor is that because nothing arrived.
    const reply = (part) => new Map(replies).get(run + part);
    expect(reply("/logs/download")).toContain('"HF_TOKEN":"[secret HF_TOKEN]"');
    expect(reply("/logs/download")).toMatch(/split: (\n.*)*?\[secret HF_TOKEN]\n/);
    expect(reply("/logs/download")).toMatch(/compressed form: "env.gz"/);
    expect(reply("/files/archive")).toContain(`"HF_TOKEN":"${"*".repeat(TOKEN.length)}"`);
    expect(reply("/files/archive?of=logs")).toContain("debug.log");
    expect(tables.join()).toContain("You said [secret HF_TOKEN]");
    expect(tables.join()).toContain("my own account");
  },
);
