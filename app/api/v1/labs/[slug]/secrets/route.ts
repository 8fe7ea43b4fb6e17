import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listSecrets } from "@/lib/services/secrets/list";

export const GET = serve(endpoints.listSecrets, async ({ ctx, actor, params }) => ({
  items: await listSecrets(ctx, actor, params.slug),
}));
