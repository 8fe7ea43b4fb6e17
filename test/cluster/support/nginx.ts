import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { skipping } from "../../../runner/testing/available";
import { onPath } from "../../../scripts/steps.mjs";
import { ROOT, scratchFolder } from "../../support/portal";
import { freePorts } from "./ports";

const NGINX = onPath("nginx") ?? ["/usr/sbin/nginx"].find(existsSync);

export const lacksNginx = () => !(NGINX && onPath("openssl")) && skipping("nginx and openssl");

/** The shipped file, with the changes that an operator makes. One that no longer applies is an error. */
function shipped(changes) {
  return changes.reduce(
    (text, [from, to]) => {
      const changed = text.replaceAll(from, to);
      if (changed === text) throw new Error(`deploy/nginx.conf no longer has ${from}`);
      return changed;
    },
    readFileSync(path.join(ROOT, "deploy", "nginx.conf"), "utf8"),
  );
}

/**
 * A real nginx on deploy/nginx.conf. Its address comes first, for the portals' ASSAY_PUBLIC_URL; `start` then takes
 * their ports. `caFile` is what NODE_EXTRA_CA_CERTS needs.
 */
export async function prepareNginx() {
  const dir = scratchFolder();
  const file = (name) => path.join(dir, name);
  const [port, plainPort] = await freePorts(2);
  const certificate = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=assay-test
    -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem`;
  execFileSync("openssl", certificate.split(/\s+/), { cwd: dir, stdio: "ignore" });
  let ended, child;

  return {
    url: `https://127.0.0.1:${port}`,
    /** Where plain HTTP is sent on to HTTPS. */
    plainUrl: `http://127.0.0.1:${plainPort}`,
    caFile: file("fullchain.pem"),
    accessLog: () => readFileSync(file("assay.log"), "utf8"),

    async start(portalPorts) {
      const site = shipped([
        [/server 127\.0\.0\.1:3000(.*)/g, portalPorts.map((at) => `server 127.0.0.1:${at}$1`).join("\n")],
        ["listen 80;", `listen 127.0.0.1:${plainPort};`],
        ["listen 443 ssl http2;", `listen 127.0.0.1:${port} ssl http2;`],
        ["/etc/ssl/assay", dir],
        ["/var/log/nginx", dir],
      ]);
      const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map((kind) => `${kind}_temp_path ${file(kind)};`)
        .join("\n");
      // One process, so that nothing outlives the test's own child.
      const main = `daemon off; master_process off; pid ${file("pid")}; events {}`;
      writeFileSync(file("nginx.conf"), `${main}\nhttp {\naccess_log off;\n${temporary}\n${site}\n}`);
      child = spawn(NGINX, ["-p", dir, "-c", file("nginx.conf"), "-e", file("error.log")], {
        stdio: "ignore",
      });
      ended = once(child, "exit");
      // It writes this once it listens.
      while (!existsSync(file("pid"))) {
        if (child.exitCode !== null) throw new Error(readFileSync(file("error.log"), "utf8"));
        await sleep(10);
      }
    },

    async stop() {
      child?.kill();
      await ended;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
