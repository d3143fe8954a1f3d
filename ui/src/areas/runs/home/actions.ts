// Actions shared by the home and welcome screens.

import { commands } from "@/bindings/runs";
import { t } from "@/lib/i18n";
import { navigate } from "@/lib/router.svelte";
import { showToast } from "@/lib/toasts.svelte";

export async function startDemo() {
  navigate("/run", { id: await commands.startDemo() });
}

/** Registers the runs in `path`. Opens the run if there is exactly one, and the wizard if there is none. */
export async function openDirectory(path: string) {
  const ids = await commands.openDirectory(path);
  if (ids.length === 0) navigate("/new", { project: path });
  else if (ids.length === 1) navigate("/run", { id: ids[0] });
  else showToast(t("home-opened", { count: ids.length }));
}
