<!-- @component Says how old the displayed state is, while the run's host is unreachable. -->
<script lang="ts">
  import ServerOff from "@lucide/svelte/icons/server-off";
  import type { Host } from "@/bindings/runs";
  import { Notice } from "@/components";
  import { formatDateTime } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";

  let { host }: { host: Host | null } = $props();

  const formatTitle = ({ name, seen_at }: Host) =>
    seen_at ? t("remote-last-known", { name, time: formatDateTime(seen_at) }) : t("remote-never-seen", { name });
</script>

{#if host?.error}
  <Notice tone="warning" icon={ServerOff} title={formatTitle(host)}>
    <p class="pre-wrap">{formatMessage(host.error)}</p>
  </Notice>
{/if}
