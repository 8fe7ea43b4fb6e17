import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { checkImport } from "@/lib/services/imports/check";

export const POST = serve(endpoints.checkImport, ({ ctx, actor, body }) => checkImport(ctx, actor, body));
