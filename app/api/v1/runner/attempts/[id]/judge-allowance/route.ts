import { postedToAttempt } from "@/lib/http/signed";
import { changeJudgeAllowance } from "@/lib/services/judging/allowance";

export const POST = postedToAttempt(changeJudgeAllowance);
