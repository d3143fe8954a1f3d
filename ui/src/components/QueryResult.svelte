<!-- @component Renders the value of `query`, its error, or a spinner after a delay of 300 ms. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { t } from "@/lib/i18n";
  import type { Query } from "@/lib/query.svelte";
  import ErrorNotice from "./ErrorNotice.svelte";
  import Progress from "./Progress.svelte";

  let { query, children }: { query: Query<T>; children: Snippet<[T]> } = $props();
</script>

{#if query.value !== undefined}
  {@render children(query.value)}
{:else if query.error}
  <ErrorNotice error={query.error} retry={query.refresh} />
{:else}
  <div class="delayed" data-loading><Progress label={t("ui-loading")} /></div>
{/if}

<style>
  .delayed {
    padding: 12px;
    animation: hidden 300ms;
  }

  @keyframes hidden {
    from,
    to {
      visibility: hidden;
    }
  }
</style>
