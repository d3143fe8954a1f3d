<!-- @component Sessions grouped by the date of their last activity. -->
<script lang="ts">
  import MessagesSquare from "@lucide/svelte/icons/messages-square";
  import { commands, type IndexedSession } from "@/bindings/sessions";
  import { Card, EmptyState, Notice, PaginatedList, QueryResult } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import {
    formatCompactNumber,
    formatDate,
    formatPercent,
    formatTime,
    getBaseName,
    sanitizeOutput,
  } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, route } from "@/lib/router.svelte";
  import LinkRow from "./LinkRow.svelte";
  import StorageBadge from "./StorageBadge.svelte";
  import UsageTotals from "./UsageTotals.svelte";

  let { sessions, filtered, showUsage }: { sessions: IndexedSession[]; filtered: boolean; showUsage: boolean } =
    $props();

  // Measuring reads every log, so the query depends on the set of ids and not on each new message.
  const ids = $derived(
    sessions
      .map(({ id }) => id)
      .sort()
      .join("\n"),
  );
  const measurement = new Query(async () => (showUsage ? commands.measureSessions(ids.split("\n")) : undefined));
  const deletedCount = $derived(sessions.filter((session) => session.keeping === "deleted").length);
  const measuresById = $derived(new Map(measurement.value?.sessions.map((measure) => [measure.id, measure])));

  function formatSessionTokens(session: IndexedSession): string | undefined {
    const measure = measuresById.get(session.id);
    if (!measure?.total_tokens) return undefined;
    const tokens = formatCompactNumber(measure.total_tokens);
    return t("sessions-tokens-cached", { tokens, share: formatPercent(measure.cache_ratio ?? 0) });
  }

  function groupByDay(page: IndexedSession[]) {
    const days: Record<string, IndexedSession[]> = {};
    for (const session of page) (days[session.ended ? formatDate(session.ended) : "–"] ??= []).push(session);
    return Object.entries(days);
  }
</script>

{#if showUsage && sessions.length}
  <QueryResult query={measurement}>
    {#snippet children(result)}{#if result}<UsageTotals usage={result.total} measurement={result} />{/if}{/snippet}
  </QueryResult>
  {#if deletedCount}<Notice title={t("sessions-deleted-uncounted", { count: deletedCount })} />{/if}
{/if}
<PaginatedList items={sessions} pageSize={100}>
  {#snippet children(page)}
    {#each groupByDay(page) as [day, daySessions] (day)}
      <section class="stack tight">
        <h2 class="muted small">{day}</h2>
        <Card flush>
          <ul class="list">
            {#each daySessions as session (session.log)}
              <LinkRow href={buildHref("/sessions/view", { ...route.params, q: null, log: session.log })}>
                <p class="truncate"><strong>{sanitizeOutput(session.title) || session.id}</strong></p>
                <p class="muted small truncate">
                  {[
                    getBaseName(session.project),
                    getAgentName(session.agent),
                    session.ended && formatTime(session.ended),
                    t("sessions-messages", { n: session.messages }),
                    formatSessionTokens(session),
                  ]
                    .filter(Boolean)
                    .join(" · ")}
                </p>
                {#snippet aside()}<StorageBadge keeping={session.keeping} />{/snippet}
              </LinkRow>
            {/each}
          </ul>
        </Card>
      </section>
    {:else}
      <EmptyState
        icon={MessagesSquare}
        title={t("sessions-none")}
        hint={filtered ? t("sessions-widen") : t("sessions-none-hint")}
      />
    {/each}
  {/snippet}
</PaginatedList>
