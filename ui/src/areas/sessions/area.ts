import Archive from "@lucide/svelte/icons/archive";
import CircleDollarSign from "@lucide/svelte/icons/circle-dollar-sign";
import MessagesSquare from "@lucide/svelte/icons/messages-square";
import type { Area } from "@/lib/area";

export default {
  screens: {
    "/sessions": () => import("./Sessions.svelte"),
    "/sessions/view": () => import("./Session.svelte"),
    "/costs": () => import("./Costs.svelte"),
    "/archive": () => import("./Archive.svelte"),
  },
  navigationEntries: [
    { path: "/sessions", label: "sessions-title", icon: MessagesSquare, order: 30 },
    { path: "/costs", label: "costs-title", icon: CircleDollarSign, order: 35 },
    { path: "/archive", label: "sessions-archive", icon: Archive, order: 40 },
  ],
  settingsSections: [
    { id: "recall", label: "sessions-recall", order: 50, section: () => import("./RecallExclusions.svelte") },
  ],
} satisfies Area;
