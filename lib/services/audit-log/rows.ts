import { and, desc, eq, inArray, isNull, or, sql, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import {
  auditLog,
  benchmarks,
  entries,
  imports,
  labs,
  runners,
  runs,
  submissions,
  tasks,
  taskVersions,
  users,
} from "@/lib/db";
import { isPublic } from "../boards/listing";
import type { Context } from "../context";
import { PUBLIC_ACTS } from "./public-acts";

const said = (key: "benchmark" | "of" | "userId" | "lab") =>
  sql`${auditLog.detail} ->> ${sql.raw(`'${key}'`)}`;

// Not every subject is an id, and a failed cast would fail the query.
const asId = (text: SQL) =>
  sql`case when ${text} ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then (${text})::uuid end`;
const subjectId = asId(sql`${auditLog.subject}`);

const [person, named] = [alias(users, "person"), alias(benchmarks, "named")];

/** Acts from before this was recorded go by what their author is now. */
export const byMaintainer = sql<boolean>`coalesce(${auditLog.asMaintainer}, ${users.maintainer}, false)`;

/** An act on an entry follows the entry's privacy as it is now, and nothing done to a smoke run changes a board. */
export function isShown(ctx: Context): SQL {
  const those = (when: string) =>
    inArray(
      auditLog.action,
      Object.entries(PUBLIC_ACTS).flatMap(([action, act]) => (act.when === when ? [action] : [])),
    );
  const onPublicEntry = and(isPublic(ctx), or(isNull(submissions.id), eq(submissions.smoke, false)));
  return or(
    those("always"),
    and(
      onPublicEntry,
      or(
        those("public now"),
        and(those("public then and now"), sql`${said("benchmark")} is not null`),
        and(those("public now, by a maintainer"), eq(auditLog.asMaintainer, true)),
      ),
    ),
  )!;
}

/** The acts on these entries, their submissions and their runs. */
export const onEntries = (which: SQL) => sql`${auditLog.subject} in (
  select unnest(array[${entries.id}, ${submissions.id}, ${runs.id}])::text from ${entries}
  left join ${submissions} on ${submissions.entryId} = ${entries.id}
  left join ${runs} on ${runs.submissionId} = ${submissions.id}
  where ${which}
)`;

/** It reads only the log's own columns, so that the lines which do not match are never joined to their names. */
export const onBenchmark = ({ id, slug }: { id: string; slug: string }) =>
  or(
    eq(auditLog.subject, id),
    sql`coalesce(${said("benchmark")}, ${said("of")}) = ${slug}`,
    sql`${auditLog.subject} in (select ${imports.id}::text from ${imports} where ${imports.benchmarkId} = ${id})`,
    onEntries(eq(entries.benchmarkId, id)),
  );

/** The log, the newest first, with the present names of whatever each act was done to. */
export function selectActs(ctx: Context, which: SQL | undefined) {
  return ctx.db
    .select({
      act: auditLog,
      by: { id: users.id, name: users.name, email: users.email },
      maintainer: byMaintainer,
      shown: sql<boolean>`coalesce(${isShown(ctx)}, false)`,
      benchmark: { slug: benchmarks.slug, name: benchmarks.name },
      entry: { id: entries.id, name: entries.name },
      submission: submissions.id,
      run: { id: runs.id, number: runs.number },
      task: tasks.slug,
      lab: { slug: labs.slug, name: labs.name },
      runner: runners.name,
      person: { id: person.id, name: person.name, email: person.email },
    })
    .from(auditLog)
    .leftJoin(users, eq(users.id, auditLog.userId))
    .leftJoin(runs, eq(runs.id, subjectId))
    .leftJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .leftJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .leftJoin(submissions, eq(submissions.id, sql`coalesce(${runs.submissionId}, ${subjectId})`))
    .leftJoin(entries, eq(entries.id, sql`coalesce(${submissions.entryId}, ${subjectId})`))
    .leftJoin(imports, eq(imports.id, subjectId))
    .leftJoin(named, eq(named.slug, sql`coalesce(${said("benchmark")}, ${said("of")})`))
    .leftJoin(
      benchmarks,
      eq(
        benchmarks.id,
        sql`coalesce(${entries.benchmarkId}, ${imports.benchmarkId}, ${named.id}, ${subjectId})`,
      ),
    )
    .leftJoin(
      labs,
      eq(labs.id, sql`coalesce(${entries.labId}, ${imports.labId}, ${asId(said("lab"))}, ${subjectId})`),
    )
    .leftJoin(runners, eq(runners.id, subjectId))
    .leftJoin(person, eq(person.id, sql`coalesce(${asId(said("userId"))}, ${subjectId})`))
    .where(which)
    .orderBy(desc(auditLog.id));
}

export type ActRow = Awaited<ReturnType<typeof selectActs>>[number];
