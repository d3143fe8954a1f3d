<script lang="ts">
  import { commands, type QueuedTask } from "@/bindings/runs";
  import { Badge, Button, InlineMarkdown } from "@/components";
  import { t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";
  import ReorderButtons from "../ReorderButtons.svelte";

  /** `order` lists the task ids of the column. `gate` is the id of the task's proposal gate, if it is open. */
  type Props = {
    run: number;
    task: QueuedTask;
    order: string[];
    gate?: number;
    issueRun?: number | null;
    onopen: () => void;
  };
  let { run, task, order, gate, issueRun, onopen }: Props = $props();
  const name = $derived(task.title || task.id);
</script>

<article class="stack tight">
  <button type="button" onclick={onopen}><InlineMarkdown text={name} /></button>
  {#if task.depends_on.length && task.status !== "done"}
    <p class="muted small">{t("board-after", { tasks: task.depends_on.map((number) => `#${number}`).join(", ") })}</p>
  {/if}
  {#if task.evidence}<p class="muted small truncate" title={task.evidence}>
      <InlineMarkdown text={task.evidence} />
    </p>{/if}
  <div class="row wrap">
    <span class="muted small grow">#{parseInt(task.id)}</span>
    {#if task.by_agent}<Badge>{t("board-by-agent")}</Badge>{/if}
    {#if task.awaiting_sign_off}
      <Badge tone="warning">{t("board-sign-off")}</Badge>
    {:else if task.status === "blocked"}
      <Badge tone="danger">{t("board-blocked")}</Badge>
    {/if}
    {#if task.status === "open" && order.length > 1}
      <ReorderButtons {order} item={task.id} {name} onchange={(ids) => commands.reorderTasks(run, ids)} />
    {/if}
  </div>
  {#if issueRun}<Button small href={buildHref("/run", { id: issueRun })}>{t("tracker-open-run")}</Button>{/if}
  {#if task.status === "proposed"}
    <Button small kind="primary" onclick={() => commands.openTask(run, task.id)}>{t("inbox-approve")}</Button>
    {#if gate}<Button small onclick={() => commands.answerGate(gate, "deny", "")}>{t("inbox-deny")}</Button>{/if}
  {:else if task.status === "blocked"}
    <Button small onclick={() => commands.openTask(run, task.id)}>{t("ui-retry")}</Button>
  {/if}
</article>

<style>
  article {
    padding: 9px 10px;
    border: 1px solid var(--border);
    border-radius: 9px;
    background: var(--surface);
  }

  button {
    padding: 0;
    border: 0;
    background: none;
    font-weight: 550;
    text-align: start;
    overflow-wrap: anywhere;
    cursor: pointer;
  }

  button:hover {
    color: var(--accent);
  }

  .row {
    gap: 2px;
  }

  .grow {
    min-width: max-content;
  }
</style>
