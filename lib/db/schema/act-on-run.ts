import { bigserial, uuid } from "drizzle-orm/pg-core";
import { users } from "./accounts";
import { time } from "./columns";
import { runId } from "./results";

/** Who did something about which run, and when. */
export const actOnRun = () => ({
  id: bigserial({ mode: "number" }).primaryKey(),
  runId: runId(),
  userId: uuid()
    .notNull()
    .references(() => users.id),
  createdAt: time().notNull(),
});
