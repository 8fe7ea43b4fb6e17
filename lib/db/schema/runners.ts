import { boolean, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { Gpu } from "@/lib/contracts/gpus";
import { SANDBOXES } from "@/lib/contracts/protocol";
import type { SchedulerView } from "@/lib/contracts/scheduler";
import { id, time } from "./columns";

export const runners = pgTable("runners", {
  id: id(),
  name: text().notNull().unique(),
  /** Encrypted. The previous secret is honoured until `previousSecretExpiresAt`. */
  secret: text().notNull(),
  previousSecret: text(),
  previousSecretExpiresAt: time(),
  /** The runner that `assay serve` starts beside the portal. */
  local: boolean().notNull().default(false),
  /** A maintainer has asked that it get no more work. */
  drained: boolean().notNull().default(false),
  // From here to `lastSeenAt`: its last hello.
  url: text(),
  slots: integer().notNull().default(0),
  sandbox: text({ enum: SANDBOXES }),
  advice: text(),
  protocol: integer().notNull().default(1),
  version: text(),
  gpus: jsonb().$type<Gpu[]>().notNull().default([]),
  scheduler: jsonb().$type<SchedulerView>(),
  providers: jsonb().$type<string[]>().notNull().default([]),
  datasets: jsonb().$type<string[]>().notNull().default([]),
  draining: boolean().notNull().default(false),
  freeDiskMb: integer(),
  lastSeenAt: time(),
  createdAt: time().notNull(),
  revokedAt: time(),
});

export const runnerId = () =>
  uuid()
    .notNull()
    .references(() => runners.id);
