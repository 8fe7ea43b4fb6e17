import { portalSettings } from "@/lib/env";
import { createLog } from "@/lib/server/log";
import { listen } from "@/lib/server/web";
import { usePortal } from "@/lib/services/testing/portal";

/** `usePortal`, behind the real web server and the build. NODE_ENV must be "production" before this is imported. */
export function useBuiltPortal() {
  const portal = usePortal(async (closers) => {
    const settings = portalSettings({ PORT: "0", ASSAY_PAGE_CACHE_MB: "0" });
    const { port, serveApp } = await listen(settings, createLog("warn"), false, closers);
    // The context is made once the address is known.
    await serveApp(new Proxy({}, { get: (_, key) => portal.ctx[key] }));
    return `http://127.0.0.1:${port}`;
  });
  return portal;
}
