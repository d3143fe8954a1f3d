import type { Area } from "@/lib/area";

export default {
  screens: { "/follow": () => import("./Follow.svelte") },
  settingsSections: [{ id: "setup", label: "setup-title", order: 40, section: () => import("./Setup.svelte") }],
} satisfies Area;
