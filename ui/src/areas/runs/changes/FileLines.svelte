<!-- @component The highlighted diff of one file. The number of a line opens a comment on it. -->
<script lang="ts">
  import { commands, type DiffLine } from "@/bindings/runs";
  import { Button, Field, MessageText, PaginatedList, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { RetainedText } from "@/lib/inputs.svelte";
  import { Query } from "@/lib/query.svelte";
  import PatchLine from "../cycles/PatchLine.svelte";

  type Props = { id: number; path: string; version: string; oncomment: () => void };
  let { id, path, version, oncomment }: Props = $props();
  const changes = new Query(() => {
    void version;
    return commands.listFileChanges(id, path);
  });

  let commentedKey = $state<string>();
  const comment = new RetainedText(() => `comment ${id} ${path}`);
  const getLineKey = (line: DiffLine) => `${line.kind} ${line.number}`;
  const getCommentLabel = ({ kind, number }: DiffLine) =>
    kind === "removed"
      ? t("changes-comment-on-removed", { path, line: String(number) })
      : t("changes-comment-on", { path, line: String(number) });

  async function addComment(line: DiffLine) {
    await commands.addLineComment(id, {
      path,
      line: line.number,
      is_removed: line.kind === "removed",
      text: comment.value,
    });
    commentedKey = undefined;
    comment.value = "";
    oncomment();
  }
</script>

<QueryResult query={changes}>
  {#snippet children([file])}
    {#if !file?.lines?.length}
      <p class="inset muted small">{file?.lines ? t("live-no-lines") : t("changes-too-large")}</p>
    {/if}
    <PaginatedList items={file?.lines ?? []} pageSize={300}>
      {#snippet children(page)}
        {#each page as line (getLineKey(line))}
          {#if line.kind === "hunk"}
            <PatchLine kind={line.kind} spans={line.spans} />
          {:else}
            <PatchLine
              kind={line.kind}
              number={line.number}
              spans={line.spans}
              action={{ label: getCommentLabel(line), onclick: () => (commentedKey = getLineKey(line)) }}
            />
          {/if}
          {#each line.annotations as annotation, index (index)}
            <p class="inset annotation small"><MessageText message={annotation} /></p>
          {/each}
          {#if commentedKey === getLineKey(line)}
            <div class="inset stack tight">
              <Field label={t("changes-comment")}>
                <textarea rows="2" bind:value={comment.value} {@attach (element) => element.focus()}></textarea>
              </Field>
              <div class="row">
                <Button small kind="primary" disabled={!comment.value.trim()} onclick={() => addComment(line)}>
                  {t("changes-add-comment")}
                </Button>
                <Button small kind="quiet" onclick={() => (commentedKey = undefined)}>{t("ui-cancel")}</Button>
              </div>
            </div>
          {/if}
        {/each}
      {/snippet}
    </PaginatedList>
  {/snippet}
</QueryResult>

<style>
  .inset {
    padding: 8px 16px 8px 80px;
  }

  .annotation {
    background: var(--warning-background);
    color: var(--warning);
  }
</style>
