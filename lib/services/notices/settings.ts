import { eq } from "drizzle-orm";
import { only, users } from "@/lib/db";
import { requireFullAccess, requireUser, type Actor } from "../actor";
import type { Context } from "../context";

export async function getNoticeSettings({ db }: Context, actor: Actor) {
  const me = eq(users.id, requireUser(actor).userId);
  return only(await db.select({ enabled: users.notices }).from(users).where(me));
}

export async function setNoticeSettings({ db }: Context, actor: Actor, { enabled }: { enabled: boolean }) {
  const me = eq(users.id, requireFullAccess(actor).userId);
  await db.update(users).set({ notices: enabled }).where(me);
  return { enabled };
}
