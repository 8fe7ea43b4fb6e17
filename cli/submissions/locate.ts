import { Argument, InvalidArgumentError } from "commander";
import { idSchema, webUrlSchema } from "@/lib/contracts/common";
import { portalAt } from "../portal/address";
import type { Portal } from "../portal/connect";

/** What an argument names: a submission, an entry or a run. */
export interface Located {
  id: string;
  /** Known only if it was named by its page. */
  portalUrl: string | null;
}

export const submissionUrl = (portal: Portal, id: string) => `${portal.url}/submissions/${id}`;

/** An id, or the address of a page in one of `folders`. */
function idArgument(whose: string, ...folders: string[]) {
  const argument = new Argument("<id>", `${whose} id, or the address of its page`);
  return argument.argParser((text) => locate(text, folders, whose));
}

export const submissionArgument = () => idArgument("a submission's", "submissions");
export const entryArgument = () => idArgument("an entry's", "entries");
export const runOrSubmissionArgument = () => idArgument("a run's or a submission's", "runs", "submissions");

function locate(text: string, folders: string[], whose: string): Located {
  const given = text.trim();
  const isPage = webUrlSchema.safeParse(given).success;
  const id = idSchema.safeParse(
    isPage ? new RegExp(`/(?:${folders.join("|")})/([^/]+)`).exec(new URL(given).pathname)?.[1] : given,
  );
  if (!id.success) throw new InvalidArgumentError(`Give ${whose} whole id, or the address of its page.`);
  return { id: id.data.toLowerCase(), portalUrl: isPage ? portalAt(given) : null };
}
