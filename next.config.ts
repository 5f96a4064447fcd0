import type { NextConfig } from "next";

/** Read by the build only. The server takes the copy that the build leaves in `.next`. */
const config: NextConfig = {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `tsc` runs in CI. Checking here too would slow everyone's first start.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: process.cwd() },
  experimental: { authInterrupts: true, serverActions: { bodySizeLimit: "8mb" } },
};

export default config;
