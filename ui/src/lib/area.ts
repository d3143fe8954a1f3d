// The contribution of a directory in `areas/` to the window: the default export of its `area.ts`.

import type { LucideIcon } from "@lucide/svelte";
import type { Component } from "svelte";

export type ComponentLoader = () => Promise<{ default: Component }>;

/** An entry of the command palette. */
export type NavigationTarget = { name: string; detail?: string; href: string; icon: LucideIcon };

export type Area = {
  /** Keyed by route path. A screen reads its parameters from `route.params`. */
  screens?: Record<string, ComponentLoader>;
  /** Sidebar links. `label` is a message key; `getBadgeCount` returns the number of items that need the user. */
  navigationEntries?: {
    path: string;
    label: string;
    icon: LucideIcon;
    order: number;
    getBadgeCount?: () => Promise<number>;
  }[];
  /** Rendered below the sidebar links. */
  sidebarSection?: Component;
  /** Command palette entries other than screens and settings sections. */
  listNavigationTargets?: () => Promise<NavigationTarget[]>;
  /** Sections of the settings screen, at `/settings?section=ID`. `label` is a message key. */
  settingsSections?: { id: string; label: string; order: number; section: ComponentLoader }[];
};
