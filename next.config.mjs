/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this, so that a first start does not wait for it.
  typescript: { ignoreBuildErrors: true },
  // A page that refreshes itself as the portal stops then waits, and does not turn into the browser's error screen.
  experimental: { useOffline: true },
  images: { unoptimized: true },
  headers: () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Content-Type-Options", value: "nosniff" },
        // Invitation and sign-in links hold tokens, which must not travel on to other sites.
        { key: "Referrer-Policy", value: "same-origin" },
      ],
    },
    {
      // A header set here wins over a route's own. The embedded board, which alone may be framed, and the
      // SVG files each send a policy that allows no script at all.
      source: "/:path((?!embed/[^/]+$|api/v1/.*\\.svg$).*)",
      headers: [
        {
          key: "Content-Security-Policy",
          value: "frame-ancestors 'none'; object-src 'none'; base-uri 'none'",
        },
      ],
    },
  ],
};
