<!-- @component Fetches and displays the latest event of a running run. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Query } from "@/lib/query.svelte";
  import LatestEvent from "../LatestEvent.svelte";

  let { id }: { id: number } = $props();
  const events = new Query(() => commands.listEvents(id, 1), { live: true });
</script>

<LatestEvent events={events.value ?? []} />
