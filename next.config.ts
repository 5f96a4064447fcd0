import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `tsc` runs in CI. Checking here too would slow everyone's first start.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: process.cwd() },
  experimental: { serverActions: { bodySizeLimit: "8mb" } },
};

export default config;
