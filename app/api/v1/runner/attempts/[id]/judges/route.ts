import { askedOfAttempt } from "@/lib/http/signed";
import { handOverJudges } from "@/lib/services/judging/hand-over";

export const GET = askedOfAttempt(handOverJudges);
