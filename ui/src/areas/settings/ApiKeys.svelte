<!-- @component API keys. They are stored in the system keyring, and only their last characters are returned. -->
<script lang="ts">
  import { commands, type AgentId } from "@/bindings/settings";
  import { Button, Card, Dialog, Field, QueryResult } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  const keys = new Query(commands.listApiKeys);
  let editedAgent = $state<AgentId>();
  let key = $state("");

  function closeDialog() {
    editedAgent = undefined;
    key = "";
    keys.refresh();
  }
</script>

<Card title={t("prefs-keys")} hint={t("prefs-keys-hint")}>
  <QueryResult query={keys}>
    {#snippet children(storedKeys)}
      {#each storedKeys as { agent, ends_in } (agent)}
        <div class="row">
          <strong>{getAgentName(agent)}</strong>
          <span class="muted grow">{ends_in ? t("prefs-key-ends", { end: ends_in }) : t("prefs-no-key")}</span>
          {#if ends_in}
            <Button small kind="danger" onclick={() => commands.removeApiKey(agent).then(keys.refresh)}>
              {t("ui-remove")}
            </Button>
          {/if}
          <Button small onclick={() => (editedAgent = agent)}>
            {t("prefs-set-key", { agent: getAgentName(agent) })}
          </Button>
        </div>
      {/each}
    {/snippet}
  </QueryResult>
</Card>

{#if editedAgent}
  {const agent = $derived(editedAgent)}
  <Dialog
    title={t("prefs-set-key", { agent: getAgentName(agent) })}
    submit={{ label: t("ui-save"), disabled: !key.trim(), action: () => commands.setApiKey(agent, key) }}
    onclose={closeDialog}
  >
    <Field label={t("prefs-key")}><input type="password" autocomplete="off" bind:value={key} /></Field>
  </Dialog>
{/if}
