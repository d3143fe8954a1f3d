// Merges the screens, navigation entries and settings sections of all areas.

import type { Area, ComponentLoader } from "@/lib/area";

const areas = Object.values(import.meta.glob<Area>("../areas/*/area.ts", { import: "default", eager: true }));
const compareByOrder = (a: { order: number }, b: { order: number }) => a.order - b.order;

export const screens: Record<string, ComponentLoader> = Object.assign({}, ...areas.map((area) => area.screens));
export const navigationEntries = areas.flatMap((area) => area.navigationEntries ?? []).sort(compareByOrder);
export const settingsSections = areas.flatMap((area) => area.settingsSections ?? []).sort(compareByOrder);
export const sidebarSections = areas.flatMap((area) => area.sidebarSection ?? []);
export const listNavigationTargets = async () =>
  (await Promise.all(areas.map((area) => area.listNavigationTargets?.() ?? []))).flat();
