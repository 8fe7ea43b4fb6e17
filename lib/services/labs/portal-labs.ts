import { labs, only } from "@/lib/db";
import type { Context } from "../context";
import type { Lab } from "./access";

/** The portal's own labs. No name makes a slug with an underscore, so no one else can hold these. */
const PORTAL_LABS = {
  examples: { slug: "assay_examples", name: "Assay examples" },
  operator: { slug: "assay_operator", name: "Assay operator" },
  trials: { slug: "assay_trials", name: "Assay checks and regrades" },
};

export const isPortalLabName = (name: string) =>
  Object.values(PORTAL_LABS).some((lab) => lab.name.toLowerCase() === name.toLowerCase());

export async function portalLab({ db, clock }: Context, which: keyof typeof PORTAL_LABS): Promise<Lab> {
  return only(
    await db
      .insert(labs)
      .values({ ...PORTAL_LABS[which], unlimited: true, createdAt: clock.now() })
      .onConflictDoUpdate({ target: labs.slug, set: { unlimited: true } })
      .returning(),
  );
}
