<!-- @component Shows one task, and edits or deletes it. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import { commands, type QueuedTask } from "@/bindings/runs";
  import { Button, CodeBlock, Dialog, Field } from "@/components";
  import { t } from "@/lib/i18n";

  type Props = { run: number; task: QueuedTask; canDelete: boolean; onclose: () => void };
  let { run, task, canDelete, onclose }: Props = $props();

  let mode = $state<"view" | "edit" | "delete">("view");
  let editedText = $state("");

  async function startEditing() {
    editedText ||= await commands.getTaskText(run, task.id);
    mode = "edit";
  }

  async function saveTask() {
    await commands.editTask(run, task.id, editedText);
    editedText = "";
  }

  const submit = $derived(
    {
      view: undefined,
      edit: { label: t("ui-save"), action: saveTask },
      delete: { label: t("board-delete-submit"), danger: true, action: () => commands.removeTask(run, task.id) },
    }[mode],
  );
</script>

<Dialog title={task.title || task.id} wide {submit} {onclose}>
  {#if mode === "edit"}
    <Field label="tasks/{task.id}.md" hint={t("board-edit-hint")}>
      <textarea class="mono" rows="12" spellcheck="false" bind:value={editedText}></textarea>
    </Field>
  {:else}
    <div class="row">
      <h3 class="mono grow">tasks/{task.id}.md</h3>
      {#if mode === "view"}
        <Button small icon={Pencil} onclick={startEditing}>{t("board-edit")}</Button>
        {#if canDelete}<Button small icon={Trash} onclick={() => (mode = "delete")}>{t("board-delete")}</Button>{/if}
      {/if}
    </div>
    <CodeBlock unbounded text={task.text} />
    {#if mode === "delete"}
      <p>{t("board-delete-hint")}</p>
    {:else if task.evidence}
      <h3>{t("board-evidence")}</h3>
      <CodeBlock unbounded text={task.evidence} />
    {/if}
  {/if}
</Dialog>
