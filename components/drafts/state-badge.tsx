import type { DraftState } from "@/lib/contracts/api/drafts";
import { Badge } from "../ui/badge";
import { STATES } from "./wording";

export function DraftStateBadge({ state }: { state: DraftState }) {
  const { name, means } = STATES[state];
  return (
    <Badge alarm={state === "declined"} means={means}>
      {name}
    </Badge>
  );
}
