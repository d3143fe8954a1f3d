<!--
@component The event log and the input for notes to the agent. Scrolls to new events unless the user scrolled up.
-->
<script lang="ts">
  import SendHorizontal from "@lucide/svelte/icons/send-horizontal";
  import { commands, type LoggedEvent } from "@/bindings/runs";
  import { Button, Card, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { RetainedText } from "@/lib/inputs.svelte";
  import { Query } from "@/lib/query.svelte";
  import { runWithErrorToast, showToast } from "@/lib/toasts.svelte";
  import { describeCycleOutcome } from "../events";
  import type { PanelProps } from "../panel";
  import EventLine from "./EventLine.svelte";

  /** `loadEarlier` is defined while older events may exist. */
  let { id, run, events, loadEarlier }: PanelProps & { events: Query<LoggedEvent[]>; loadEarlier?: () => void } =
    $props();

  const latestCycle = $derived(run.status.cycles);
  const visibleCycleCount = $derived(
    events.value ? Math.max(latestCycle - (events.value[0]?.cycle ?? latestCycle), 0) + 1 : 0,
  );
  const cycles = new Query(async () =>
    visibleCycleCount ? commands.listCycleRows(id, latestCycle, visibleCycleCount) : [],
  );
  let width = $state(0);
  const note = new RetainedText(() => `note ${id}`);
  let isAtBottom = true;
  let previous = { firstEventId: 0, height: 0 };

  /** Scrolls to the bottom if `isAtBottom`, and otherwise preserves the position when events are prepended. */
  function updateScrollPosition(feed: HTMLElement) {
    if (!events.value || !cycles.value || !width) return;
    if (isAtBottom) feed.scrollTop = feed.scrollHeight;
    else if ((events.value[0]?.id ?? 0) < previous.firstEventId) feed.scrollTop += feed.scrollHeight - previous.height;
    previous = { firstEventId: events.value[0]?.id ?? 0, height: feed.scrollHeight };
  }

  async function sendNote() {
    const text = note.value;
    if (!text.trim()) return;
    // Cleared before the request, so that a second Enter has nothing to send.
    note.value = "";
    try {
      await commands.sendNote(id, text);
    } catch (error) {
      note.value = text + note.value;
      throw error;
    }
    showToast(t("live-note-sent"));
  }
</script>

<Card title={t("live-activity")} flush>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div
    class="feed"
    role="log"
    aria-live="off"
    aria-label={t("live-activity")}
    tabindex="0"
    bind:clientWidth={width}
    onscroll={({ currentTarget: feed }) => (isAtBottom = feed.scrollHeight - feed.scrollTop - feed.clientHeight < 24)}
    {@attach updateScrollPosition}
  >
    <QueryResult query={events}>
      {#snippet children(entries)}
        {#if loadEarlier}<div class="load-earlier">
            <Button small kind="quiet" onclick={loadEarlier}>{t("live-show-earlier")}</Button>
          </div>{/if}
        {#each entries as entry (entry.id)}
          {const endedCycle = $derived(
            entry.event.kind === "cycle_ended" && cycles.value?.find((row) => row.number === entry.cycle),
          )}
          {#if endedCycle}
            <EventLine {entry} line={describeCycleOutcome(endedCycle)} />
          {:else if entry.event.kind !== "checking" || entry === entries.at(-1)}
            <EventLine {entry} />
          {/if}
        {/each}
      {/snippet}
    </QueryResult>
  </div>
  {#if run.actions.includes("send_note")}
    {#if run.pending_notes.length}
      <ul class="list small">
        {#each run.pending_notes as text, index (index)}
          <li class="pre-wrap"><span class="muted">{t("live-note-pending")}</span> {text}</li>
        {/each}
      </ul>
    {/if}
    <form
      class="row"
      onsubmit={(event) => {
        event.preventDefault();
        void runWithErrorToast(sendNote);
      }}
    >
      <input aria-label={t("live-note")} placeholder={t("live-note")} bind:value={note.value} />
      <Button submit icon={SendHorizontal} disabled={!note.value.trim()}>{t("live-send")}</Button>
    </form>
  {/if}
</Card>

<style>
  .feed {
    position: relative;
    /* Strict containment avoids a layout of the whole screen for each event. */
    contain: strict;
    height: max(300px, 100vh - 507px);
    padding: 6px 0;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .load-earlier {
    text-align: center;
  }

  form {
    padding: 10px 16px;
    border-top: 1px solid var(--border);
  }
</style>
