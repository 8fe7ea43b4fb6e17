import { postedToAttempt } from "@/lib/http/signed";
import { handOverFindings } from "@/lib/services/findings/hand-over";

export const POST = postedToAttempt(handOverFindings);
