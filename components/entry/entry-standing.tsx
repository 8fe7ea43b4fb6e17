import type { EntryView } from "@/lib/contracts/api/boards";
import { WithdrawalNote } from "../board/withdrawn-entries";
import { Notice } from "../ui/notice";
import { Time } from "../ui/time";

/** Says why an entry is on no board, where its reader may not know. */
export function EntryStanding({ entry }: { entry: EntryView }) {
  const { visibility, embargoUntil, canManage, withdrawn, ledger } = entry;
  const withdrawal = withdrawn ? ledger?.withdrawals.at(-1) : undefined;
  const reviewing = visibility === "private" && !canManage;
  if (!withdrawal && !embargoUntil && !reviewing) return null;
  return (
    <Notice>
      {reviewing && (
        <p>You are reading this through a link for reviewers. It is not public, so keep it to yourself.</p>
      )}
      {embargoUntil && (
        <p>
          Under embargo until <Time at={embargoUntil} />. It then joins the public board, with all its runs.
        </p>
      )}
      {withdrawal && (
        <p>
          <WithdrawalNote {...withdrawal} />
        </p>
      )}
    </Notice>
  );
}
