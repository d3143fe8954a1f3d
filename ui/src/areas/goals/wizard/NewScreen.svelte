<!-- @component `/new` selects a project, `/new?project=PATH` creates a goal, and `/new?run=PATH` edits one. -->
<script lang="ts">
  import { route } from "@/lib/router.svelte";
  import DraftLoader from "./DraftLoader.svelte";
  import ProjectPicker from "./ProjectPicker.svelte";

  const run = $derived(route.params.run);
  const path = $derived(run ?? route.params.project);
</script>

{#if path}
  {#key path}<DraftLoader {path} isRun={!!run} />{/key}
{:else}
  <ProjectPicker />
{/if}
