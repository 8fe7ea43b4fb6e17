import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listActs } from "@/lib/services/audit-log/list";

export const GET = serve(endpoints.listActs, ({ ctx, actor, query }) => listActs(ctx, actor, query));
