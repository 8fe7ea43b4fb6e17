import type { NetworkSettings } from "./rules";

export const PROXY_PORT = 7072;

/** What tells the usual programs to use the proxy, and the operator's mirrors. */
export function proxyVariables({ npm, pip }: NetworkSettings["mirrors"]): Record<string, string> {
  const proxy = `http://127.0.0.1:${PROXY_PORT}`;
  const standard = { http_proxy: proxy, https_proxy: proxy, no_proxy: "127.0.0.1,localhost,::1" };
  return {
    ...standard,
    ...Object.fromEntries(Object.entries(standard).map(([name, value]) => [name.toUpperCase(), value])),
    NODE_USE_ENV_PROXY: "1",
    ...(npm && { npm_config_registry: npm }),
    ...(pip && { PIP_INDEX_URL: pip, UV_DEFAULT_INDEX: pip }),
    ...(pip?.startsWith("http:") && { PIP_TRUSTED_HOST: new URL(pip).host }),
  };
}
