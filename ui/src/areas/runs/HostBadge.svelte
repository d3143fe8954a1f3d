<!-- @component The host of a run. Renders nothing for a run on this machine. -->
<script lang="ts">
  import Server from "@lucide/svelte/icons/server";
  import ServerOff from "@lucide/svelte/icons/server-off";
  import type { Host } from "@/bindings/runs";
  import { Badge } from "@/components";
  import { t } from "@/lib/i18n";

  let { host }: { host: Pick<Host, "name" | "error"> | null } = $props();
</script>

{#if host?.error}
  <Badge tone="warning" icon={ServerOff}>{t("remote-badge-unreachable", { name: host.name })}</Badge>
{:else if host}
  <Badge icon={Server}>{host.name}</Badge>
{/if}
