<!-- @component A criterion's command, followed by its expectation and test counts. -->
<script lang="ts">
  import type { CriterionRow } from "@/bindings/runs";
  import { InlineMarkdown } from "@/components";
  import { t } from "@/lib/i18n";
  import { formatTestCounts } from "../states";

  let { criterion }: { criterion: CriterionRow } = $props();

  const LAYERS = {
    function: "live-layer-function",
    regression: "live-layer-regression",
    limit: "live-layer-limit",
    independent: "live-layer-independent",
  };
  const { id, text, layer, runnable, latest } = $derived(criterion);
  const kind = $derived(id === "quick" ? t("live-quick") : id === "final" ? t("live-final") : t(LAYERS[layer]));
  // Only the form "`command` → expectation" is split. Any other form is displayed verbatim.
  const commandMatch = $derived(/^(?:\p{L}+: )?`([^`]+)` (?:→|->) ([^`]+)$/u.exec(text));
  const testCounts = $derived(formatTestCounts(latest?.measures.tests));
  const expectation = $derived(commandMatch?.[2] && t("live-expected", { result: commandMatch[2] }));
  const label = $derived(id === "quick" || id === "final" ? kind : `${id} · ${kind}`);
</script>

<div class="grow">
  {#if commandMatch}<p class="mono">{commandMatch[1]}</p>{:else}<p><InlineMarkdown {text} /></p>{/if}
  <p class="muted small">
    {[label, expectation, !runnable && t("live-no-command")].filter(Boolean).join(" · ")}
  </p>
  {#if testCounts && latest?.verdict === "fail"}
    <p class="small tone-danger tone-text">{testCounts}</p>
  {/if}
</div>

<style>
  .mono {
    font-weight: 550;
    line-height: 21px;
  }
</style>
