import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { restoreEntry } from "@/lib/services/ledger/withdraw";

export const POST = serve(endpoints.restoreEntry, ({ ctx, actor, params }) =>
  restoreEntry(ctx, actor, params.id),
);
