<!-- @component The messages that match a search, in rank order. Each links to its conversation. -->
<script lang="ts">
  import SearchX from "@lucide/svelte/icons/search-x";
  import { commands, type RecallQuery } from "@/bindings/sessions";
  import { Button, Card, EmptyState, QueryResult } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatDateTime, getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { buildHref, route } from "@/lib/router.svelte";
  import HighlightedText from "./HighlightedText.svelte";
  import LinkRow from "./LinkRow.svelte";
  import { onIndexChange, getRoleNames } from "./shared";

  const PAGE_SIZE = 40;

  let { query }: { query: Omit<RecallQuery, "limit"> } = $props();
  let limit = $state(PAGE_SIZE);
  const results = new Query(() => commands.searchSessions({ ...query, limit }));
  $effect(() => onIndexChange(results.refresh));
  const roles = $derived(getRoleNames());
</script>

<QueryResult query={results}>
  {#snippet children(hits)}
    <p class="visually-hidden" role="status">{t("sessions-messages", { n: hits.length })}</p>
    {#if hits.length}
      <Card flush>
        <ul class="list">
          {#each hits as hit (hit.message)}
            <LinkRow
              href={buildHref("/sessions/view", { ...route.params, log: hit.log, message: hit.message, q: query.text })}
            >
              <p class={{ mono: hit.role === "tool" }}><HighlightedText parts={hit.parts} /></p>
              <p class="muted small truncate">
                {[
                  roles[hit.role],
                  getBaseName(hit.project),
                  getAgentName(hit.agent),
                  formatDateTime(Date.parse(hit.time)),
                ].join(" · ")}
              </p>
            </LinkRow>
          {/each}
        </ul>
      </Card>
      {#if hits.length >= limit}<Button onclick={() => (limit += PAGE_SIZE)}>{t("sessions-more")}</Button>{/if}
    {:else}
      <EmptyState icon={SearchX} title={t("sessions-no-match")} hint={t("sessions-no-match-hint")} />
    {/if}
  {/snippet}
</QueryResult>
