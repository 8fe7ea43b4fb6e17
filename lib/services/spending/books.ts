import { allowances, judgeAllowances, judgeCalls, modelCalls } from "@/lib/db";

/** Where one kind of spending is booked. The two never mix: a lab pays for its agent, a benchmark for its judges. */
export interface Books {
  calls: typeof modelCalls | typeof judgeCalls;
  allowances: typeof allowances | typeof judgeAllowances;
}

export const AGENT_BOOKS: Books = { calls: modelCalls, allowances };
export const JUDGE_BOOKS: Books = { calls: judgeCalls, allowances: judgeAllowances };
