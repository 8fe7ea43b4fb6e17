import { Refusal } from "@/lib/contracts/errors";
import { labsOf, type UserActor } from "../actor";
import type { Context } from "../context";

export interface ChosenLab {
  id: string;
  slug: string;
  name: string;
  unlimited: boolean;
}

/** The lab that someone submits or imports for. */
export async function chooseLab(ctx: Context, user: UserActor, slug: string | undefined): Promise<ChosenLab> {
  const own = await labsOf(ctx, user);
  if (own.length === 0) {
    throw new Refusal(
      "forbidden",
      "Agents are submitted by labs. Create a lab, or accept an invitation to one.",
    );
  }
  const [lab, ...others] = own.filter((lab) =>
    slug === undefined ? user.tokenLabId === null || lab.id === user.tokenLabId : lab.slug === slug,
  );
  if (lab && others.length === 0) return lab;
  const choices = `Set lab to one of: ${own.map((lab) => lab.slug).join(", ")}.`;
  throw lab
    ? new Refusal("invalid", `You belong to several labs. ${choices}`)
    : new Refusal("forbidden", `You cannot submit for the lab "${slug}". ${choices}`);
}
