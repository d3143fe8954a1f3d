<!-- @component The clean-up of claude-mem. Renders nothing if that plugin is not installed. -->
<script lang="ts">
  import { commands, type ClaudeMemReport } from "@/bindings/sessions";
  import { Button, Card, Notice, WarningNotice } from "@/components";
  import { formatBytes } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  const query = new Query(commands.getClaudeMemReport);
  let result = $state.raw<ClaudeMemReport | null>(null);
  const report = $derived(query.value);
  const isClean = $derived(!report?.pending_message_count && !report?.session_count && !report?.log_count);

  async function cleanUp() {
    result = await commands.cleanUpClaudeMem();
    query.refresh();
  }
</script>

{#if report}
  <Card title={t("claudemem-title")} hint={t("claudemem-hint")}>
    <p class="mono muted">{report.directory}</p>
    {#each (result ?? report).problems as problem, index (index)}
      <WarningNotice message={problem} />
    {/each}
    {#if !report.problems.length}
      <p>{t("claudemem-messages", { days: report.min_row_age_days, count: report.pending_message_count })}</p>
      <p>{t("claudemem-sessions", { days: report.min_row_age_days, count: report.session_count })}</p>
      <p>
        {t("claudemem-logs", {
          days: report.min_log_age_days,
          count: report.log_count,
          size: formatBytes(report.log_bytes),
        })}
      </p>
      <div>
        <Button disabled={isClean} onclick={cleanUp}>{isClean ? t("claudemem-nothing") : t("claudemem-apply")}</Button>
      </div>
    {/if}
    {#if result?.backup}<Notice tone="success" title={t("claudemem-backup", { path: result.backup })} />{/if}
  </Card>
{/if}
