import { once } from "node:events";
import { createServer as createWebServer, request } from "node:http";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { connect as connectTls } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { useSandbox } from "../sandboxes/testing/jobs";
import { available } from "../testing/available";
import { until } from "../testing/waiting";
import { takingTurns } from "./lookup";
import { openProxy } from "./proxy";
import { isPublicAddress, Rules } from "./rules";

const NO_MIRRORS = { npm: null, pip: null };

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A site of our own on loopback, to which every name leads, and a proxy in front of it. */
async function scene(describe) {
  const [requests, lookups, log] = [[], [], []];
  const site = createWebServer(async (asked, response) => {
    requests.push({ url: asked.url, headers: asked.headers, body: await text(asked) });
    response.writeHead(302, { location: "http://other.test/" }).end("moved");
  });
  const port = await listen(site);
  const { listed = [`127.0.0.1:${port}`], mirrors = NO_MIRRORS, options, ...policy } = describe(port);
  const proxy = openProxy({
    policy,
    settings: { privateHosts: listed, mirrors },
    note: (line) => log.push(line),
    resolve: async (host) => lookups.push(host) && [{ address: "127.0.0.1", family: 4 }],
    ...options,
  });
  onTestFinished(() => proxy.close());
  const door = await listen(createServer({ allowHalfOpen: true }, proxy.door.accept));
  const via = { host: "127.0.0.1", port: door, agent: false };
  return {
    ...{ site, port, requests, lookups, log, proxy, door },
    async get(host, options = {}) {
      const [reply] = await once(
        request({ ...via, path: `http://${host}:${port}/a?token=t`, ...options }).end(options.body),
        "response",
      );
      return `${reply.statusCode} ${await text(reply)}`;
    },
    async tunnel(host, to = port) {
      const [reply, socket] = await once(
        request({ ...via, method: "CONNECT", path: `${host}:${to}` }).end(),
        "connect",
      );
      onTestFinished(() => void socket.destroy());
      return { status: reply.statusCode, socket };
    },
  };
}

test("a task's allowed hosts narrow its track's, and never widen them", () => {
  const policy = { network: "allow-list", allow: ["*.a.test"], only: ["one.a.test", "b.test"] };
  const rules = new Rules(policy, { privateHosts: [], mirrors: NO_MIRRORS });
  expect(["one.a.test", "two.a.test", "b.test"].map((host) => rules.whyNot({ host, port: 443 }))).toEqual([
    null,
    "it is not among the task's allowed hosts",
    "it is not on the allow list",
  ]);
});

test("an allowed request arrives as it was sent, and is logged without its query", async () => {
  const { get, port, requests, log } = await scene((port) => ({
    network: "allow-list",
    allow: [`site.test:${port}`],
  }));
  const headers = { host: "other.test", "proxy-authorization": "x", accept: "a/b" };
  expect(await get("SITE.test.", { method: "POST", headers, body: "hello" })).toBe("302 moved");
  expect(requests).toMatchObject([
    { url: "/a?token=t", body: "hello", headers: { host: `site.test.:${port}`, accept: "a/b" } },
  ]);
  expect(requests[0].headers).not.toHaveProperty("proxy-authorization");
  await until(() => log.length === 2);
  expect(log).toEqual([
    `POST http://site.test.:${port}/a`,
    expect.stringMatching(/^Closed site.test:\d+: sent \d+ bytes, received \d+/),
  ]);
});

test("a name that is not allowed is refused with the reason, and never looked up", async () => {
  const { get, tunnel, lookups, requests, log } = await scene((port) => ({
    network: "allow-list",
    allow: [`*.site.test:${port}`, "web.test"],
  }));
  for (const host of ["site.test", "asite.test", "a.site.test.other.test", "web.test", "127.0.0.1"]) {
    expect(await get(host)).toMatch(/^403 Refused .*not on the allow list/);
    expect((await tunnel(host)).status).toBe(403);
  }
  expect([lookups, requests, log.length]).toEqual([[], [], 10]);
  expect(await get("a.b.site.test")).toBe("302 moved");
});

test("the runner's own address is refused, by any name or spelling, unless the operator lists it", async () => {
  const closed = await scene(() => ({ network: "open", listed: ["127.0.0.1:1", "10.0.0.0/8", "fc00::/7"] }));
  for (const host of ["site.test", "localhost", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]"]) {
    expect(await closed.get(host), host).toMatch(/^403 .*private address/);
    expect((await closed.tunnel(host)).status, host).toBe(403);
  }
  expect(closed.requests).toEqual([]);
  for (const entry of ["site.test", "127.0.0.0/30"]) {
    expect(await (await scene(() => ({ network: "open", listed: [entry] }))).get("site.test")).toBe(
      "302 moved",
    );
  }
});

