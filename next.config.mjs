/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` does this, so that a first start does not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // A page that refreshes itself as the portal stops then waits, and does not turn into the browser's error screen.
    useOffline: true,
    // A built server never reads them, and they are five times the size of its code.
    turbopackSourceMaps: process.env.NODE_ENV !== "production",
  },
  images: { unoptimized: true },
};
