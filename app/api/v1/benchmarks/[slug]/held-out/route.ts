import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listHoldouts } from "@/lib/services/integrity/held-out";

export const GET = serve(endpoints.listHoldouts, ({ ctx, params }) => listHoldouts(ctx, params.slug));
