import { readFileSync, statfsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Tests write many small files, which is quicker in memory. A container's folder there is too small, or runs no script. */
function tempFolderInMemory(): { TMPDIR?: string } {
  if (process.platform !== "linux" || process.env.TMPDIR) return {};
  const mounts = readFileSync("/proc/mounts", "utf8").match(/ \/dev\/shm tmpfs .*/g);
  if (!mounts || mounts.join().includes("noexec")) return {};
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2e9 ? { TMPDIR: "/dev/shm" } : {};
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Many tests start real processes and servers. The limit only catches a hang: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests also wait, for timers and other processes, so one more worker keeps every core busy.
    maxWorkers: availableParallelism() + 1,
    // Most of what a test allocates dies young, so a larger young heap spares most collections.
    execArgv: ["--min-semi-space-size=32", "--max-semi-space-size=32"],
    // A worker loads the source once for all its files. So a test must undo what it does to the process.
    isolate: false,
    unstubEnvs: true,
    env: {
      // GitHub's client reads this when it is imported. No test may reach the real API, or a proxy on the way to it.
      GITHUB_API_URL: "http://127.0.0.1:1",
      // Starting a process costs time in proportion to what the worker holds from malloc. With these, glibc holds less.
      MALLOC_ARENA_MAX: "1",
      MALLOC_MMAP_THRESHOLD_: "131072",
      ...tempFolderInMemory(),
    },
  },
});
