import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listMessages } from "@/lib/services/messages/list";

export const GET = serve(endpoints.listMessages, ({ ctx, actor, query }) => listMessages(ctx, actor, query));
