import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { labSecrets } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { decrypt } from "../crypto";
import { ok, refused } from "../testing/caller";
import { agentFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { resealSecrets } from "./reseal";
import { AGENT, KEY, paidRuns, PRICE, setSecret, TOKEN } from "./testing/scene";

const portal = usePortal();
const { scene, newRunner } = paidRuns(portal);

test("only the runner that holds the attempt gets its secrets, and only those declared", async () => {
  const { lab, submit } = await scene();
  await ok(setSecret(await portal.lab("b"), "OPENAI_API_KEY", "the-key-of-lab-b", "b"));
  const [runner, other] = [await newRunner(), await newRunner("other", 0)];
  await ok(submit());
  const request = await runner.begin();
  expect(request.grant).toEqual({
    models: [{ id: "openai/test", price: PRICE }],
    keys: { openai: "OPENAI_API_KEY" },
    variables: [],
  });

  expect(await ok(runner.secretsFor(request))).toEqual({ secrets: { OPENAI_API_KEY: KEY }, retired: [] });
  expect(await other.secretsFor(request)).toMatchObject(refused(404));
  expect(await lab.get(`/runner/attempts/${request.attempt}/secrets`)).toMatchObject(refused(401));
  const { items } = await lab.read("/labs/a/secrets");
  expect(items.map(({ name, usedAt }) => [name, usedAt !== null])).toEqual([
    ["HF_TOKEN", false],
    ["OPENAI_API_KEY", true],
  ]);
  const stored = await portal.stored();
  const jobs = await portal.ctx.db.execute("select * from pgboss.job");
  expect(JSON.stringify([stored, jobs, items, runner.deliveries, portal.logged])).not.toContain(KEY.slice(8));
  expect(stored.audit_log.join()).toMatch(/secret\.sent/);

  expect(await ok(setSecret(lab, "OPENAI_API_KEY", "a-newer-key"))).toMatchObject({ replaced: true });
  expect(await ok(runner.secretsFor(request))).toEqual({
    secrets: { OPENAI_API_KEY: "a-newer-key" },
    retired: [],
  });
  await ok(lab.delete("/labs/a/secrets/OPENAI_API_KEY"));
  expect(await ok(runner.secretsFor(request))).toEqual({ secrets: {}, retired: [] });
  await runner.end(request, 0.5);
  expect(await runner.secretsFor(request)).toMatchObject(refused(409));
});

test("a variable that is replaced or deleted can be scrubbed until its attempt ends", async () => {
  const { lab, submit } = await scene();
  const runner = await newRunner();
  await ok(submit({ secrets: ["HF_TOKEN"] }));
  const request = await runner.begin();
  await ok(runner.secretsFor(request));
  await ok(setSecret(lab, "HF_TOKEN", "a-newer-token"));
  const retired = [TOKEN, "a-newer-token"].map((value) => ({ name: "HF_TOKEN", value }));
  await ok(runner.secretsFor(request));
  expect(await ok(runner.secretsFor(request))).toEqual({
    secrets: { HF_TOKEN: "a-newer-token" },
    retired: [retired[0]],
  });
  await ok(lab.delete("/labs/a/secrets/HF_TOKEN"));
  const given = await ok(runner.secretsFor(request));
  expect(given).toEqual({ secrets: {}, retired: expect.arrayContaining(retired) });
  expect((await portal.stored()).attempt_secrets).toHaveLength(2);
  await runner.end(request, 0.5);
  expect((await portal.stored()).attempt_secrets).toEqual([]);
});

test("a model's key is never a variable, whatever it is called", async () => {
  const { lab, submit } = await scene();
  const runner = await newRunner();
  await ok(setSecret(lab, "TEAM_KEY", "the-team-key"));
  const secrets = ["TEAM_KEY", "HF_TOKEN", "OPENAI_API_KEY"];
  const { notices } = await ok(submit({ model: "openai/test", secrets, keys: { openai: "TEAM_KEY" } }));
  const request = await runner.begin();
  expect(request.grant).toMatchObject({ keys: { openai: "TEAM_KEY" }, variables: ["HF_TOKEN"] });
  expect(Object.keys((await ok(runner.secretsFor(request))).secrets).sort()).toEqual([
    "HF_TOKEN",
    "TEAM_KEY",
  ]);
  expect(notices.join()).toMatch(/OPENAI_API_KEY .* is not sent/);
});

test("what is refused says why, never repeats the key, and stores nothing", async () => {
  const { lab, submit } = await scene();
  const before = await portal.stored();
  const holding = (files) => lab.submit(tarGz({ ...agentFiles(), ...files }));
  for (const [request, why] of [
    [() => setSecret(lab, KEY, "a-long-enough-value"), /must be a variable name/],
    [() => setSecret(lab, "PIN", "1234"), /fewer than 8/],
    [() => submit({ secrets: ["HF_TOKN"] }), /needs HF_TOKN.*It has HF_TOKEN.*assay secret set HF_TOKN/],
    [() => submit({ secrets: ["OPENAI_API_KEY"] }), /names no model/],
    [
      () => holding({ "conf/keys.py": `${"#".repeat(16_380)}${KEY}` }),
      /"conf\/keys.py" holds .* OPENAI_API_KEY/,
    ],
    [() => holding({ [TOKEN]: "" }), /name holds .* HF_TOKEN/],
  ]) {
    const reply = await request();
    expect(reply).toMatchObject(refused(400, why));
    expect(reply.body.detail).not.toMatch(/Qm7x|Jb3K/);
  }
  expect(await portal.stored()).toEqual(before);
});

test("a value that is copied to another row does not open", async () => {
  const { lab, submit } = await scene();
  const named = (name) => eq(labSecrets.name, name);
  const [{ sealed }] = await portal.ctx.db.select().from(labSecrets).where(named("OPENAI_API_KEY"));
  await portal.ctx.db.update(labSecrets).set({ sealed }).where(named("HF_TOKEN"));
  expect((await lab.read("/labs/a/secrets")).items).toMatchObject([{ readable: false }, { readable: true }]);
  expect(await submit({ secrets: ["HF_TOKEN"] })).toMatchObject(refused(400, /no longer has/));
});

test("the master key can be rotated and the old one dropped, for runners' secrets too", async () => {
  const { ctx } = portal;
  const { secret } = ctx;
  onTestFinished(() => void (ctx.secret = secret));
  const { submit } = await scene();
  const runner = await newRunner();
  await ok(portal.maintainer.post(`/runners/${runner.id}/secret`, {}));
  await ok(submit({ ...AGENT, secrets: ["OPENAI_API_KEY", "HF_TOKEN"] }));
  const request = await runner.begin();
  const given = await ok(runner.secretsFor(request));
  expect(given.secrets).toEqual({ OPENAI_API_KEY: KEY, HF_TOKEN: TOKEN });

  for (const masterKeys of [["first"], ["second", "first"]]) {
    ctx.masterKeys = masterKeys;
    expect(await resealSecrets(ctx)).toEqual({ resealed: 5, unreadable: 0 });
  }
  Object.assign(ctx, { masterKeys: ["second"], secret: "another installation secret" });
  expect(await resealSecrets(ctx)).toEqual({ resealed: 0, unreadable: 0 });
  expect(await ok(runner.secretsFor(request))).toEqual(given);

  const before = await portal.stored();
  ctx.masterKeys = ["first"];
  expect(await resealSecrets(ctx)).toEqual({ resealed: 0, unreadable: 5 });
  expect(portal.logged.splice(0).at(-1).msg).toMatch(/ASSAY_MASTER_KEYS/);
  expect(await portal.stored()).toEqual(before);
});

test("what the first release encrypted still opens", () => {
  const ctx = { secret: "s".repeat(43), masterKeys: ["a later master key"] };
  expect(decrypt(ctx, "runner 1", "v1.td1gnHy2iktWqrtH.bwOz1EKKRsdOHM7QBkM2gw.HmUrS_qyHoO7dMoGNIs")).toBe(
    "whsec_released",
  );
});
