<!-- @component One event of the activity log. -->
<script lang="ts">
  import type { LoggedEvent } from "@/bindings/runs";
  import { InlineMarkdown } from "@/components";
  import { formatTime } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";
  import { describeEvent, type EventDisplay } from "../events";
  import { formatCycleName } from "../states";

  let { entry, line = describeEvent(entry.event) }: { entry: LoggedEvent; line?: EventDisplay } = $props();
</script>

{#if entry.event.kind === "cycle_started"}
  <h3 class="row small">{formatCycleName(entry.cycle)} <span class="muted truncate">{entry.event.task}</span></h3>
{:else if line}
  <div class="line {line.className}">
    <line.icon size={14} />
    <p class="pre-wrap grow">
      {#if line.hasCodeSpans}<InlineMarkdown text={line.text} />{:else}{line.text}{/if}
    </p>
    {#if entry.event.kind === "reverted"}
      <a class="small" href={buildHref("/run", { id: entry.run, tab: "proof" })}>{t("live-see")}</a>
    {/if}
    <time class="muted number">{formatTime(entry.time)}</time>
  </div>
{/if}

<style>
  h3 {
    padding: 8px 16px 2px;
    white-space: nowrap;
  }

  h3::after {
    flex: 1;
    border-top: 1px solid var(--border);
    content: "";
  }

  .line {
    display: flex;
    gap: 9px;
    padding: 3px 16px;
    font-size: 13px;
    line-height: 20px;
  }

  .line > :global(svg) {
    margin-top: 3px;
  }

  .mono {
    font-size: 12px;
  }

  .clamped p {
    max-height: 60px;
    overflow: hidden;
  }

  time {
    font: 11.5px/20px var(--sans);
  }
</style>
