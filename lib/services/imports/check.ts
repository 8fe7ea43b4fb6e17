import type { ImportReport, ImportRequest } from "@/lib/contracts/api/imports";
import { requireUser, type Actor } from "../actor";
import type { Context } from "../context";
import { spend } from "../rate-limit";
import { admitImport } from "./admit";
import { planImport } from "./plan";
import { reportImport } from "./report";

export async function checkImport(ctx: Context, actor: Actor, request: ImportRequest): Promise<ImportReport> {
  const user = requireUser(actor);
  if (!user.maintainer) await spend(ctx, "importChecks", user.userId);
  const plan = await planImport(ctx, user, request);
  await admitImport(ctx, plan);
  const report = await reportImport(ctx, plan);
  const entries = report.entries.map((entry) => (entry.isNew ? { ...entry, id: null } : entry));
  return { ...report, id: null, entries };
}
