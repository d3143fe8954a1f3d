<!-- @component Reads a pasted or chosen task list, and shows its tasks before they are added. -->
<script lang="ts">
  import FileUp from "@lucide/svelte/icons/file-up";
  import { commands, type SkipReason, type TaskListSource } from "@/bindings/runs";
  import { commands as shellCommands } from "@/bindings/shell";
  import { Badge, Button, Card, Dialog, Disclosure, Field, InlineMarkdown, PaginatedList } from "@/components";
  import { formatMessage, formatRemedy, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  let { run, text = $bindable(), onclose }: { run: number; text: string; onclose: () => void } = $props();

  const SKIP_LABELS: Record<SkipReason, string> = {
    unknown_dependency: "board-skipped-dependencies",
    done: "board-skipped-done",
    duplicate: "board-skipped-duplicates",
    group: "board-skipped-groups",
    not_a_task: "board-skipped-lines",
  };

  let file = $state<string>();
  const source: TaskListSource = $derived(file ? { file } : { text });
  const preview = new Query(async () => (file || text.trim() ? commands.previewTasks(run, source) : undefined));
  const tasks = $derived(preview.value?.tasks ?? []);
  const error = $derived(
    preview.error && [formatMessage(preview.error.message), formatRemedy(preview.error.message)].join(" "),
  );

  async function pickFile() {
    file = (await shellCommands.pickFile(t("board-choose-file"))) ?? file;
  }

  async function addTasks() {
    await commands.addTasks(run, source);
    if (!file) text = "";
  }
</script>

<Dialog
  title={t("board-add")}
  wide
  submit={{
    label: t("board-add-submit", { count: tasks.length }),
    disabled: !tasks.length || preview.loading,
    action: addTasks,
  }}
  {onclose}
>
  <Field label={file ? t("board-file") : t("board-list")} hint={t("board-list-hint")} {error}>
    {#if file}
      <input class="mono" readonly value={file} />
    {:else}
      <textarea
        class="mono"
        rows="6"
        spellcheck="false"
        placeholder={`- ${t("board-example")}\n  - \`npm test -- csv\` → exit 0`}
        bind:value={text}></textarea>
    {/if}
  </Field>
  <div class="row">
    <Button small icon={FileUp} onclick={pickFile}>{t("board-choose-file")}</Button>
    {#if file}<Button small onclick={() => (file = undefined)}>{t("board-paste-instead")}</Button>{/if}
  </div>
  {#if preview.value}
    <Card flush>
      <PaginatedList items={tasks} pageSize={20}>
        {#snippet children(page)}
          {#each page as task (task.id)}
            <Disclosure>
              {#snippet summary()}
                <span class="muted small">#{parseInt(task.id)}</span>
                <span class="grow truncate"><InlineMarkdown text={task.title} /></span>
                {#if task.depends_on.length}
                  <span class="muted small truncate">
                    {t("board-after", { tasks: task.depends_on.map((number) => `#${number}`).join(", ") })}
                  </span>
                {/if}
                {#if !task.has_check}<Badge tone="warning">{t("board-no-check")}</Badge>{/if}
              {/snippet}
              <p class="mono small pre-wrap">{task.text}</p>
            </Disclosure>
          {/each}
        {/snippet}
      </PaginatedList>
      {#each Object.entries(SKIP_LABELS) as [reason, label] (reason)}
        {const lines = $derived(preview.value.skipped.filter((line) => line.reason === reason))}
        {#if lines.length}
          <Disclosure>
            {#snippet summary()}<span class="muted">{t(label, { count: lines.length })}</span>{/snippet}
            <p class="small pre-wrap">{lines.map((line) => line.text).join("\n")}</p>
          </Disclosure>
        {/if}
      {/each}
    </Card>
  {/if}
</Dialog>
