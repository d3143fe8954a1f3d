import type { ForgeKind } from "@/bindings/settings";

/** The product name of each kind, and the URL of its public service. */
export const FORGE_KINDS: Record<ForgeKind, { name: string; exampleUrl: string }> = {
  github: { name: "GitHub", exampleUrl: "https://github.com" },
  gitea: { name: "Gitea / Forgejo", exampleUrl: "https://codeberg.org" },
  linear: { name: "Linear", exampleUrl: "https://linear.app" },
};
