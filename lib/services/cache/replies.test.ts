import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { cachingReplies } from "@/lib/server/replies";
import { entry, table } from "../imports/testing/results";
import { Calculator } from "../jobs/calculator";
import { runWorkerJob } from "../jobs/jobs";
import { ok } from "../testing/caller";
import { listenOnLoopback } from "../testing/http";
import { usePortal } from "../testing/portal";
import { until } from "../testing/until";

const portal = usePortal();
const PAGE = "/benchmarks/bench";
let seen;
let respond;
let url;

const add = (benchmark, name) =>
  ok(portal.maintainer.post("/imports", { benchmark, create: {}, results: table(entry(name, { t: [1] })) }));

async function ask(path, headers = {}, method = "GET") {
  const [reply] = await once(request(`${url}${path}`, { headers, method }).end(), "response");
  const body = await buffer(reply);
  return { status: reply.statusCode, headers: reply.headers, body, text: String(body) };
}

async function isKept(path, headers = {}) {
  await ask(path, headers);
  return (await ask(path, headers)).headers["cache-status"] === "Assay; hit";
}

beforeEach(async () => {
  seen = [];
  respond = (response) => response.end(`reply ${seen.length}`);
  const app = ({ url, headers }, response) => (seen.push({ url, headers }), respond(response));
  const server = await listenOnLoopback(cachingReplies(portal.ctx, app, 20_000));
  onTestFinished(server.close);
  url = server.url;
});

test("a page is made once, and again after a result on its own benchmark", async () => {
  await add("bench", "a");
  await add("other", "a");
  const both = async () => [(await ask(PAGE)).text, (await ask("/")).text];
  expect(await both()).toEqual(["reply 1", "reply 2"]);
  expect(await both()).toEqual(["reply 1", "reply 2"]);
  await add("other", "b");
  expect(await both()).toEqual(["reply 1", "reply 3"]);
  await add("bench", "b");
  expect(await both()).toEqual(["reply 4", "reply 5"]);
});

test("no result makes a snapshot's page, or the method's, again", async () => {
  const paths = ["/method", "/snapshots/a", "/api/v1/snapshots/a", "/api/v1/snapshots/a/leaderboard.csv"];
  for (const path of paths) await ask(path);
  await add("bench", "a");
  for (const path of paths) await ask(path);
  expect(seen).toHaveLength(paths.length);
  expect(await isKept("/api/v1/snapshots/a/download")).toBe(false);
});

test("it is sent compressed or plain, as a head alone, or not at all to a client that has it", async () => {
  respond = (response) => response.setHeader("vary", "rsc").setHeader("cache-control", "no-store").end("né");
  const plain = await ask(PAGE, { "accept-encoding": "br, gzip;q=0" });
  expect(plain).toMatchObject({
    text: "né",
    headers: { "content-length": "3", vary: "rsc, Accept-Encoding", "cache-control": "no-cache" },
  });
  expect(String(gunzipSync((await ask(PAGE, { "accept-encoding": "br, gzip" })).body))).toBe("né");
  expect(await ask(PAGE, {}, "HEAD")).toMatchObject({
    status: 200,
    text: "",
    headers: { "content-length": "3" },
  });
  expect(await ask(PAGE, { "if-none-match": `"x", ${plain.headers.etag}` })).toMatchObject({
    status: 304,
    text: "",
  });
  expect((await ask(PAGE, { "if-none-match": '"x"' })).status).toBe(200);
  expect(seen).toHaveLength(1);
});

test("spellings of one query share a reply, unless the browser will render the page again", async () => {
  const spellings = ["stat=mean&q=a+b", "q=a%20b&track=&stat=mean", "utm_source=x&q=a+b&stat=mean"];
  for (const query of spellings) expect((await ask(`/embed/bench?${query}`)).text).toBe("reply 1");
  for (const query of spellings) expect(await isKept(`${PAGE}?${query}`)).toBe(true);
  expect(seen.map(({ url }) => url)).toEqual([
    "/embed/bench?q=a+b&stat=mean",
    ...spellings.map((query) => `${PAGE}?${query}`),
  ]);
});

test("each of the router's requests has its own reply", async () => {
  const variants = [
    {},
    { rsc: "1" },
    { rsc: "1", "next-router-prefetch": "1" },
    { rsc: "1", "next-url": "/" },
  ];
  for (const headers of variants) expect(await isKept(`${PAGE}?_rsc=a`, headers)).toBe(true);
  expect(seen).toMatchObject(variants.map((headers) => ({ headers })));
});

test("the app never learns who asked for a shared reply", async () => {
  await ask(PAGE, {
    ...(await portal.lab("north")).headers,
    ...portal.maintainer.headers,
    "x-forwarded-host": "a",
  });
  expect(Object.keys(seen[0].headers).sort()).toEqual(["connection", "host"]);
});

test("only public pages and board reads are kept", async () => {
  const api = "/api/v1/benchmarks/bench";
  const shared = [
    "/method",
    "/snapshots/a",
    "/embed/bench?limit=3",
    `${api}/leaderboard.csv`,
    `${api}/badge.svg`,
  ];
  for (const path of shared) expect(await isKept(path), path).toBe(true);
  const own = ["/entries/a", "/account", "/submit", "/api/v1/me", "/api/v1/health", `${PAGE}?unheard-of=1`];
  for (const path of own) expect(await isKept(path), path).toBe(false);
  expect(await isKept(`${api}/leaderboard`, { authorization: "Bearer wrong" })).toBe(false);
  expect(seen.at(-1).headers.authorization).toBe("Bearer wrong");
});

test("a failure, a page with a failed part, and a reply that sets a cookie are not kept", async () => {
  const replies = [
    (response) => response.writeHead(404).end(),
    (response) => response.end('<!--$!--><template data-dgst="123"></template>'),
    (response) => response.end('<script>$RX("B:0","123")</script>'),
    (response) => response.end('0:{}\n5:E{"digest":"123"}\n'),
    (response) => response.setHeader("set-cookie", "a=b").end(),
  ];
  for (respond of replies) expect(await isKept(PAGE), String(respond)).toBe(false);
  respond = (response) =>
    response.end('<template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING"><template data-dgst="">');
  expect(await isKept(PAGE)).toBe(true);
});

test("nor is one that was cut short, or made while boards were turned away", async () => {
  respond = (response) =>
    seen.length === 1 ? response.write("hal", () => response.destroy()) : response.end("whole");
  expect((await ask(PAGE)).text).toBe("whole");

  portal.ctx.calculator = new Calculator(runWorkerJob, 0);
  respond = (response) =>
    portal.ctx.calculator.run("board", {}).catch(({ message }) => response.end(message));
  expect(await isKept(PAGE)).toBe(false);
});

test("those who wait for a page get it even if the first to ask has left", async () => {
  const open = [];
  respond = (response) => open.push(response);
  const first = request(`${url}${PAGE}`)
    .on("error", () => {})
    .end();
  await until(() => open.length > 0);
  const second = ask(PAGE);
  first.destroy();
  await portal.visitor.read("/health");
  open[0].end("done");
  expect((await second).text).toBe("done");
  expect(seen).toHaveLength(1);
});

test("past its bound, the cache drops what was asked for longest ago", async () => {
  for (let index = 0; index < 12; index++) await ask(`${PAGE}?q=${index}`);
  expect((await ask(`${PAGE}?q=11`)).text).toBe("reply 12");
  expect((await ask(`${PAGE}?q=0`)).text).toBe("reply 13");
});
