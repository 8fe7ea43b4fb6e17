import { randomUUID } from "node:crypto";
import { eq, ne } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { instances, type Terms } from "@/lib/db";
import { cutOff, firstToBeat, forgetDisconnected, readPeers, SILENT_SEC } from "@/lib/db/peers";
import { lockSchema } from "@/lib/db/postgres";
import { isBehind } from "@/lib/db/schema-version";
import type { Context } from "../context";
import { disagreements } from "./terms";

interface Self {
  id: string;
  name: string;
  terms: Terms;
}

/** One portal among those on a PostgreSQL database. `db` is a connection of its own, which no request can hold up. */
export class Presence {
  /** When each other portal's beat was last seen to change, by this one's clock. */
  private heard = new Map<string, { beat: string; at: number }>();
  private lastBeat = -Infinity;

  constructor(
    private readonly ctx: Pick<Context, "db" | "clock" | "log">,
    private readonly self: Self,
    private readonly migrationsFolder: string,
  ) {}

  /** Refuses if it does not suit the schema, or a portal that is running. */
  join(): Promise<void> {
    const { self } = this;
    return this.ctx.db.transaction(async (db) => {
      await lockSchema(db);
      await isBehind(db, this.migrationsFolder);
      await forgetDisconnected(db);
      const peers = (await db.select().from(instances)).map((peer) => ({
        ...peer,
        reasons: disagreements(self.terms, peer.terms),
      }));
      const opposed = peers.filter(({ reasons }) => reasons.length > 0);
      const running = await firstToBeat(db, opposed);
      if (running)
        throw new Refusal(
          "conflict",
          `Another portal (${running.name}) is using this database, and this one cannot run beside it. ${running.reasons.join(" ")}`,
        );
      await db.insert(instances).values({ ...self, beat: randomUUID(), startedAt: this.ctx.clock.now() });
    });
  }

  /** Call it every few seconds. It cuts off the portals that have fallen silent, and gives how many. */
  async beat(): Promise<number> {
    const { db, clock, log } = this.ctx;
    const own = eq(instances.id, this.self.id);
    const kept = await db.update(instances).set({ beat: randomUUID() }).where(own).returning();
    // The others took it for gone, and may have changed the terms since.
    if (kept.length === 0) await this.join();

    const peers = await readPeers(db).where(ne(instances.id, this.self.id));
    const now = clock.now().getTime();
    // What kept this portal from the database may have kept them all from it.
    if (now - this.lastBeat > (SILENT_SEC * 1000) / 2) this.heard.clear();
    this.lastBeat = now;
    this.heard = new Map(
      peers.map(({ id, beat }) => {
        const last = this.heard.get(id);
        return [id, last?.beat === beat ? last : { beat, at: now }];
      }),
    );
    const silent = peers.filter(({ id }) => now - this.heard.get(id)!.at >= SILENT_SEC * 1000);
    for (const { id, name } of silent) {
      await cutOff(db, id);
      log.warn({ portal: name }, "Another portal has fallen silent, and was cut off from the database");
    }
    return silent.length;
  }

  async leave(): Promise<void> {
    await this.ctx.db.delete(instances).where(eq(instances.id, this.self.id));
  }
}
