import type { RulesView } from "@/lib/contracts/api/rules";
import { Badge } from "../ui/badge";

export const RulesStateBadge = ({ state }: Pick<RulesView, "state">) => (
  <Badge alarm={state === "closed"}>{state === "upcoming" ? "not open yet" : state}</Badge>
);
