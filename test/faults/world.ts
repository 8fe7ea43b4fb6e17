import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Closers } from "@/lib/server/closers";
import { seedMigratedDatabase } from "@/lib/services/testing/database";
import { startProvider } from "@/runner/gateway/testing/provider";
import { BENCHMARK, KEY, PRICE, TOKENS_A_CALL } from "./agents";
import { Link } from "./link";
import { buildPrograms, Killed, Program } from "./program";

/** Agents and sandboxes work in real time, and would get little done between ticks that came any faster. */
const LEAST_TICK_MS = 80;

/** The trial's own record, in the portal's transactions, of each time that a run ends or is opened again. */
const WATCH_RUNS = [
  "create table run_changes (id serial, run_id uuid, was text, status text)",
  `create function watch_run() returns trigger language plpgsql as $$ begin
    insert into run_changes (run_id, was, status) values (new.id, old.status, new.status); return null; end $$`,
  "create trigger watch_run after update of status on runs for each row execute function watch_run()",
];

export function unlessKilled(error) {
  if (!(error instanceof Killed)) throw error;
}

/** A portal and two runners, with the links between them and the clock that they share. */
export class World {
  now = Date.now();
  /** Each a program, with its `link` to the portal and its own `provider`. */
  runners = [];
  /** Every request that a link passed on, in order, with the reply if one came. */
  exchanges = [];
  /** Called at each point where a fault could strike. Gives the one that does. */
  reach = () => undefined;
  #closers = new Closers();
  #adminToken = randomBytes(20).toString("hex");

  constructor(dir) {
    this.dir = dir;
    this.clockFile = path.join(dir, "clock", "now");
  }

  get programs() {
    return [this.portal, ...this.runners];
  }

  async open() {
    const built = await buildPrograms();
    this.#closers.add(() => rmSync(built, { recursive: true }));
    const program = (name, script, variables) => {
      const dataDir = path.join(this.dir, name);
      const made = new Program(name, { script: path.join(built, `${script}.mjs`), dataDir, variables });
      this.#closers.add(() => made.kill());
      return made;
    };
    mkdirSync(path.dirname(this.clockFile));
    chmodSync(this.dir, 0o755);
    this.#showClock();

    this.portal = program("portal", "portal", { ASSAY_ADMIN_TOKEN: this.#adminToken });
    for (const name of ["called", "polling"])
      await this.#connect(program(name, "runner", { ASSAY_RUNNER_POLL: String(name === "polling") }));
    const webhook = await this.runners[0].link.listenFor(this.runners[0]);
    this.#closers.add(webhook.close);
    this.portal.variables.WEBHOOK_RELAY = webhook.url;

    await seedMigratedDatabase(this.portal.dataDir);
    await this.portal.start(this.now);
    await this.#furnish();
    await Promise.all(this.runners.map((runner) => runner.start(this.now)));
  }

  close = () => this.#closers.close();

  /** Moves the clock, and waits for what falls due. So a slow machine makes no lease lapse. */
  async pass(seconds) {
    const paced = sleep(LEAST_TICK_MS);
    this.now += seconds * 1000;
    this.#showClock();
    const tick = (program) => program.call("tick", this.now).catch(unlessKilled);
    await tick(this.portal);
    await Promise.all(this.runners.map(tick));
    await paced;
    await Promise.all(this.runners.map(({ link }) => link.settled()));
  }

  sql = (text) => this.portal.call("sql", text);

  asMaintainer = (...request) => this.#request({ authorization: `Bearer ${this.#adminToken}` }, ...request);

  /** With a new session each time, as one would not last the trial. */
  async asLab(...request) {
    const session = await this.portal.call("signIn", this.ownerId);
    return this.#request({ cookie: `assay.session=${session}`, origin: this.portal.url }, ...request);
  }

  async #request(own, method, route, { json, body = JSON.stringify(json), headers } = {}) {
    const { url } = this.portal;
    const lost = (cause) => Promise.reject(this.portal.up ? cause : new Killed("The portal is down."));
    const reply = await fetch(`${url}/api/v1${route}`, {
      method,
      body,
      headers: { ...own, ...headers },
    }).catch(lost);
    const answer = await reply.json().catch(lost);
    if (!reply.ok) throw Object.assign(new Error(`${method} ${route}: ${answer.detail}`), answer);
    return answer;
  }

  async #connect(runner) {
    const reach = (event, moment) => this.reach(runner, event, moment);
    const record = (request) => {
      const exchange = { ...request, runner: runner.name, at: this.now, status: null };
      this.exchanges.push(exchange);
      return (reply) => Object.assign(exchange, reply && { status: reply.status, reply: reply.json });
    };
    runner.link = new Link({ reach, record });
    const relay = await runner.link.listenFor(this.portal);
    runner.provider = await startProvider({
      key: KEY,
      script: () => (reach("model call"), { tokens: { input: 10, output: TOKENS_A_CALL } }),
    });
    this.#closers.add(relay.close);
    this.#closers.add(runner.provider.close);
    Object.assign(runner.variables, {
      ASSAY_URL: relay.url,
      ASSAY_UPSTREAMS: `openai=${runner.provider.url}`,
      ASSAY_SANDBOX: "bubblewrap",
      ASSAY_SANDBOX_FOLDERS: path.dirname(this.clockFile),
      ASSAY_RUNNER_SLOTS: "2",
      ASSAY_CHECKPOINT_SEC: "30",
      ASSAY_GPUS: "none",
    });
    this.runners.push(runner);
  }

  async #furnish() {
    await this.portal.call("addBenchmark", BENCHMARK);
    this.ownerId = await this.portal.call("addUser", "owner@lab.test");
    await this.asLab("POST", "/labs", { json: { name: "lab" } });
    await this.asLab("PUT", "/labs/lab/secrets/OPENAI_API_KEY", { json: { value: KEY } });
    await this.asMaintainer("PUT", "/prices", { json: { id: "openai/m", price: PRICE } });
    for (const statement of ["update labs set unlimited = true", ...WATCH_RUNS]) await this.sql(statement);
    for (const { name, variables } of this.runners) {
      const { id, secret } = await this.asMaintainer("POST", "/runners", { json: { name } });
      Object.assign(variables, { ASSAY_RUNNER_ID: id, ASSAY_RUNNER_SECRET: secret });
    }
  }

  /** Agents read it here. */
  #showClock() {
    writeFileSync(`${this.clockFile}.new`, String(this.now));
    renameSync(`${this.clockFile}.new`, this.clockFile);
  }
}
