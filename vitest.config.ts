import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Many tests start real processes and servers. The limit only catches a hang: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // Starting a process costs time in proportion to the worker's memory.
    execArgv: ["--heap-growing-percent=40"],
    // A worker loads the source once for all its files. So a test must undo what it does to the process.
    isolate: false,
    unstubEnvs: true,
    // GitHub's client reads this when it is imported. No test may reach the real API, or a proxy on the way to it.
    env: { GITHUB_API_URL: "http://127.0.0.1:1" },
  },
});
