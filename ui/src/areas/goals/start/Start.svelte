<script lang="ts">
  import BatteryWarning from "@lucide/svelte/icons/battery-warning";
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import ListEnd from "@lucide/svelte/icons/list-end";
  import Lock from "@lucide/svelte/icons/lock";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Play from "@lucide/svelte/icons/play";
  import FrozenPaths from "@/areas/runs/proof/FrozenPaths.svelte";
  import HeldOutChecks from "@/areas/runs/proof/HeldOutChecks.svelte";
  import { commands, type StartPreview, type Options } from "@/bindings/goals";
  import { commands as runCommands } from "@/bindings/runs";
  import { Button, ErrorNotice, InlineMarkdown, MessageText, Notice, Page, QueryResult, TermHints } from "@/components";
  import { t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";
  import { findOptionError } from "@/lib/options";
  import { Query } from "@/lib/query.svelte";
  import { navigate } from "@/lib/router.svelte";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import ScheduleCard from "../ScheduleCard.svelte";
  import ScorePanel from "../ScorePanel.svelte";
  import ScoreLayout from "../ScoreLayout.svelte";
  import AgentCard from "./AgentCard.svelte";
  import CapsAndGates from "./CapsAndGates.svelte";
  import CriteriaCard from "./CriteriaCard.svelte";
  import Permissions from "./Permissions.svelte";
  import SandboxCard from "./SandboxCard.svelte";
  import SettingsSummary from "./SettingsSummary.svelte";

  let { run }: { run: string } = $props();
  /** The options changed on this screen. Each is stored as soon as it is valid. */
  const overrides = $state<Options>({});
  let pendingUpdate: Promise<unknown> = Promise.resolve();
  let confirmed = $state(false);
  const invalidOptions = new Query(() => runCommands.validateOptions($state.snapshot(overrides)));
  const query = new Query(() => commands.getStartPreview(run, $state.snapshot(overrides)));
  const startJob = new Job();
  const refusal = $derived(query.value?.can_run_anyway ? null : query.value?.refusal);
  const canStart = $derived(!refusal && (confirmed || query.value?.permissions_confirmed));

  function changeOptions(id: number, changes: Options) {
    Object.assign(overrides, changes);
    async function storeChanges() {
      if (!(await runCommands.validateOptions(changes)).length) await runCommands.updateOptions(id, changes);
    }
    // Chained, so that the latest change is stored last.
    pendingUpdate = pendingUpdate.then(() => runWithErrorToast(storeChanges));
  }

  async function openWizard(step?: string) {
    await pendingUpdate;
    navigate("/new", { run, step });
  }

  function buildStartArguments({ id, below_floor, score, permissions, on_done }: StartPreview) {
    const options = { on_done, ...overrides, ...(below_floor && { allow_level: score.level }) };
    return [id, options, confirmed ? permissions : []] satisfies Parameters<typeof commands.startRun>;
  }

  async function startRun(preview: StartPreview) {
    await pendingUpdate;
    await startJob.run(() => commands.startRun(...buildStartArguments(preview)));
    if (!startJob.error) navigate("/run", { id: preview.id });
  }

  async function addToLineup(preview: StartPreview) {
    await pendingUpdate;
    await startJob.run(() => commands.lineUpRun(...buildStartArguments(preview)));
    if (!startJob.error) navigate("/");
  }
</script>

<svelte:window onfocus={query.refresh} />

<Page title={query.value?.title ?? t("wizard-review")} subtitle={t("wizard-start-intro")}>
  {#snippet actions()}
    <Button icon={Pencil} onclick={() => openWizard()}>{t("wizard-edit")}</Button>
    {#if query.value}
      {const preview = $derived(query.value)}
      {#if !preview.below_floor}
        <Button
          icon={ListEnd}
          label={t("board-line-up-add")}
          disabled={!canStart}
          onclick={() => addToLineup(preview)}
        />
      {/if}
      <Button
        kind={preview.can_run_anyway ? "normal" : "primary"}
        icon={Play}
        disabled={!canStart}
        onclick={() => startRun(preview)}
      >
        {preview.can_run_anyway ? t("wizard-run-anyway") : t(preview.start_at ? "schedule-submit" : "wizard-start")}
      </Button>
    {/if}
  {/snippet}
  <ErrorNotice error={startJob.error} />
  <QueryResult {query}>
    {#snippet children(preview)}
      {const { id, score, locks, rehearsed } = $derived(preview)}
      {const agent = $derived((overrides.agent ?? preview.agent).kind)}
      <ScoreLayout>
        {#if refusal && !invalidOptions.value?.length}<ErrorNotice error={refusal} />{/if}
        {#if preview.below_floor}
          <Notice tone="warning" title={t("wizard-below-floor", { level: score.level })}>
            <div class="stack tight">
              <p>{t("wizard-below-floor-explain")}</p>
              {#if locks}
                {#if locks.regression}<p>
                    {t("wizard-layer-name-regression")}: <InlineMarkdown text={locks.regression.text} />
                  </p>{/if}
                {#if locks.sealed_tests.length}
                  <p>{t("goal-write-sealed-tests", { paths: locks.sealed_tests.join(", ") })}</p>
                {/if}
                {#if locks.frozen.length}<p>{t("wizard-frozen")}: <code>{locks.frozen.join(", ")}</code></p>{/if}
                {#if locks.new_tests}<p>{t("goal-write-new-tests")}</p>{/if}
                <div class="row">
                  <Button kind="primary" icon={Lock} onclick={() => commands.addLocks(id).then(query.refresh)}>
                    {t("wizard-add-locks")}
                  </Button>
                  <span class="small muted">{t("wizard-add-locks-hint")}</span>
                </div>
              {/if}
            </div>
          </Notice>
        {/if}
        <!-- Above the cards, so that the user sees it before a start that would fail without the network. -->
        {#if preview.network_need && agent !== "command" && !(overrides.network ?? preview.network)}
          <Notice tone="warning">
            <MessageText message={preview.network_need} />
            {#snippet actions()}
              <Button small onclick={() => changeOptions(id, { network: true })}>{t("wizard-network")}</Button>
            {/snippet}
          </Notice>
        {/if}
        {#if preview.on_battery}<Notice tone="warning" icon={BatteryWarning}>{t("run-on-battery")}</Notice>{/if}
        {#if preview.permissions.length}<Permissions {preview} bind:confirmed />{/if}
        <CriteriaCard {preview} />
        <AgentCard
          {preview}
          {overrides}
          agentError={findOptionError(invalidOptions.value, "agent")}
          onchange={(changes) => changeOptions(id, changes)}
        />
        <SettingsSummary {preview} {overrides}>
          <CapsAndGates {preview} onchange={query.refresh} />
          {#key score.criteria.map(({ text }) => text).join()}<FrozenPaths {id} />{/key}
          {#if agent !== "command"}
            <SandboxCard {preview} {overrides} onchange={(changes) => changeOptions(id, changes)} />
          {/if}
          <ScheduleCard
            {agent}
            options={{ ...preview.options, ...overrides }}
            startTime={preview.start_at}
            onchange={(changes) => changeOptions(id, changes)}
          />
          <HeldOutChecks {id} onchange={query.refresh} />
        </SettingsSummary>
        <TermHints
          terms={["level", "cycle", "check", "proof", "cap", "gate", "sandbox", "sealed-tests", "rehearsal"]}
        />
        {#snippet scorePanel()}
          <ScorePanel {score} {rehearsed}>
            <Button icon={FlaskConical} onclick={() => openWizard("rehearsal")}>
              {t("wizard-go-rehearse")}
            </Button>
          </ScorePanel>
        {/snippet}
      </ScoreLayout>
    {/snippet}
  </QueryResult>
</Page>
