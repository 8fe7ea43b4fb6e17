import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { download, route } from "./respond";

test("a download is read no faster than its client reads, and is closed if that leaves or only asks for its head", async () => {
  let made = 0;
  const source = () =>
    new Readable({
      read() {
        this.push(++made < 1000 ? Buffer.alloc(65_536) : null);
      },
    });
  const [left, unread] = [source(), source()];
  const reader = download({ name: "a", stream: left }).body.getReader();
  await reader.read();
  // The source does no I/O, so a reader that ran ahead would have drained it by then.
  for (let turn = 0; turn < 100; turn++) await nextTurn();
  expect(made).toBeLessThan(10);
  await reader.cancel();
  const answer = route(async () => download({ name: "a", stream: unread }));
  await answer(new Request("http://portal.test", { method: "HEAD" }), { params: {} });
  expect([left.destroyed, unread.destroyed]).toEqual([true, true]);
});
