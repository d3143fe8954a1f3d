<!-- @component Calls `initialize` during component initialisation. -->
<script lang="ts">
  import { untrack } from "svelte";

  let { initialize }: { initialize: () => void } = $props();
  untrack(() => initialize());
</script>
