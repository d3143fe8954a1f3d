<!-- @component One run, updated on each ledger change. -->
<script lang="ts">
  import { commands, type RunView } from "@/bindings/runs";
  import { Badge, ErrorNotice, Page, Tabs, TermHints } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { getBaseName } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route, setParams } from "@/lib/router.svelte";
  import Changes from "../changes/Changes.svelte";
  import Cycles from "../cycles/Cycles.svelte";
  import HostBadge from "../HostBadge.svelte";
  import GateCard from "../inbox/GateCard.svelte";
  import Proof from "../proof/Proof.svelte";
  import Review from "../review/Review.svelte";
  import StateBadge from "../StateBadge.svelte";
  import TaskBoard from "../tasks/TaskBoard.svelte";
  import Controls from "./Controls.svelte";
  import HistoryNotices from "./HistoryNotices.svelte";
  import HostNotice from "./HostNotice.svelte";
  import Overview from "./Overview.svelte";
  import Report from "./Report.svelte";
  import RunNotices from "./RunNotices.svelte";
  import StateFiles from "./StateFiles.svelte";

  let { id }: { id: number } = $props();
  const query = new Query(() => commands.getRun(id), { live: true });
  const run = $derived(query.value);
  const back = $derived({ href: "#/", label: t("ui-runs") });

  const TRACKER_QUEUE_TABS = ["overview", "tasks", "files"];
  /** The product terms that each tab uses. */
  const TERMS_BY_TAB: Record<string, string[]> = {
    overview: ["criterion", "check", "function-check", "regression-check", "limit-check", "cycle", "cap", "proof"],
    changes: ["proof"],
    review: ["reviewer"],
    cycles: ["cycle", "baseline", "check", "checkpoint", "frozen-file", "allowed-paths"],
    proof: ["proof", "receipt", "frozen-file", "sealed-tests", "held-out-check", "canary", "sandbox", "gate"],
    report: ["cycle", "check", "proof", "sealed-tests", "workspace"],
  };
  const panels = $derived(
    [
      { id: "overview", label: t("live-overview"), Panel: Overview },
      { id: "changes", label: t("changes-title"), Panel: Changes, hidden: !run?.effective_config },
      { id: "tasks", label: t("board-title"), Panel: TaskBoard },
      {
        id: "review",
        label: t("rounds-title"),
        Panel: Review,
        hidden: !run?.effective_config?.reviewer && !run?.review_count,
      },
      { id: "cycles", label: t("live-cycles"), Panel: Cycles },
      { id: "files", label: t("live-files"), Panel: StateFiles },
      { id: "proof", label: t("evidence-title"), Panel: Proof },
      { id: "report", label: t("live-report"), Panel: Report, hidden: !run?.effective_config },
    ].filter((panel) => !panel.hidden && (!run?.is_tracker_queue || TRACKER_QUEUE_TABS.includes(panel.id))),
  );
  const tab = $derived(panels.find((panel) => panel.id === route.params.tab)?.id ?? "overview");
  const Panel = $derived(panels.find((panel) => panel.id === tab)?.Panel);

  function formatSubtitle({ status, effective_config, is_demo }: RunView) {
    const agent = effective_config && !is_demo && getAgentName(effective_config.agent.kind);
    const reviewer =
      effective_config?.reviewer && t("live-reviewed-by", { reviewer: getAgentName(effective_config.reviewer.kind) });
    return [getBaseName(status.project), agent, reviewer].filter(Boolean).join(" · ");
  }
</script>

{#if run}
  <Page title={run.status.title}>
    {#snippet subtitle()}
      <span role="status"><StateBadge status={run.status} hasGate={run.open_gates.length > 0} /></span>
      <HostBadge host={run.status.host} />
      {#if run.is_demo}<Badge tone="accent">{t("live-scripted")}</Badge>{/if}
      <span title={run.status.run}>{formatSubtitle(run)}</span>
    {/snippet}
    {#snippet actions()}<Controls {run} />{/snippet}

    <HostNotice host={run.status.host} />
    <HistoryNotices {run} />
    <RunNotices {run} />
    {#each run.open_gates.filter((gate) => gate.subject.kind !== "task") as gate (gate.id)}<GateCard {gate} />{/each}
    <Tabs label={run.status.title} tabs={panels} value={tab} onchange={(tab) => setParams({ tab })}>
      {#if TERMS_BY_TAB[tab]}{#key tab}<TermHints terms={TERMS_BY_TAB[tab]} />{/key}{/if}
      <Panel {id} {run} />
    </Tabs>
  </Page>
{:else if query.error}
  <Page title={t("live-unavailable")} {back}><ErrorNotice error={query.error} retry={query.refresh} /></Page>
{:else}
  <span data-loading></span>
{/if}
