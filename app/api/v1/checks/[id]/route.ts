import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getCheck } from "@/lib/services/checks/get";

export const GET = serve(endpoints.getTaskCheck, ({ ctx, actor, params }) => getCheck(ctx, actor, params.id));
