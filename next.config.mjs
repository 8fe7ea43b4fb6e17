/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this, so that a first start does not wait for it.
  typescript: { ignoreBuildErrors: true },
  // A page that refreshes itself as the portal stops then waits, and does not turn into the browser's error screen.
  experimental: { useOffline: true },
  images: { unoptimized: true },
};
