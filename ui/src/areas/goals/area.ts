import type { Area } from "@/lib/area";

export default {
  screens: {
    "/new": () => import("./wizard/NewScreen.svelte"),
    "/start": () => import("./start/StartScreen.svelte"),
  },
} satisfies Area;
