<!-- @component The open gates of all runs, oldest first. -->
<script lang="ts">
  import InboxIcon from "@lucide/svelte/icons/inbox";
  import { commands } from "@/bindings/runs";
  import { Card, EmptyState, Page, PaginatedList, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import GateCard from "./GateCard.svelte";

  const gates = new Query(commands.listOpenGates, { live: true });
</script>

<Page title={t("inbox-title")} subtitle={t("inbox-subtitle")} narrow>
  <QueryResult query={gates}>
    {#snippet children(openGates)}
      <PaginatedList items={openGates} pageSize={20}>
        {#snippet children(page)}
          {#each page as gate (gate.id)}
            <GateCard {gate} showRunLink />
          {:else}
            <Card><EmptyState icon={InboxIcon} title={t("inbox-empty")} hint={t("inbox-empty-hint")} /></Card>
          {/each}
        {/snippet}
      </PaginatedList>
    {/snippet}
  </QueryResult>
</Page>
