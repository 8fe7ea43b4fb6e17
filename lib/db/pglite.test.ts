import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { milestones } from ".";
import { openPglite } from "./pglite";
import { isBehind } from "./schema-version";

test("a commit is synced to disk before it returns and survives reopening, and a later version's database is refused", async () => {
  const dir = path.join(tempDir(), "db");
  // What an interrupted first start leaves behind.
  fs.mkdirSync(`${dir}.new/base`, { recursive: true });
  const first = await openPglite(dir, ownPath("drizzle"));

  const synced = new Set();
  const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((fd) => void synced.add(fs.fstatSync(fd).ino));
  onTestFinished(() => spy.mockRestore());
  await first.db.insert(milestones).values({ name: "kept", reachedAt: new Date() });
  spy.mockRestore();
  const logFiles = fs
    .readdirSync(path.join(dir, "pg_wal"))
    .map((name) => fs.statSync(path.join(dir, "pg_wal", name)).ino);
  expect(logFiles.some((inode) => synced.has(inode))).toBe(true);

  await expect(first.script("select 1; select no_such_function()")).rejects.toThrow(/no_such_function/);
  expect(await first.script("select 1; select 2 as last")).toEqual([{ last: 2 }]);
  await first.close();

  const second = await openPglite(dir, ownPath("drizzle"));
  onTestFinished(second.close);
  expect(await second.db.select({ name: milestones.name }).from(milestones)).toEqual([{ name: "kept" }]);

  await second.script("update drizzle.__drizzle_migrations set created_at = created_at + 1");
  await expect(isBehind(second.db, ownPath("drizzle"))).rejects.toThrow("A later version of Assay");
});
