import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Many tests start real processes and servers. The limit only catches a hang: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // GitHub's client reads this when it is imported. No test may reach the real API, or a proxy on the way to it.
    env: { GITHUB_API_URL: "http://127.0.0.1:1" },
  },
});
