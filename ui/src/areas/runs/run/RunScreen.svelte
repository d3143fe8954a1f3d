<!-- @component `/run?id=N`. Keyed by `id`, so that no state of the previous run is displayed. -->
<script lang="ts">
  import { route } from "@/lib/router.svelte";
  import Run from "./Run.svelte";

  const id = $derived(Number(route.params.id) || 0);
</script>

{#key id}<Run {id} />{/key}
