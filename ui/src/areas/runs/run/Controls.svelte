<!-- @component Buttons and menu items for the actions that the service lists in `run.actions`. -->
<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Gauge from "@lucide/svelte/icons/gauge";
  import ListEnd from "@lucide/svelte/icons/list-end";
  import MessageCircleQuestionMark from "@lucide/svelte/icons/message-circle-question-mark";
  import Pause from "@lucide/svelte/icons/pause";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Play from "@lucide/svelte/icons/play";
  import Square from "@lucide/svelte/icons/square";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import Trash from "@lucide/svelte/icons/trash-2";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { untrack } from "svelte";
  import GoalTextDialog from "@/areas/interactive/GoalTextDialog.svelte";
  import { commands, type RunAction, type RunView } from "@/bindings/runs";
  import { Button, Menu } from "@/components";
  import type { MenuItem } from "@/components/Menu.svelte";
  import { t } from "@/lib/i18n";
  import { buildHref, navigate, route, setParams } from "@/lib/router.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import RewindDialog from "../cycles/RewindDialog.svelte";
  import AgentDialog from "./AgentDialog.svelte";
  import AskDialog from "./AskDialog.svelte";
  import CapsDialog from "./CapsDialog.svelte";
  import RemoveDialog from "./RemoveDialog.svelte";

  let { run }: { run: RunView } = $props();
  let dialog = $state<"caps" | "agent" | "ask" | "goal" | "remove" | "undo">();
  const onclose = () => (dialog = undefined);

  const { id, cause, run: runDirectory } = $derived(run.status);
  const isAllowed = (action: RunAction) => run.actions.includes(action);

  // The sidebar's link to a question that was asked in the background has this parameter.
  $effect(() => {
    if (route.params.dialog !== "ask") return;
    dialog = "ask";
    untrack(() => setParams({ dialog: null }));
  });

  async function addToLineup() {
    await commands.addToLineup(id);
    showToast(t("board-lined-up"));
  }

  const allMenuItems: [RunAction, MenuItem][] = $derived([
    ["change_caps", { label: t("live-caps"), icon: Gauge, action: () => (dialog = "caps") }],
    ["change_agent", { label: t("live-change-agent"), icon: Bot, action: () => (dialog = "agent") }],
    ["edit_goal", { label: t("live-edit-goal"), icon: Pencil, action: () => navigate("/new", { run: runDirectory }) }],
    ["ask_question", { label: t("live-ask"), icon: MessageCircleQuestionMark, action: () => (dialog = "ask") }],
    ["add_to_lineup", { label: t("board-line-up-add"), icon: ListEnd, action: addToLineup }],
    ["hand_over", { label: t("live-goal-text"), icon: SquareTerminal, action: () => (dialog = "goal") }],
    ["undo_rewind", { label: t("history-undo"), icon: Undo, action: () => (dialog = "undo") }],
    ["remove", { label: t("live-remove"), icon: Trash, danger: true, action: () => (dialog = "remove") }],
  ]);
  const menuItems = $derived(allMenuItems.filter(([action]) => isAllowed(action)).map(([, item]) => item));
</script>

{#if isAllowed("follow")}
  <Button icon={SquareTerminal} href={buildHref("/follow", { id })}>{t("live-follow")}</Button>
{/if}
{#if cause?.kind === "account"}
  <Button icon={Bot} onclick={() => (dialog = "agent")}>{t("live-change-agent")}</Button>
{/if}
{#if isAllowed("start")}
  <Button kind="primary" icon={Play} href={buildHref("/start", { run: runDirectory })}>{t("live-start")}</Button>
{/if}
{#if isAllowed("start_now")}
  <Button kind="primary" icon={Play} onclick={() => commands.updateOptions(id, { start_at: "now" })}>
    {t("schedule-start-now")}
  </Button>
{/if}
{#if isAllowed("pause")}
  <Button icon={Pause} onclick={() => commands.pauseRun(id)}>{t("live-pause")}</Button>
{/if}
{#if isAllowed("raise_caps")}
  <Button icon={Gauge} onclick={() => (dialog = "caps")}>{t("live-caps")}</Button>
{/if}
{#if isAllowed("resume")}
  <Button kind={run.open_gates.length ? "normal" : "primary"} icon={Play} onclick={() => commands.resumeRun(id)}>
    {t("live-resume")}
  </Button>
{/if}
{#if isAllowed("stop")}
  <Button icon={Square} onclick={() => commands.stopRun(id)}>{t("live-stop")}</Button>
{/if}
{#if menuItems.length}<Menu label={t("ui-more")} items={menuItems} />{/if}

{#if dialog === "caps"}
  <CapsDialog {id} resumeOnSave={isAllowed("raise_caps")} {onclose} />
{:else if dialog === "agent"}
  <AgentDialog {id} {onclose} />
{:else if dialog === "ask"}
  <AskDialog {id} {onclose} />
{:else if dialog === "goal"}
  <GoalTextDialog run={id} {onclose} />
{:else if dialog === "remove"}
  <RemoveDialog {run} {onclose} />
{:else if dialog === "undo"}
  <RewindDialog {id} number={null} {onclose} />
{/if}
