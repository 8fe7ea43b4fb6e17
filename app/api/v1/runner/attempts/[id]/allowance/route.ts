import { postedToAttempt } from "@/lib/http/signed";
import { changeAllowance } from "@/lib/services/spending/allowance";

export const POST = postedToAttempt(changeAllowance);
