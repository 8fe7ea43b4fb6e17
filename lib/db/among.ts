import { sql, type Column } from "drizzle-orm";

/** Whether a column holds one of these ids. It takes one parameter, however many there are. */
export const among = (column: Column, ids: readonly string[]) =>
  sql`${column} in (select json_array_elements_text(${JSON.stringify(ids)}::text::json)::uuid)`;
