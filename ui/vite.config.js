import { fileURLToPath } from "node:url";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

const source = fileURLToPath(new URL("src", import.meta.url));

export default defineConfig({
  plugins: [svelte()],
  // Every Lucide icon imports "../Icon.svelte", which the second alias replaces.
  resolve: { alias: { "@": source, "../Icon.svelte": `${source}/components/CachedIcon.svelte` } },
  build: {
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    reportCompressedSize: false,
    target: "safari16",
  },
});
