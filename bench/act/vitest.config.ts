import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["bench/act/*.test.ts"],
    testTimeout: 300_000,
    fileParallelism: false,
    reporters: "verbose",
  },
});
