<!-- @component The forges that the user has added. Showing them contacts none. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { commands, type ForgeView } from "@/bindings/settings";
  import { Badge, Button, Card, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import ForgeDialog from "./ForgeDialog.svelte";
  import { FORGE_KINDS } from "./forges";

  const forges = new Query(commands.listForges, { live: true });
  /** Without `forge`, the dialog adds one. */
  let dialog = $state<{ forge?: ForgeView }>();

  async function testForge(url: string) {
    await commands.testForge(url);
    showToast(t("forge-test-passed", { url }));
  }

  function closeDialog() {
    dialog = undefined;
    forges.refresh();
  }
</script>

<Card title={t("forge-title")} hint={t("forge-hint")}>
  {#snippet actions()}
    <Button small icon={Plus} onclick={() => (dialog = {})}>{t("forge-add")}</Button>
  {/snippet}
  <QueryResult query={forges}>
    {#snippet children(storedForges)}
      {#each storedForges as forge (forge.url)}
        <div class="row wrap">
          <Badge>{FORGE_KINDS[forge.kind].name}</Badge>
          <div class="grow description">
            <strong>{forge.url}</strong>
            <div class="muted small">
              {#if forge.login}{forge.login} ·{/if}
              {t("forge-token-source", { source: forge.token_source })}
            </div>
          </div>
          <Button small onclick={() => testForge(forge.url)}>{t("forge-test")}</Button>
          <Button small onclick={() => (dialog = { forge })}>{t("forge-replace-token")}</Button>
          <Button small kind="danger" onclick={() => commands.removeForge(forge.url).then(forges.refresh)}>
            {t("ui-remove")}
          </Button>
        </div>
      {:else}
        <p class="muted">{t("forge-none")}</p>
      {/each}
    {/snippet}
  </QueryResult>
</Card>

{#if dialog}<ForgeDialog forge={dialog.forge} onclose={closeDialog} />{/if}

<style>
  .description {
    overflow-wrap: anywhere;
  }
</style>
