import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { setEmbargo } from "@/lib/services/ledger/embargo";

export const PUT = serve(endpoints.setEmbargo, ({ ctx, actor, params, body }) =>
  setEmbargo(ctx, actor, params.id, body),
);
