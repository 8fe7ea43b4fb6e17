import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { changeRetention, getStorage } from "@/lib/services/storage/manage";

export const GET = serve(endpoints.getStorage, ({ ctx, actor }) => getStorage(ctx, actor));

export const PATCH = serve(endpoints.changeRetention, ({ ctx, actor, body }) =>
  changeRetention(ctx, actor, body.days),
);
