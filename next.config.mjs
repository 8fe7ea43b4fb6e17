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
    // The cache is large, and only a second build in the same folder gains by it.
    turbopackFileSystemCacheForBuild: !process.env.CI && process.env.npm_lifecycle_event !== "prepare",
    // Loading every route ahead would hold up a server's first requests.
    preloadEntriesOnStart: false,
  },
  images: { unoptimized: true },
};
