import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { redeliverMessage } from "@/lib/services/messages/redeliver";

export const POST = serve(endpoints.redeliverMessage, ({ ctx, actor, params }) =>
  redeliverMessage(ctx, actor, params.id),
);
