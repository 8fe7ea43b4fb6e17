import { benchmarks } from "@/lib/db";
import type { Context } from "../context";

export const benchmarkNames = ({ db }: Context) =>
  db.select({ slug: benchmarks.slug, name: benchmarks.name }).from(benchmarks).orderBy(benchmarks.slug);
