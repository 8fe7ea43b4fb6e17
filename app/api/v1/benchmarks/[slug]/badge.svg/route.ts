import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getBadge } from "@/lib/services/exports/badge";

export const GET = serve(endpoints.getBadge, ({ ctx, params, query }) => getBadge(ctx, params.slug, query));
