import { askedOfAttempt } from "@/lib/http/signed";
import { handOverKey } from "@/lib/services/attempts/hold-lease";

export const GET = askedOfAttempt(handOverKey);
