import { Argument, InvalidArgumentError } from "commander";
import { idSchema, webUrlSchema } from "@/lib/contracts/common";
import { portalAt } from "../portal/address";
import type { Portal } from "../portal/connect";

export interface SubmissionRef {
  id: string;
  /** Known only if it was named by its page. */
  portalUrl: string | null;
}

export const pageOf = (portal: Portal, id: string) => `${portal.url}/submissions/${id}`;

export const submissionArgument = () =>
  new Argument("<id>", "a submission's id, or the address of its page").argParser((text) =>
    locate(text, "submissions", "a submission's"),
  );

export const entryArgument = () =>
  new Argument("<id>", "an entry's id, or the address of its page").argParser((text) =>
    locate(text, "entries", "an entry's"),
  );

function locate(text: string, folder: string, whose: string): SubmissionRef {
  const given = text.trim();
  const isPage = webUrlSchema.safeParse(given).success;
  const id = idSchema.safeParse(
    isPage ? new RegExp(`/${folder}/([^/]+)`).exec(new URL(given).pathname)?.[1] : given,
  );
  if (!id.success) throw new InvalidArgumentError(`Give ${whose} whole id, or the address of its page.`);
  return { id: id.data.toLowerCase(), portalUrl: isPage ? portalAt(given) : null };
}
