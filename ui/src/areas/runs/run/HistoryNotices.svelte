<!-- @component Says that the run's project is missing, and which run it was forked from. -->
<script lang="ts">
  import FolderSearch from "@lucide/svelte/icons/folder-search";
  import GitFork from "@lucide/svelte/icons/git-fork";
  import { commands, type RunView } from "@/bindings/runs";
  import { Button, Dialog, DirectoryField, Notice } from "@/components";
  import { t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";

  let { run }: { run: RunView } = $props();
  let isLocating = $state(false);
  let directory = $state("");
</script>

{#if run.status.is_project_missing}
  <Notice tone="danger" icon={FolderSearch} title={t("history-project-missing-title", { path: run.status.project })}>
    {t("history-project-missing-hint")}
    {#snippet actions()}
      <Button small kind="primary" onclick={() => (isLocating = true)}>{t("history-locate")}</Button>
    {/snippet}
  </Notice>
{/if}
{#if run.fork_origin}
  {const { parent_id, parent_title, cycle } = $derived(run.fork_origin)}
  <Notice icon={GitFork}>
    {t("history-forked", { run: parent_title, cycle })}
    {#snippet actions()}
      {#if parent_id !== null}
        <Button small href={buildHref("/run", { id: parent_id })}>{t("history-open-parent")}</Button>
      {/if}
    {/snippet}
  </Notice>
{/if}

{#if isLocating}
  <Dialog
    title={t("history-locate")}
    submit={{
      label: t("history-locate-submit"),
      disabled: !directory.trim(),
      action: () => commands.relocateRun(run.status.id, directory.trim()),
    }}
    onclose={() => (isLocating = false)}
  >
    <DirectoryField label={t("history-locate-folder")} bind:value={directory} />
  </Dialog>
{/if}
