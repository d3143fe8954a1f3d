<!-- @component The review tab: issues, claims and the list of reviews. -->
<script lang="ts">
  import Eye from "@lucide/svelte/icons/eye";
  import { commands } from "@/bindings/runs";
  import { Card, EmptyState, Notice, PaginatedList, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import type { PanelProps } from "../panel";
  import Claims from "./Claims.svelte";
  import Issues from "./Issues.svelte";
  import ReviewRow from "./ReviewRow.svelte";

  let { id, run }: PanelProps = $props();
  const reviewCount = $derived(run.review_count);
  const register = new Query(() => commands.getReviewRegister(id), { live: true });
  // Reviews are immutable, so they are refetched only when `reviewCount` changes.
  const reviews = new Query(async () => (reviewCount ? (await commands.listReviews(id)).reverse() : []));
  const nextMilestone = $derived(reviews.value?.[0]?.answer.next);
</script>

{#if reviewCount}
  <p class="muted">{t("rounds-caveat")}</p>
  {#if nextMilestone && run.status.state !== "done"}<Notice tone="accent" title={t("rounds-next")}>
      <p class="pre-wrap">{nextMilestone}</p>
    </Notice>{/if}
  <QueryResult query={register}>
    {#snippet children({ claims, issues })}
      <div class="columns" style:--column="360px">
        <Issues {id} {issues} />
        <Claims {claims} />
      </div>
    {/snippet}
  </QueryResult>
  <Card title={t("rounds-reviews")} flush>
    <QueryResult query={reviews}>
      {#snippet children(items)}
        <PaginatedList {items} pageSize={20}>
          {#snippet children(page)}
            {#each page as review (review.number)}<ReviewRow {id} {run} {review} />{/each}
          {/snippet}
        </PaginatedList>
      {/snippet}
    </QueryResult>
  </Card>
{:else}
  <Card><EmptyState icon={Eye} title={t("rounds-empty")} hint={t("rounds-empty-hint")} /></Card>
{/if}
