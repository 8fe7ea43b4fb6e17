import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getFailureRates } from "@/lib/services/integrity/failures";

export const GET = serve(endpoints.getFailureRates, ({ ctx, params }) => getFailureRates(ctx, params.slug));
