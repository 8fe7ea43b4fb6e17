import { appendFileSync, rmSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { Spool } from "./spool";

let dir;
beforeEach(() => (dir = tempDir()));

const subject = { run: crypto.randomUUID(), attempt: crypto.randomUUID(), taskVersion: "0".repeat(64) };
const event = (sequence) => ({
  id: `msg_${sequence}`,
  text: JSON.stringify({
    type: "run.log",
    timestamp: "2026-01-01T00:00:00Z",
    data: { ...subject, sequence, source: "agent", text: "é\n".repeat(30_000) },
  }),
});

async function drain(spool) {
  const sent = [];
  for (; spool.pending > 0; await spool.acknowledge()) sent.push(await spool.oldest());
  await spool.close();
  return sent;
}

async function withOneOfThreeAcknowledged() {
  const spool = await Spool.open(dir, () => undefined);
  await Promise.all([0, 1, 2].map((sequence) => spool.append(event(sequence))));
  await spool.acknowledge();
  await spool.close();
}

test("a line torn by a crash is dropped, and the next takes its place", async () => {
  await withOneOfThreeAcknowledged();
  appendFileSync(path.join(dir, "events"), 'msg_3 {"type":"run.fini');
  const replayed = [];
  const spool = await Spool.open(dir, ({ data }) => replayed.push(data.sequence));
  await spool.append(event(4));
  expect(replayed).toEqual([0, 1, 2]);
  expect(await drain(spool)).toEqual([event(1), event(2), event(4)]);
});

test("if the record of acknowledgements is lost, everything is sent again under its id", async () => {
  await withOneOfThreeAcknowledged();
  rmSync(path.join(dir, "acknowledged"));
  expect(await drain(await Spool.open(dir, () => undefined))).toEqual([event(0), event(1), event(2)]);
});
