import { askedOfAttempt, postedToAttempt } from "@/lib/http/signed";
import { knownReplies, receiveSteps } from "@/lib/services/trajectories/receive";

export const GET = askedOfAttempt(knownReplies);
export const POST = postedToAttempt(receiveSteps);
