<!-- @component `/start?run=PATH`: the parsed goal and the button that starts the run. -->
<script lang="ts">
  import { route } from "@/lib/router.svelte";
  import Start from "./Start.svelte";

  const run = $derived(route.params.run ?? "");
</script>

{#key run}<Start {run} />{/key}
