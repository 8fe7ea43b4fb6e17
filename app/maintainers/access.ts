import { notFound } from "next/navigation";
import { signedInPage } from "@/lib/http/page";

/** To anyone but a maintainer, these pages do not exist. */
export async function maintainersPage(path: string) {
  const page = await signedInPage(path);
  return page.actor.maintainer ? page : notFound();
}
