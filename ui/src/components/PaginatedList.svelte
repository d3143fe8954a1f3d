<!-- @component Renders the first `pageSize` items, and one more page per click, to bound the render time. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { t } from "@/lib/i18n";
  import Button from "./Button.svelte";

  let { items, pageSize, children }: { items: T[]; pageSize: number; children: Snippet<[T[]]> } = $props();
  let pageCount = $state(1);
  const remainingCount = $derived(items.length - pageCount * pageSize);
</script>

{@render children(items.slice(0, pageCount * pageSize))}
{#if remainingCount > 0}
  <div class="show-more">
    <Button small kind="quiet" onclick={() => pageCount++}>{t("ui-show-more", { left: remainingCount })}</Button>
  </div>
{/if}

<style>
  .show-more {
    padding: 6px;
    text-align: center;
  }
</style>
