import process from "node:process";
import { mergeConfig } from "vitest/config";
import viteConfig from "./vite.config.js";

/** Vitest fails when it finds no tests, but exits with 0 when all of them are skipped. */
const requirePassedTest = {
  onTestRunEnd(modules) {
    if (modules.some((module) => !module.children.allTests("passed").next().done)) return;
    console.error("No test passed.");
    process.exitCode = 1;
  },
};

export default mergeConfig(viteConfig, {
  // Selects Svelte's client runtime. The server runtime does not run effects.
  resolve: { conditions: ["browser"] },
  server: { fs: { allow: [".."] } },
  test: {
    include: ["tests/**/*.test.ts"],
    environment: "jsdom",
    env: { TZ: "UTC" },
    setupFiles: ["tests/support/setup.ts"],
    reporters: ["default", requirePassedTest],
    expect: { requireAssertions: true },
    allowOnly: false,
    restoreMocks: true,
    // Importing the components dominates the run time, so the test files share one module graph.
    isolate: false,
    maxWorkers: 1,
    testTimeout: 60_000,
  },
});
