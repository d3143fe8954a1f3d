<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { PaginatedList, QueryResult } from "@/components";
  import { Query } from "@/lib/query.svelte";
  import EventLine from "../run/EventLine.svelte";

  let { id, number }: { id: number; number: number } = $props();
  const events = new Query(() => commands.listCycleEvents(id, number));
</script>

<QueryResult query={events}>
  {#snippet children(items)}
    <PaginatedList {items} pageSize={200}>
      {#snippet children(page)}
        {#each page as entry (entry.id)}<EventLine {entry} />{/each}
      {/snippet}
    </PaginatedList>
  {/snippet}
</QueryResult>