test("only addresses of the internet at large are public", () => {
  const others = `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.0.1 192.0.0.1 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1 fd00::1 fe80::1 fec0::1 ff02::1`;
  expect(others.split(/\s+/).filter((address) => isPublicAddress(address, []))).toEqual([]);
  expect(["172.32.0.1", "2a00::1"].map((address) => isPublicAddress(address, []))).toEqual([true, true]);
  expect(isPublicAddress("::ffff:172.32.0.1", ["172.32.0.1"])).toBe(false);
});

test("a blocked page takes its site with it, on any track, and cannot be had by its address", () => {
  const blocked = ["https://www.Papers.test/abs/1", "code.test/lab/answer"];
  const why = (policy, host, port = 443) =>
    new Rules({ blocked, ...policy }, { privateHosts: [], mirrors: NO_MIRRORS }).whyNot({ host, port });
  const open = { network: "open" };
  for (const host of ["papers.test", "export.papers.test", "code.test"])
    expect(why(open, host)).toMatch("task blocks that");
  expect(why({ network: "allow-list", allow: ["code.test"] }, "code.test")).toMatch("task blocks that");
  expect(why(open, "203.0.113.9")).toMatch("by its name");
  expect(why(open, "newspapers.test", 25)).toMatch("mail");
  expect(why({ network: "none" }, "newspapers.test")).toMatch("no network");
  expect(why(open, "newspapers.test")).toBeNull();
  expect(why({ network: "allow-list", allow: ["model-hubs"] }, "cdn.hf.co")).toBeNull();
});

test("an operator's mirror is allowed and blocked with its index", () => {
  const mirrors = { npm: "http://[::1]:4873/", pip: "https://pip.test/simple" };
  const places = [
    { host: "::1", port: 4873 },
    { host: "pip.test", port: 443 },
  ];
  const reachable = (policy) =>
    places.map((place) => new Rules(policy, { privateHosts: [], mirrors }).whyNot(place) === null);
  expect(reachable({ network: "allow-list", allow: ["package-indexes"] })).toEqual([true, true]);
  expect(reachable({ network: "allow-list", allow: ["pypi.org"] })).toEqual([false, true]);
  expect(reachable({ network: "open", blocked: ["https://pypi.org/project/answer"] })).toEqual([true, false]);
});

test("a tunnel carries bytes both ways, but no TLS greeting for a blocked site", async () => {
  const { tunnel, log } = await scene(() => ({
    network: "open",
    blocked: ["papers.test"],
    listed: ["site.test"],
  }));
  const heard = [];
  const port = await listen(
    createServer((socket) =>
      socket.on("error", () => undefined).once("data", (bytes) => heard.push(bytes) && socket.end("bye")),
    ),
  );
  expect(await text((await tunnel("site.test", port)).socket.end("plain"))).toBe("bye");
  const old = { minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "DEFAULT@SECLEVEL=0" };
  for (const [servername, options] of [["papers.test"], ["papers.test", old], ["site.test"], [""]]) {
    const { socket } = await tunnel("site.test", port);
    await new Promise((resolve) => connectTls({ socket, servername, ...options }).on("error", resolve));
  }
  expect(heard.map((bytes) => [bytes[0], bytes.includes("site.test")])).toEqual([
    [112, false],
    [22, true],
    [22, false],
  ]);
  expect(log.filter((line) => line.startsWith("Refused"))).toEqual(
    Array(2).fill(expect.stringContaining("TLS greeting")),
  );
});

test("a host that is down gets 502, and what is no proxy request gets 400", async () => {
  const { site, get, door } = await scene(() => ({ network: "open" }));
  await new Promise((resolve) => site.close(resolve));
  expect(await get("site.test")).toMatch(/^502 Could not reach site.test:\d+: ECONNREFUSED/);
  for (const line of [
    "GET / HTTP/1.0",
    "GET ftp://site.test/ HTTP/1.0",
    "CONNECT a@site.test:80 HTTP/1.0",
    "CONNECT site.test:99999 HTTP/1.0",
  ]) {
    expect(await text(connect(door, "127.0.0.1").end(`${line}\r\n\r\n`)), line).toMatch(/^HTTP\/1.1 400/);
  }
});

