import { askedOfAttempt } from "@/lib/http/signed";
import { handOverSecrets } from "@/lib/services/secrets/hand-over";

export const GET = askedOfAttempt(handOverSecrets);
