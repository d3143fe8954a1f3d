<!-- @component The whole run's change, with comments on its lines and the buttons that apply and publish it. -->
<script lang="ts">
  import FileDiff from "@lucide/svelte/icons/file-diff";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import { commands } from "@/bindings/runs";
  import { Button, Card, EmptyState, Notice, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import FileList from "../cycles/FileList.svelte";
  import type { PanelProps } from "../panel";
  import ApplyCard from "./ApplyCard.svelte";
  import FileLines from "./FileLines.svelte";
  import PullRequestCard from "./PullRequestCard.svelte";

  let { id, run }: PanelProps = $props();

  // The view runs git, so it is not refetched on each write to the ledger.
  const version = $derived(`${run.status.state} ${run.status.cycles} ${run.status.since}`);
  const view = new Query(() => {
    void version;
    return commands.getChangesView(id);
  });
</script>

<svelte:window onfocus={view.refresh} />

<QueryResult query={view}>
  {#snippet children({ files, is_proved, apply, unsent_notes })}
    {#if unsent_notes.length}
      <Notice tone="accent" icon={MessageSquare} title={t("changes-unsent", { count: unsent_notes.length })}>
        {#each unsent_notes as note, index (index)}<p class="pre-wrap">{note}</p>{/each}
        {#snippet actions()}
          {#if run.actions.includes("resume")}
            <Button kind="primary" onclick={() => commands.resumeRun(id)}>{t("changes-send")}</Button>
          {/if}
        {/snippet}
      </Notice>
    {/if}
    {#if files.length}
      {#if apply}
        <ApplyCard {id} preview={apply} isProved={is_proved} isLive={run.status.is_live} onchange={view.refresh} />
      {/if}
      <PullRequestCard {id} isProved={is_proved} />
      <Card title={t("changes-files", { count: files.length })} hint={t("changes-comment-hint")} flush>
        <FileList {files} openCount={10}>
          {#snippet patch(path)}<FileLines {id} {path} {version} oncomment={view.refresh} />{/snippet}
        </FileList>
      </Card>
    {:else}
      <EmptyState icon={FileDiff} title={t("changes-none")} />
    {/if}
  {/snippet}
</QueryResult>
