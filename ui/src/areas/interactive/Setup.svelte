<!-- @component The settings section that installs or removes Longrun's entries in the agents' configuration. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import { commands, type SetupRequest } from "@/bindings/interactive";
  import type { Message } from "@/bindings/shell";
  import { Badge, Button, Card, Notice, QueryResult, Toggle } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import SetupDialog from "./SetupDialog.svelte";

  const status = new Query(commands.getSetupStatus, { live: true });
  let includesMcp = $state(false);
  let pendingRequest = $state<SetupRequest>();
  let notes = $state.raw<Message[]>([]);

  async function applySetup(request: SetupRequest) {
    const result = await commands.applySetup(request);
    notes = result.notes;
    showToast(t("setup-changed", { count: result.changes.length }));
    status.refresh();
  }
</script>

<Card title={t("setup-heading")}>
  <p class="muted">{t("setup-hint")}</p>
  <QueryResult query={status}>
    {#snippet children(agents)}
      {#each agents as { agent, hooks, mcp } (agent)}
        <div class="row">
          <strong class="grow">{getAgentName(agent)}</strong>
          {#if mcp}<Badge tone="accent">{t("setup-searches")}</Badge>{/if}
          {#if hooks}
            <Badge tone="success" icon={Check}>{t("setup-installed")}</Badge>
          {:else}
            <Badge>{t("setup-absent")}</Badge>
          {/if}
        </div>
      {/each}
      {#if agents.some((agent) => !agent.mcp)}
        <Toggle label={t("setup-mcp")} hint={t("setup-mcp-hint")} bind:checked={includesMcp} />
      {/if}
      {#each notes as note (formatMessage(note))}<Notice tone="accent" title={formatMessage(note)} />{/each}
      <div class="row">
        <Button kind="primary" onclick={() => (pendingRequest = { undo: false, mcp: includesMcp, only: null })}>
          {t("setup-review")}
        </Button>
        {#if agents.some((agent) => agent.hooks || agent.mcp)}
          <Button onclick={() => (pendingRequest = { undo: true, mcp: includesMcp, only: null })}>
            {t("setup-review-undo")}
          </Button>
        {/if}
      </div>
    {/snippet}
  </QueryResult>
</Card>

{#if pendingRequest}
  <SetupDialog request={pendingRequest} onapply={applySetup} onclose={() => (pendingRequest = undefined)} />
{/if}
