<!-- @component Loads a component on first render, inside an error boundary. -->
<script lang="ts">
  import type { ComponentLoader } from "@/lib/area";
  import { toServiceError } from "@/lib/errors";
  import ErrorNotice from "./ErrorNotice.svelte";

  let { load }: { load: ComponentLoader } = $props();
</script>

<svelte:boundary>
  {#await load()}
    <span data-loading></span>
  {:then { default: Content }}
    <Content />
  {/await}
  {#snippet failed(thrown, reset)}<ErrorNotice error={toServiceError(thrown)} retry={reset} />{/snippet}
</svelte:boundary>
