import { expect, onTestFinished, test, vi } from "vitest";
import { notices } from "@/lib/db";
import { DAY_SEC, transact } from "../context";
import { useQueue } from "../queue/testing/scene";
import { ok } from "../testing/caller";
import { agentArchive } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { notifyLab } from "./notify";
import { MAX_MAIL_TRIES, QUIET_SEC, sendNotices } from "./send";

const portal = usePortal();
const { lab, bench, mails, runnerWith } = useQueue(portal);

test("notices are gathered, retried and sent once, only with their transaction, and only to those who want them", async () => {
  await bench(1);
  const runner = await runnerWith();
  const [submitter] = [await portal.join(lab, "a", "ada@a.test"), await portal.join(lab, "a", "idle@a.test")];
  portal.mails.length = 0;
  await ok(lab.put("/me/notices", { enabled: false }));
  const submit = async (name, query) => {
    const made = await ok(submitter.submit(agentArchive(name), query));
    await runner.complete(1);
    return made;
  };

  const { runs } = await submit("smoke", { smoke: "true" });
  const failing = transact(portal.ctx, async (ctx) => {
    await notifyLab(ctx, { runId: runs[0].id, kind: "held" });
    throw new Error("rolled back");
  });
  await expect(failing).rejects.toThrow("rolled back");
  expect(await portal.ctx.db.$count(notices)).toBe(0);

  await submit("one");
  const send = vi.spyOn(portal.ctx.mailer, "send").mockRejectedValueOnce(new Error("421"));
  onTestFinished(() => send.mockRestore());
  expect([await mails(), await mails()]).toEqual([[], []]);
  portal.pass(60);
  await Promise.all([sendNotices(portal.ctx), sendNotices(portal.ctx)]);
  expect(await mails()).toEqual([expect.stringMatching(/ada@a.test[^]*one on Bench: finished\n/)]);

  await ok(runner.hello());
  for (const name of ["two", "three"]) await submit(name);
  expect(await mails()).toEqual([]);
  portal.pass(QUIET_SEC);
  expect(await mails()).toEqual([expect.stringMatching(/two on Bench: finished \(and 1 more\)[^]*three on/)]);

  await ok(runner.hello());
  await submit("four");
  send.mockClear().mockRejectedValue(new Error("550"));
  for (let day = 0; day < MAX_MAIL_TRIES + 2; day++) {
    portal.pass(DAY_SEC);
    await mails();
  }
  expect(send).toHaveBeenCalledTimes(MAX_MAIL_TRIES);
});
