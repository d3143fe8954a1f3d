<!-- @component Disk usage of sessions, with actions to archive and restore them. -->
<script lang="ts">
  import ArchiveIcon from "@lucide/svelte/icons/archive";
  import { Channel } from "@tauri-apps/api/core";
  import { commands, type ByteProgress } from "@/bindings/sessions";
  import { Button, Card, ErrorNotice, Field, Page, Progress, QueryResult, WarningNotice } from "@/components";
  import { formatBytes } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";
  import { Query } from "@/lib/query.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import ArchiveList from "./ArchiveList.svelte";
  import ClaudeMem from "./ClaudeMem.svelte";
  import DiskUsage from "./DiskUsage.svelte";
  import { restoreSession } from "./shared";

  let days = $state<number | null>(null);
  const report = new Query(() => commands.getArchiveReport(days));
  const job = new Job();
  let ratio = $state(0);
  let problems = $state.raw<NonNullable<typeof report.value>["problems"]>([]);

  async function archiveSessions(minAgeDays: number) {
    ratio = 0;
    const progress = new Channel<ByteProgress>((update) => (ratio = update.bytes_read / update.bytes));
    const result = await job.run((id) => commands.archiveSessions(id, minAgeDays, progress));
    problems = result?.problems ?? [];
    if (result) showToast(t("sessions-freed", { n: result.newly_archived, size: formatBytes(result.bytes_freed) }));
    report.refresh();
  }
</script>

<Page title={t("sessions-archive")} subtitle={t("sessions-archive-subtitle")}>
  <QueryResult query={report}>
    {#snippet children({ space, due, spared, archived, days: minAgeDays })}
      <DiskUsage {space} />

      <Card title={t("sessions-compress")} hint={t("sessions-compress-hint")}>
        <div class="row wrap age-selector">
          <Field label={t("sessions-older-than")}>
            <select
              value={minAgeDays}
              disabled={job.busy}
              onchange={(event) => (days = Number(event.currentTarget.value))}
            >
              {#each [7, 14, 30, 60, 90, 180, 365] as dayCount (dayCount)}<option value={dayCount}>
                  {t("sessions-days", { n: dayCount })}
                </option>{/each}
            </select>
          </Field>
          <Button kind="primary" icon={ArchiveIcon} disabled={!due.length} onclick={() => archiveSessions(minAgeDays)}>
            {t("sessions-archive-now", {
              n: due.length,
              size: formatBytes(due.reduce((sum, entry) => sum + entry.bytes, 0)),
            })}
          </Button>
        </div>
        {#if job.busy}<Progress label={t("sessions-archiving")} {ratio} cancel={job.cancel} />{/if}
        <ErrorNotice error={job.error} />
        {#each problems as problem, index (index)}<WarningNotice message={problem} />{/each}
      </Card>

      <ClaudeMem />

      <ArchiveList title={t("sessions-spared")} sessions={spared.map(({ session }) => session)}>
        {#snippet aside(session)}
          {const reason = $derived(spared.find((entry) => entry.session === session)?.reason)}
          <span class="muted small">{reason && formatMessage(reason)}</span>
        {/snippet}
      </ArchiveList>
      <ArchiveList title={t("sessions-in-archive")} sessions={archived}>
        {#snippet aside(session)}
          <Button small onclick={() => restoreSession(session.file).then(report.refresh)}>
            {t("sessions-restore")}
          </Button>
        {/snippet}
      </ArchiveList>
    {/snippet}
  </QueryResult>
</Page>

<style>
  .age-selector {
    align-items: end;
  }
</style>
