import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { withdrawEntry } from "@/lib/services/ledger/withdraw";

export const POST = serve(endpoints.withdrawEntry, ({ ctx, actor, params, body }) =>
  withdrawEntry(ctx, actor, params.id, body),
);
