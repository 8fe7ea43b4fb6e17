import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { collectStorage } from "@/lib/services/storage/collect";

export const POST = serve(endpoints.collectStorage, ({ ctx, actor, body }) =>
  collectStorage(ctx, actor, body),
);
