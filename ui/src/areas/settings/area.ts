import Settings from "@lucide/svelte/icons/settings-2";
import type { Area } from "@/lib/area";

export default {
  screens: { "/settings": () => import("./Settings.svelte") },
  navigationEntries: [{ path: "/settings", label: "prefs-title", icon: Settings, order: 90 }],
  settingsSections: [
    { id: "general", label: "prefs-general", order: 10, section: () => import("./GeneralSettings.svelte") },
    { id: "doctor", label: "prefs-doctor", order: 12, section: () => import("./Doctor.svelte") },
    { id: "forges", label: "forge-title", order: 15, section: () => import("./Forges.svelte") },
    { id: "hosts", label: "remote-hosts", order: 18, section: () => import("./Hosts.svelte") },
  ],
} satisfies Area;
