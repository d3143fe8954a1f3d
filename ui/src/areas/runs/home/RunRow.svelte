<script lang="ts">
  import type { RunSummary } from "@/bindings/runs";
  import { InlineMarkdown } from "@/components";
  import { getNowEveryMinute } from "@/lib/clock";
  import { formatRelativeTime, getBaseName } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";
  import HostBadge from "../HostBadge.svelte";
  import StateBadge from "../StateBadge.svelte";
  import CycleSparkline from "./CycleSparkline.svelte";
  import LiveEvent from "./LiveEvent.svelte";

  let { run, hasGate }: { run: RunSummary; hasGate: boolean } = $props();
  const reasonText = $derived(run.reason ? formatMessage(run.reason) : hasGate ? t("home-has-gate") : "");
</script>

<a href={buildHref("/run", { id: run.id })}>
  <div class="grow">
    <p class="row name">
      <strong class="truncate">{run.title}</strong>
      <span class="muted small truncate project">{getBaseName(run.project)}</span>
      <HostBadge host={run.host} />
    </p>
    {#if reasonText}<p class="muted small truncate">
        <InlineMarkdown text={reasonText} />
      </p>{:else if run.state === "running"}<LiveEvent id={run.id} />{/if}
  </div>
  <div class="muted small">
    {#if run.runnable_count}
      {#if run.state !== "done"}<CycleSparkline {run} />{/if}
      <p class="truncate">{t("home-passing", { passing: run.passing_count, runnable: run.runnable_count })}</p>
    {/if}
  </div>
  <div class="muted small number cycles">
    {#if run.cycles}<p>{t("home-cycles", { count: run.cycles })}</p>{/if}
    <p>{formatRelativeTime(run.updated_at, getNowEveryMinute())}</p>
  </div>
  <div class="number"><StateBadge status={run} {hasGate} /></div>
</a>

<style>
  a {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 140px 96px 130px;
    align-items: center;
    gap: 16px;
    padding: 11px 16px;
    outline-offset: -2px;
    color: inherit;
    text-decoration: none;
  }

  .name {
    align-items: baseline;
  }

  .project {
    flex: none;
    max-width: 35%;
  }

  a:not(:first-child) {
    border-top: 1px solid var(--border);
  }

  a:hover {
    background: color-mix(in srgb, var(--surface-inset) 60%, var(--surface));
  }

  @media (max-width: 1060px) {
    a {
      grid-template-columns: minmax(0, 1fr) 140px 130px;
    }

    .cycles {
      display: none;
    }
  }
</style>
