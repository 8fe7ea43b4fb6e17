import { askedOfAttempt } from "@/lib/http/signed";
import { handOverDossier } from "@/lib/services/inspections/dossier";

export const GET = askedOfAttempt(handOverDossier);
