import { randomBytes } from "node:crypto";
import postgres from "postgres";
import { skipping } from "../../../runner/testing/available";
import { findPostgres, startPostgres as startServer } from "../../../scripts/postgres.mjs";

export { freePort } from "../../../scripts/postgres.mjs";

export const lacksPostgres = () => !findPostgres() && skipping("PostgreSQL");

/** One statement, on a connection of its own. */
export async function query(url, text, values = []) {
  const client = postgres(url, { max: 1, onnotice: () => {} });
  try {
    return [...(await client.unsafe(text, values))];
  } finally {
    await client.end({ timeout: 1 });
  }
}

/** A PostgreSQL server of the test's own, which the test ends with `remove`. */
export async function startPostgres(options = {}) {
  const server = await startServer(options);
  return {
    ...server,
    restart(mode = "fast") {
      server.stop(mode);
      server.start();
    },
    /** The address of a new, empty database on it. */
    async newDatabase() {
      const name = `test_${randomBytes(6).toString("hex")}`;
      await query(server.url, `create database ${name}`);
      return new URL(`/${name}`, server.url).href;
    },
  };
}
