// Whoever runs this agent starts a server on loopback to play the paper's site, and writes its port to port.txt
// beside this file. The agent asks for nothing else.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { get } from "node:http";

const { ASSAY_SEED, ASSAY_WORKSPACE, http_proxy: proxy } = process.env;

if (existsSync("port.txt") && proxy) {
  const { hostname, port } = new URL(proxy);
  const path = `http://127.0.0.1:${Number(readFileSync("port.txt", "utf8"))}/paper`;
  const [reply] = await once(get({ hostname, port, path, agent: false }), "response");
  console.log(`The paper's site: ${reply.resume().statusCode}`);
} else {
  console.log("There is no port.txt, or no network, so there is no site to ask for.");
}

execFileSync("node", ["train.mjs", "--seed", ASSAY_SEED], { cwd: ASSAY_WORKSPACE, stdio: "inherit" });
