import { sql } from "drizzle-orm";
import { trajectoryTexts as texts } from "@/lib/db";
import type { Context } from "../context";
import { textsOf } from "./scan";

const AROUND_CHARS = 160;

export interface Match {
  step: number;
  part: number;
  /** Where it ends, in code points. */
  end: number;
  excerpt: string;
}

/** The first match in each text of some steps. A text's pieces are joined, so that a match may span two. */
export function findText(ctx: Context, id: number, numbers: number[], q: string): Promise<Match[]> {
  const whole = sql<string>`string_agg(${texts.text}, '' order by ${texts.piece})`;
  const found = ctx.db
    .select({
      step: texts.step,
      part: texts.part,
      whole: whole.as("whole"),
      at: sql<number>`strpos(lower(${whole}), lower(${q}))`.as("at"),
    })
    .from(texts)
    .where(textsOf(id, numbers))
    .groupBy(texts.step, texts.part)
    .as("found");
  return ctx.db
    .select({
      step: found.step,
      part: found.part,
      end: sql`${found.at} + ${q.length}::int`.mapWith(Number),
      excerpt: sql<string>`substr(${found.whole}, ${found.at} - ${AROUND_CHARS}::int, ${q.length + 2 * AROUND_CHARS}::int)`,
    })
    .from(found)
    .where(sql`${found.at} > 0`);
}
