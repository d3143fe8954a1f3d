// The settings that apply to all runs.

import { commands, type Settings } from "@/bindings/settings";

/** Stores `changes` over the current settings, which another process may have changed since the screen read them. */
export async function updateSettings(changes: Settings) {
  await commands.setSettings({ ...(await commands.getSettings()), ...changes });
}