describe("a site that answers oddly", () => {
  /** `ask` sends bytes as they are, and gives all that comes back. */
  async function oddSite(answer, options) {
    const sockets = [];
    const site = createServer({ allowHalfOpen: true }, (socket) => {
      sockets.push(socket.on("error", () => undefined).once("data", () => answer(socket)));
    });
    onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
    const port = await listen(site);
    const { door, ...rest } = await scene(() => ({
      network: "open",
      listed: [`127.0.0.1:${port}`],
      options,
    }));
    const head = (more) => `POST http://site.test:${port}/ HTTP/1.1\r\nhost: site.test\r\n${more}\r\n`;
    const open = () => connect(door, "127.0.0.1");
    const ask = (before = "") => {
      const client = open();
      client.write(before + head("connection: close\r\n"));
      return text(client);
    };
    return { ...rest, port, sockets, head, open, ask };
  }
  const named = 'content-disposition: attachment; filename="données 数据.csv"';

  test.for([
    ["a file name beyond ASCII", `200 OK\r\ncontent-length: 2\r\n${named}\r\n\r\nhi`, named],
    ["more bytes than it said", "200 OK\r\ncontent-length: 2\r\n\r\nhi there", /\r\n\r\nhi$/],
    ["another protocol", "101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n", /^HTTP.1.1 502/],
  ])("with %s", async ([, reply, expected]) => {
    const { ask } = await oddSite((socket) => socket.end(`HTTP/1.1 ${reply}`));
    expect(await ask()).toMatch(expected);
  });

  test("with a reset does not make half a download look whole", async () => {
    const { open, head, sockets } = await oddSite((socket) => socket.write("HTTP/1.0 200 OK\r\n\r\nhalf"));
    const client = open().setEncoding("utf8");
    let got = "";
    client.on("data", (piece) => (got += piece)).write(head("connection: close\r\n"));
    await until(() => got.includes("half"));
    sockets[0].resetAndDestroy();
    await once(client, "close");
    expect(got).toMatch(/half\r\n$/);
  });

  test("before an upload has ended lets the client go on", async () => {
    const { ask, head } = await oddSite((socket) =>
      socket.pause().end("HTTP/1.1 413 No\r\ncontent-length: 0\r\n\r\n"),
    );
    const upload = head("content-length: 8000000\r\n") + "a".repeat(8_000_000);
    expect((await ask(upload)).match(/HTTP.1.1 413/g)).toHaveLength(2);
  });

  test("or never, holds no connection once its clients have gone", async () => {
    const { open, head, tunnel, port, log } = await oddSite(() => undefined, { patienceMs: 20 });
    const count = (word) => log.filter((line) => line.startsWith(word)).length;
    const [idle, gone, hasty] = [await tunnel("site.test", port), await tunnel("site.test", port), open()];
    hasty.write(head("").repeat(3));
    await until(() => count("POST") > 0);
    for (const client of [gone.socket, hasty]) client.destroy();
    await until(() => count("Closed") === 2);
    expect([count("POST"), idle.socket.destroyed]).toEqual([1, false]);
  });
});

test("jobs look up one name at a time, in turns", async () => {
  const asked = [];
  let [now, most] = [0, 0];
  const resolve = async (host) => {
    most = Math.max(most, ++now);
    await new Promise((done) => setImmediate(done, asked.push(host)));
    now--;
  };
  const [busy, other] = [takingTurns(resolve), takingTurns(resolve)];
  await Promise.all([busy("a"), busy("a"), busy("b"), busy("c"), other("z")]);
  expect([asked.join(""), most]).toEqual(["azbc", 1]);
});

describe.runIf(available("bubblewrap"))("from a sandbox", () => {
  const box = useSandbox("bubblewrap");

  test("npm and git find the proxy by themselves, and there is no way round it", async () => {
    const { proxy, port, requests, log } = await scene((port) => ({
      ...{ network: "allow-list", allow: ["package-indexes"], listed: [] },
      mirrors: { npm: `http://mirror.test:${port}/npm/`, pip: null },
    }));
    const direct = `require("net").connect(${port}, "127.0.0.1").on("error", (error) => console.log(error.code))`;
    const { output } = await box.run(
      `npm view thing --no-update-notifier --fetch-retries=0; git ls-remote https://code.test/a; node -e '${direct}'`,
      { doors: [proxy.door], variables: proxy.variables },
    );
    expect(requests.map(({ url }) => url)).toEqual(["/npm/thing"]);
    expect(log).toContain("Refused other.test:80, as it is not on the allow list.");
    expect(log).toContain("Refused code.test:443, as it is not on the allow list.");
    expect(output).toMatch(/ECONNREFUSED\n$/);
  });
});
