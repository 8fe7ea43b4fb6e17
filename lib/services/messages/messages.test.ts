import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { Bell } from "@/lib/queue/bell";
import { systemClock } from "@/runner/clock";
import { PortalClient } from "@/runner/portal/client";
import { poll } from "@/runner/portal/polling";
import { useQueue } from "../queue/testing/scene";
import { ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";
import { until } from "../testing/until";

const portal = usePortal();
const { lab, bench, runnerWith } = useQueue(portal);

const ask = (runner, json) => runner.request("POST", "/runner/poll", JSON.stringify(json));
const listed = async (query = "") => (await portal.maintainer.read(`/messages${query}`)).items;

function polling(runner, receive) {
  const clock = { ...systemClock, now: portal.ctx.clock.now };
  const settings = { portalUrl: portal.url, id: runner.id, secrets: runner.secrets };
  const log = pino({ level: "silent" });
  const poller = poll(settings, { portal: new PortalClient(settings, clock), clock, log, receive });
  onTestFinished(poller.close);
  return poller;
}

test("a polled message comes until its own runner has stored it, and then only if it is redelivered", async () => {
  await bench(1);
  const runner = await runnerWith({ url: null });
  const { id: submission } = await ok(lab.submit());
  const [lostReply] = (await ok(ask(runner, { waitSec: 0 }))).messages;
  const id = lostReply.headers["webhook-id"];
  const stranger = await runnerWith({ url: null, slots: 0 }, { name: "stranger" });
  expect(await ok(ask(stranger, { answers: [{ id, status: 202 }], waitSec: 0 }))).toEqual({ messages: [] });

  const receive = vi.fn().mockRejectedValueOnce(new Error("ENOSPC")).mockResolvedValue("accepted");
  const poller = polling(runner, receive);
  await until(async () => (await listed())[0].state === "delivered");
  expect((await listed("?trouble=true"))[0].tries.map(({ status }) => status)).toEqual([500, 202]);

  await ok(portal.maintainer.post(`/messages/${id}/redeliver`));
  await until(async () => (await listed())[0].tryCount === 3);
  await ok(lab.post(`/submissions/${submission}/cancel`));
  await until(async () => (await listed()).every(({ state }) => state === "delivered"));
  await poller.close();
  const request = [id, JSON.parse(lostReply.body)];
  expect(receive.mock.calls).toMatchObject([
    request,
    request,
    request,
    [expect.any(String), { type: "run.cancelled" }],
  ]);
  expect((await listed()).map(({ state }) => state)).toEqual(["delivered", "delivered"]);
  expect(runner.deliveries).toEqual([]);
  expect(await portal.maintainer.post(`/messages/${id}/redeliver`)).toMatchObject(refused(409, /has ended/));
});

test("a held poll is woken by a message, and ended by a shutdown; a runner that starts to listen misses nothing", async () => {
  await bench(1);
  const { queue } = portal.ctx;
  const bell = new Bell();
  portal.ctx.queue = { ...queue, bell };
  onTestFinished(() => void (portal.ctx.queue = queue));
  // With no second look, only the bell can end the wait.
  const listen = vi.spyOn(bell, "listen");
  listen.mockImplementation((id) => Bell.prototype.listen.call(bell, id, 2 ** 30));
  const hold = async (runner) => {
    listen.mockClear();
    const reply = ask(runner, {});
    await until(() => listen.mock.calls.length > 0);
    return { reply };
  };

  const runner = await runnerWith({ url: null });
  const woken = await hold(runner);
  await ok(lab.submit());
  expect((await ok(woken.reply)).messages).toHaveLength(1);
  await ok(runner.hello({ url: runner.url }));
  await runner.complete(1);

  const ended = await hold(runner);
  bell.close();
  expect(await ended.reply).toMatchObject(refused(503, /stopping/));
});
