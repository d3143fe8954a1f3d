<!-- @component The last of `events`, on one line. -->
<script lang="ts">
  import type { LoggedEvent } from "@/bindings/runs";
  import { t } from "@/lib/i18n";
  import { describeEvent } from "./events";

  let { events }: { events: LoggedEvent[] } = $props();
  const latestEvent = $derived(events.at(-1)?.event);
  const line = $derived(latestEvent && describeEvent(latestEvent));
</script>

<p class="row {line?.className ?? 'muted'}">
  {#if line}<line.icon size={14} />{/if}
  <span class="truncate">{line?.text.slice(0, 300) ?? t("live-thinking")}</span>
</p>

<style>
  p {
    gap: 7px;
    font-size: 13px;
    line-height: 20px;
  }

  .mono {
    font-size: 12px;
  }
</style>
