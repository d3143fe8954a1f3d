import Activity from "@lucide/svelte/icons/activity";
import Inbox from "@lucide/svelte/icons/inbox";
import { commands } from "@/bindings/runs";
import type { Area } from "@/lib/area";
import { getBaseName } from "@/lib/format";
import { buildHref } from "@/lib/router.svelte";
import Home from "./home/Home.svelte";
import RecentRuns from "./RecentRuns.svelte";
import { getStateStyle } from "./states";

const countOpenGates = async () => (await commands.listOpenGates()).length;

const listNavigationTargets = async () =>
  (await commands.listRuns()).map((run) => ({
    name: run.title,
    detail: getBaseName(run.project),
    href: buildHref("/run", { id: run.id }),
    icon: getStateStyle(run).icon,
  }));

export default {
  screens: {
    // Bundled with the shell, to avoid a second request at launch.
    "/": async () => ({ default: Home }),
    "/run": () => import("./run/RunScreen.svelte"),
    "/inbox": () => import("./inbox/Inbox.svelte"),
  },
  navigationEntries: [
    { path: "/", label: "ui-runs", icon: Activity, order: 10 },
    { path: "/inbox", label: "inbox-title", icon: Inbox, order: 20, getBadgeCount: countOpenGates },
  ],
  sidebarSection: RecentRuns,
  listNavigationTargets,
} satisfies Area;
