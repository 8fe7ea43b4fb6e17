import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getNoticeSettings, setNoticeSettings } from "@/lib/services/notices/settings";

export const GET = serve(endpoints.getNoticeSettings, ({ ctx, actor }) => getNoticeSettings(ctx, actor));

export const PUT = serve(endpoints.setNoticeSettings, ({ ctx, actor, body }) =>
  setNoticeSettings(ctx, actor, body),
);
