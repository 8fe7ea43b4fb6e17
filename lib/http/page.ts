import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { connection } from "next/server";
import { isRefusal } from "@/lib/contracts/errors";
import type { Actor, UserActor } from "@/lib/services/actor";
import type { Context } from "@/lib/services/context";
import { currentPortal, type RunningPortal } from "@/lib/services/portal";
import { actorOfCookies } from "./actor";

/** For a page that is the same for everyone. Waiting for a request keeps `next build` from the database. */
export async function publicPage(): Promise<RunningPortal> {
  await connection();
  return currentPortal();
}

/** For a page that shows more to some than to others. */
export async function personalPage(): Promise<{ ctx: Context; actor: Actor }> {
  const { ctx } = await publicPage();
  return { ctx, actor: await actorOfCookies(ctx, await headers()) };
}

/** Sends a visitor to sign in, and then back to `path`. */
export async function signedInPage(path: string): Promise<{ ctx: Context; actor: UserActor }> {
  const { ctx, actor } = await personalPage();
  if (actor.kind !== "user") redirect(`/sign-in?${new URLSearchParams({ callbackUrl: path })}`);
  return { ctx, actor };
}

export async function orNotFound<Result>(result: Promise<Result>): Promise<Result> {
  try {
    return await result;
  } catch (error) {
    if (isRefusal(error) && error.code === "not-found") notFound();
    throw error;
  }
}
