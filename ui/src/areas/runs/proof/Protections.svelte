<!-- @component The billed account and the active protections. -->
<script lang="ts">
  import Shield from "@lucide/svelte/icons/shield-check";
  import ShieldOff from "@lucide/svelte/icons/shield-off";
  import Wallet from "@lucide/svelte/icons/wallet";
  import type { EffectiveConfig } from "@/bindings/runs";
  import { AgentLimitations, Card } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";

  let { config }: { config: EffectiveConfig } = $props();
  const { readiness, network } = $derived(config);
</script>

{#snippet protection(isActive: boolean, activeLabel: string, inactiveLabel: string)}
  <p class="row">
    {#if isActive}<Shield size={17} class="tone-success tone-text" />{:else}<ShieldOff
        size={17}
        class="tone-warning tone-text"
      />{/if}
    {isActive ? activeLabel : inactiveLabel}
  </p>
{/snippet}

<Card title={t("evidence-protections")}>
  {#if readiness}
    {const { account, sandbox, gates_enforced, shares_network, limitations } = $derived(readiness)}
    <p class="row"><Wallet size={17} class="muted" />{formatMessage(account.description)}</p>
    {#if account.withheld_variables.length}<p class="muted small">
        {t("evidence-withheld", { names: account.withheld_variables.join(", ") })}
      </p>{/if}
    {@render protection(sandbox, t("evidence-sandbox"), t("evidence-no-sandbox"))}
    {@render protection(sandbox && !network && !shares_network, t("evidence-no-network"), t("evidence-network"))}
    {@render protection(
      gates_enforced,
      t("evidence-gates"),
      t(config.agent.kind === "command" ? "evidence-no-gates" : "acp-gates-partial"),
    )}
    <AgentLimitations {limitations} />
  {:else}
    <p class="muted">{t("evidence-own-session")}</p>
  {/if}
</Card>
