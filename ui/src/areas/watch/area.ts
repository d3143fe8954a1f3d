import Bell from "@lucide/svelte/icons/bell";
import { commands } from "@/bindings/watch";
import type { Area } from "@/lib/area";

export default {
  screens: { "/alerts": () => import("./Alerts.svelte") },
  navigationEntries: [
    { path: "/alerts", label: "watch-title", icon: Bell, order: 25, getBadgeCount: commands.countWaitingAlerts },
  ],
  settingsSections: [
    { id: "alerts", label: "watch-title", order: 20, section: () => import("./AlertSettings.svelte") },
  ],
} satisfies Area;
