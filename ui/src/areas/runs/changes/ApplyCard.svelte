<!-- @component Applies the run's change to the user's branch, or undoes that. -->
<script lang="ts">
  import GitCommit from "@lucide/svelte/icons/git-commit-horizontal";
  import Undo from "@lucide/svelte/icons/undo-2";
  import { commands, type ApplyPreview, type DeliveryReport } from "@/bindings/runs";
  import { Button, Card, ErrorNotice, MessageText, Notice, Toggle } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Job } from "@/lib/job.svelte";

  type Props = { id: number; preview: ApplyPreview; isProved: boolean; isLive: boolean; onchange: () => void };
  let { id, preview, isProved, isLive, onchange }: Props = $props();

  let isIncludeChecked = $state(false);
  const job = new Job();
  const branch = $derived(preview.current_branch ?? "HEAD");
  const includesUncommitted = $derived(isIncludeChecked && preview.uncommitted_inputs.length > 0);
  // The pull request's card shows the warnings of a failure to publish.
  const report = $derived(preview.last_report?.status === "unpublished" ? null : preview.last_report);
  const warnings = $derived(
    (report?.status === "held" || !preview.has_pending_work ? (report?.warnings ?? []) : preview.warnings)
      // The toggle says this.
      .filter((warning) => warning.key !== "delivery-uncommitted-inputs"),
  );
  const title = $derived.by(() => {
    if (!preview.has_pending_work) return t("changes-applied");
    return isProved ? t("changes-proved") : t("changes-not-proved");
  });

  async function runRequest(request: () => Promise<DeliveryReport>) {
    await job.run(request);
    onchange();
  }

  const applyRun = () =>
    runRequest(() =>
      commands.applyRun(id, {
        includes_uncommitted: includesUncommitted,
        allows_unproved: !isProved,
        // The button names the branch.
        targets_current_branch: preview.other_base_branch !== null,
      }),
    );
</script>

<Card {title}>
  {#snippet actions()}
    {#if preview.can_undo}
      <Button icon={Undo} disabled={isLive} onclick={() => runRequest(() => commands.undoApply(id))}>
        {t("changes-undo")}
      </Button>
    {/if}
    {#if preview.has_pending_work || includesUncommitted}
      <Button kind={isProved ? "primary" : "normal"} icon={GitCommit} disabled={isLive} onclick={applyRun}>
        {isProved ? t("changes-apply", { branch }) : t("changes-apply-unproved", { branch })}
      </Button>
    {/if}
  {/snippet}
  {#if isLive}
    <p class="muted">{t("changes-live")}</p>
  {:else if preview.has_pending_work}
    <p class="muted">{isProved ? t("changes-apply-hint") : t("changes-apply-unproved-hint")}</p>
  {:else}
    <p class="muted">{t("changes-applied-hint")}</p>
  {/if}
  <ErrorNotice error={job.error} />
  {#if preview.has_pending_work && preview.other_base_branch}
    <Notice tone="warning">{t("changes-other-branch", { base: preview.other_base_branch, branch })}</Notice>
  {/if}
  {#each warnings as warning, index (index)}
    <Notice tone="warning"><MessageText message={warning} withRemedy /></Notice>
  {/each}
  {#if preview.uncommitted_inputs.length}
    <Toggle
      label={t("changes-include")}
      hint={t("changes-include-hint", { paths: escapeInvisible(preview.uncommitted_inputs.join(", ")) })}
      bind:checked={isIncludeChecked}
    />
  {/if}
</Card>
