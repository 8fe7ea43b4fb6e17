import { jsonb, pgTable } from "drizzle-orm/pg-core";
import type { Admission } from "@/lib/contracts/admission";
import { benchmarkId } from "./benchmarks";

/** A benchmark with no row here has no limits. */
export const admissions = pgTable("admissions", {
  benchmarkId: benchmarkId().primaryKey(),
  rules: jsonb().$type<Admission>().notNull(),
  /** What its benchmark.toml last said, so that loading the same file again undoes no later edit. */
  filed: jsonb().$type<Admission>().notNull(),
});
