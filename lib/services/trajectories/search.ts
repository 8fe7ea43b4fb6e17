import { type SQL, sql } from "drizzle-orm";
import { trajectoryTexts as texts } from "@/lib/db";
import type { Context } from "../context";
import { textsOf } from "./scan";

const AROUND = { chars: 160, lines: 2 };

export interface Match {
  step: number;
  part: number;
  /** Where it ends, in code points. */
  end: number;
  excerpt: string;
}

/** The first match in each text of some steps. A text's pieces are joined, so that a match may span two. */
export async function findText(ctx: Context, id: number, numbers: number[], q: string): Promise<Match[]> {
  const whole = sql<string>`string_agg(${texts.text}, '' order by ${texts.piece})`;
  const found = ctx.db
    .select({
      step: texts.step,
      part: texts.part,
      whole: whole.as("whole"),
      at: sql<number>`strpos(${folded(whole, q)}, ${folded(sql`${q}`, q)})`.as("at"),
    })
    .from(texts)
    .where(textsOf(id, numbers))
    .groupBy(texts.step, texts.part)
    .as("found");
  const rows = await ctx.db
    .select({
      step: found.step,
      part: found.part,
      at: found.at,
      before: sql<string>`substr(${found.whole}, ${found.at} - ${AROUND.chars}::int, ${AROUND.chars}::int)`,
      rest: sql<string>`substr(${found.whole}, ${found.at}, ${q.length + AROUND.chars}::int)`,
    })
    .from(found)
    .where(sql`${found.at} > 0`);
  return rows.map(({ step, part, at, before, rest }) => ({
    step,
    part,
    end: at + q.length,
    excerpt:
      before
        .split("\n")
        .slice(-AROUND.lines - 1)
        .join("\n") + rest.split("\n", q.split("\n").length + AROUND.lines).join("\n"),
  }));
}

/** In the C locale `lower` knows only ASCII, so the search's other letters are named to it. */
function folded(text: SQL, q: string): SQL {
  const capitals = [...new Set(q.toUpperCase().match(/[^\P{Lu}A-Z\u0130]/gu))];
  const small = capitals.map((letter) => letter.toLowerCase());
  return capitals.length > 0
    ? sql`lower(translate(${text}, ${capitals.join("")}, ${small.join("")}))`
    : sql`lower(${text})`;
}
