<!-- @component Offers to recover a damaged ledger, and shows the result. Renders nothing if the ledger is intact. -->
<script lang="ts">
  import { commands, type LedgerRecovery } from "@/bindings/settings";
  import { Dialog } from "@/components";
  import { formatDateTime } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  const damage = new Query(commands.findLedgerDamage);
  let recovery = $state<LedgerRecovery>();
  let isDismissed = $state(false);

  const recoverLedger = async () => (recovery = await commands.recoverLedger());
</script>

{#if recovery}
  {const { backup_time, damaged_path: path } = $derived(recovery)}
  <!-- Every query of the window has failed or is outdated. -->
  <Dialog title={t("ledger-recovered-title")} onclose={() => location.reload()}>
    <p class="pre-wrap">
      {backup_time
        ? t("ledger-recovered", { time: formatDateTime(backup_time), path })
        : t("ledger-recovered-empty", { path })}
    </p>
  </Dialog>
{:else if damage.value && !isDismissed}
  {const { backup_time, path } = $derived(damage.value)}
  <Dialog
    title={t("ledger-damaged-title")}
    submit={{ label: t(backup_time ? "ledger-recover" : "ledger-reset"), action: recoverLedger }}
    onclose={() => (isDismissed = true)}
  >
    <p class="pre-wrap">{t("ledger-damaged", { path })}</p>
    <p>
      {backup_time ? t("ledger-recover-explain", { time: formatDateTime(backup_time) }) : t("ledger-reset-explain")}
    </p>
  </Dialog>
{/if}
