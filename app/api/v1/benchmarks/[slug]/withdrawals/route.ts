import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listWithdrawals } from "@/lib/services/ledger/withdrawals";

export const GET = serve(endpoints.listWithdrawals, ({ ctx, params, query }) =>
  listWithdrawals(ctx, params.slug, query),
);
