<!-- @component Selects the hosts of the line-up, in the order of selection. Renders nothing without a stored host. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { commands as settingsCommands } from "@/bindings/settings";
  import { LOCAL_HOST_NAME } from "@/lib/hosts";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { runWithErrorToast } from "@/lib/toasts.svelte";

  let { selectedNames }: { selectedNames: string[] } = $props();
  const hosts = new Query(settingsCommands.listHosts);
  const order = $derived(selectedNames.length ? selectedNames : [LOCAL_HOST_NAME]);
  const names = $derived([LOCAL_HOST_NAME, ...(hosts.value ?? []).map(({ name }) => name)]);
  const labelId = $props.id();

  function toggleHost(name: string) {
    const newOrder = order.includes(name) ? order.filter((other) => other !== name) : [...order, name];
    return runWithErrorToast(() => commands.setLineupHosts(newOrder));
  }
</script>

{#if hosts.value?.length}
  <div class="row wrap small" role="group" aria-labelledby={labelId}>
    <span id={labelId} class="muted">{t("remote-lineup-hosts")}</span>
    {#each names as name (name)}
      {const position = $derived(order.indexOf(name) + 1)}
      <label class="row">
        <input
          type="checkbox"
          checked={position > 0}
          disabled={position > 0 && order.length === 1}
          onchange={() => toggleHost(name)}
        />
        {name === LOCAL_HOST_NAME ? t("remote-this-machine") : name}
        {#if position && order.length > 1}<span class="muted number">({position})</span>{/if}
      </label>
    {/each}
  </div>
{/if}

<style>
  div {
    padding: 10px 16px;
    border-top: 1px solid var(--border);
  }
</style>
