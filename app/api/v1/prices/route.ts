import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { deletePrice, setPrice } from "@/lib/services/prices/change";
import { pagePrices } from "@/lib/services/prices/list";

export const GET = serve(endpoints.listPrices, ({ ctx, query }) => pagePrices(ctx, query));

export const PUT = serve(endpoints.setPrice, ({ ctx, actor, body }) => setPrice(ctx, actor, body));

export const DELETE = serve(endpoints.deletePrice, ({ ctx, actor, query }) =>
  deletePrice(ctx, actor, query.id),
);
