<!-- @component The current phase of the running cycle, and the latest event. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Event, LoggedEvent, RunView } from "@/bindings/runs";
  import { t } from "@/lib/i18n";
  import LatestEvent from "../LatestEvent.svelte";
  import { formatCycleName } from "../states";

  let { run, events }: { run: RunView; events: LoggedEvent[] } = $props();

  const phases = $derived(
    [
      { startEvent: "cycle_started", label: t("live-step-work") },
      { startEvent: "checking", label: t("live-step-check") },
      { startEvent: "reviewing", label: t("live-step-review"), hidden: !run.effective_config?.reviewer },
      { startEvent: "proving", label: t("live-step-prove") },
    ].filter((phase) => !phase.hidden),
  );
  const findPhaseIndex = (event: Event) => phases.findIndex((phase) => phase.startEvent === event.kind);
  // Defaults to the first phase: in a long turn, `cycle_started` is no longer among `events`.
  const currentIndex = $derived(events.map(({ event }) => findPhaseIndex(event)).findLast((index) => index >= 0) ?? 0);
</script>

<div class="cycle-progress stack tight">
  <div class="row wrap">
    <h2 class="grow">{formatCycleName(events.at(-1)?.cycle ?? 0)}</h2>
    <ol class="row small">
      {#each phases as { label }, index (index)}
        <li class={{ completed: index < currentIndex }} aria-current={index === currentIndex ? "step" : undefined}>
          {#if index === currentIndex}<LoaderCircle size={13} class="spin" />{:else if index < currentIndex}<Check
              size={13}
            />{/if}
          {label}
        </li>
      {/each}
    </ol>
  </div>
  <LatestEvent {events} />
</div>

<style>
  .cycle-progress {
    padding: 12px 16px;
    border-bottom: 1px solid var(--border);
    background: color-mix(in srgb, var(--accent-background) 45%, var(--surface));
  }

  ol {
    gap: 0;
    padding: 0;
    list-style: none;
  }

  li {
    position: relative;
    display: flex;
    align-items: center;
    gap: 5px;
    padding: 2px 10px;
    border: 1px solid var(--border);
    border-radius: 99px;
    background: var(--surface);
    color: var(--text-muted);
    font-weight: 550;
  }

  li + li {
    margin-left: 14px;
  }

  li + li::before {
    position: absolute;
    left: -15px;
    width: 14px;
    border-top: 1px solid var(--border-strong);
    content: "";
  }

  .completed {
    color: var(--text);
  }

  [aria-current] {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
