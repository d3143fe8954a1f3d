<!-- @component The effective caps, the gates with their enforcement, and the constraints. -->
<script lang="ts">
  import { CAP_FIELDS, toDisplayAmount } from "@/areas/runs/caps";
  import CapsDialog from "@/areas/runs/run/CapsDialog.svelte";
  import type { StartPreview } from "@/bindings/goals";
  import { Button, Card, InlineMarkdown } from "@/components";
  import { escapeInvisible, formatDateTime, formatNumber } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import GateBadge from "../GateBadge.svelte";

  let { preview, onchange }: { preview: StartPreview; onchange: () => void } = $props();
  const { id, caps, gates, allowed, constraints } = $derived(preview);
  let isCapsDialogOpen = $state(false);

  function onclose() {
    isCapsDialogOpen = false;
    onchange();
  }
</script>

<Card title={t("live-caps-title")}>
  {#snippet actions()}<Button small onclick={() => (isCapsDialogOpen = true)}>{t("live-caps")}</Button>{/snippet}
  <dl class="columns" style:--column="130px">
    {#each CAP_FIELDS as field (field.cap)}
      <div>
        <dt class="muted small">{t(field.label)}</dt>
        <dd><strong>{formatNumber(toDisplayAmount(field, caps[field.cap] ?? 0))}</strong></dd>
      </div>
    {/each}
    {#if caps.stop_at}
      <div>
        <dt class="muted small">{t("live-cap-stop-by")}</dt>
        <dd><strong>{formatDateTime(caps.stop_at)}</strong></dd>
      </div>
    {/if}
  </dl>
</Card>
<Card title={t("wizard-gates")} hint={t("wizard-gates-hint")} flush>
  <ul class="list">
    {#each gates as { text, enforcement }, index (index)}
      <li class="row">
        <span class="grow"><InlineMarkdown text={escapeInvisible(text)} /></span><GateBadge {enforcement} />
      </li>
    {/each}
    {#if preview.enforces_gates}
      <li class="row"><span class="grow">{t("wizard-usual-gates")}</span><GateBadge enforcement="enforced" /></li>
    {/if}
  </ul>
</Card>
<Card title={t("goal-write-constraints")} flush>
  <ul class="list">
    <li>
      <span class="muted">{t("wizard-allowed")}:</span>
      {#if allowed.length}<code>{allowed.join(", ")}</code>{:else}{t("wizard-anywhere")}{/if}
    </li>
    {#each constraints as text, index (index)}<li><InlineMarkdown text={escapeInvisible(text)} /></li>{/each}
  </ul>
</Card>

{#if isCapsDialogOpen}<CapsDialog {id} resumeOnSave={false} {onclose} />{/if}

<style>
  dl {
    gap: 8px 16px;
  }
</style>
