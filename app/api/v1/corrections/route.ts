import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listCorrections } from "@/lib/services/corrections/list";

export const GET = serve(endpoints.listCorrections, ({ ctx, actor, query }) =>
  listCorrections(ctx, actor, query),
);
