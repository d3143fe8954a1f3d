<!-- @component The run's tasks, in columns by status. -->
<script lang="ts">
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import ListTodo from "@lucide/svelte/icons/list-todo";
  import Plus from "@lucide/svelte/icons/plus";
  import { commands, type QueuedTask, type TaskStatus } from "@/bindings/runs";
  import { Button, Card, EmptyState, PaginatedList, QueryResult, WarningNotice } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import type { PanelProps } from "../panel";
  import AddTasksDialog from "./AddTasksDialog.svelte";
  import ImportIssuesDialog from "./ImportIssuesDialog.svelte";
  import TaskCard from "./TaskCard.svelte";
  import TaskDialog from "./TaskDialog.svelte";

  let { id, run }: PanelProps = $props();

  const COLUMNS: { title: string; tone: string; statuses: TaskStatus[] }[] = [
    { title: "board-needs-you", tone: "warning", statuses: ["proposed", "blocked"] },
    { title: "board-open", tone: "neutral", statuses: ["open"] },
    { title: "board-doing", tone: "accent", statuses: ["doing"] },
    { title: "board-done", tone: "success", statuses: ["done"] },
  ];

  const tasks = new Query(() => commands.listTasks(id), { live: true });
  const trackerQuery = new Query(() => commands.findTrackerQueue(id), { live: true });
  const tracker = $derived(trackerQuery.value);
  const issueRunIds = $derived(new Map(tracker?.issues.map((issue) => [issue.task, issue.run])));
  let isImportDialogOpen = $state(false);
  let isAddDialogOpen = $state(false);
  let taskListText = $state("");
  let selectedTask = $state.raw<QueuedTask>();

  const findProposalGate = (task: QueuedTask) =>
    run.open_gates.find(({ subject }) => subject.kind === "task" && subject.task === task.id)?.id;
</script>

{#snippet addButton()}<Button icon={Plus} onclick={() => (isAddDialogOpen = true)}>{t("board-add")}</Button>{/snippet}

{#snippet importButton()}
  <Button icon={CircleDot} onclick={() => (isImportDialogOpen = true)}>
    {tracker ? t("tracker-settings") : t("tracker-import")}
  </Button>
{/snippet}
{#snippet emptyActions()}
  {@render addButton()}
  {#if !run.effective_config}{@render importButton()}{/if}
{/snippet}

{#if tracker?.failure}
  <WarningNotice message={tracker.failure} />
{/if}
<QueryResult query={tasks}>
  {#snippet children(allTasks)}
    {#if allTasks.length || tracker}
      <div class="row">
        {#if tracker}
          {const { repository, label } = $derived(tracker.settings)}
          <p class="muted grow">{t("tracker-summary", { repository, label, parallel: tracker.parallel })}</p>
          {@render importButton()}
        {:else}
          <p class="muted grow">{t("board-rule")}</p>
          {@render addButton()}
        {/if}
      </div>
      <div class="board">
        {#each COLUMNS as { title, tone, statuses } (title)}
          {const items = $derived(allTasks.filter((task) => statuses.includes(task.status)))}
          {const order = $derived(items.map((task) => task.id))}
          <section class="stack tight tone-{tone}" aria-label={t(title)}>
            <h2 class="row small">{t(title)} <span class="muted">{items.length}</span></h2>
            <PaginatedList {items} pageSize={20}>
              {#snippet children(page)}
                {#each page as task (task.id)}<TaskCard
                    run={id}
                    {task}
                    {order}
                    gate={findProposalGate(task)}
                    issueRun={issueRunIds.get(task.id)}
                    onopen={() => (selectedTask = task)}
                  />{/each}
              {/snippet}
            </PaginatedList>
          </section>
        {/each}
      </div>
    {:else}
      <Card>
        <EmptyState icon={ListTodo} title={t("board-empty")} hint={t("board-empty-hint")} actions={emptyActions} />
      </Card>
    {/if}
  {/snippet}
</QueryResult>

{#if isAddDialogOpen}
  <AddTasksDialog run={id} bind:text={taskListText} onclose={() => (isAddDialogOpen = false)} />
{:else if isImportDialogOpen}
  <ImportIssuesDialog run={id} queue={tracker} onclose={() => (isImportDialogOpen = false)} />
{:else if selectedTask}
  <TaskDialog run={id} task={selectedTask} canDelete={!tracker} onclose={() => (selectedTask = undefined)} />
{/if}

<style>
  .board {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 10px;
  }

  section {
    min-height: 220px;
    padding: 8px;
    border-radius: var(--radius-large);
    background: var(--surface-inset);
  }

  @media (max-width: 1060px) {
    .board {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }

    section {
      min-height: 100px;
    }
  }

  h2 {
    padding: 4px;
  }

  h2::before {
    width: 8px;
    height: 8px;
    border-radius: 3px;
    background: var(--tone-fill);
    content: "";
  }
</style>
