import { Refusal } from "@/lib/contracts/errors";

export class Damaged extends Refusal {
  constructor(
    readonly reason: string,
    cause?: unknown,
  ) {
    super("invalid", `The archive is damaged or cut short: ${reason}. Make it afresh and send it again.`, {
      cause,
    });
  }
}

export const damaged = (reason: string, cause?: unknown) => new Damaged(reason, cause);
