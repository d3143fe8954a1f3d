<script lang="ts">
  import FolderSearch from "@lucide/svelte/icons/folder-search";
  import type { RunStatus } from "@/bindings/runs";
  import { Badge } from "@/components";
  import { t } from "@/lib/i18n";
  import { getStateStyle } from "./states";

  let { status, hasGate }: { status: RunStatus & { is_project_missing?: boolean }; hasGate?: boolean } = $props();
  const { tone, icon, label } = $derived(getStateStyle(status, hasGate));
</script>

{#if status.is_project_missing}
  <Badge tone="danger" icon={FolderSearch}>{t("history-project-missing")}</Badge>
{:else}
  <Badge {tone} {icon}>{t(label)}</Badge>
{/if}
