<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Layer, CriterionGrade } from "@/bindings/goals";
  import { Button, InlineMarkdown } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import LevelBadge from "../LevelBadge.svelte";
  import LineInput from "./LineInput.svelte";

  type Props = {
    layer: Layer;
    text: string;
    example: string;
    score: CriterionGrade | null | undefined;
    onenter: () => unknown;
    onremove: () => unknown;
    /** Called when the pasted text has several lines, each of which becomes a criterion. */
    onpastelines: (lines: string[]) => unknown;
  };
  let { layer, text = $bindable(), example, score, onenter, onremove, onpastelines }: Props = $props();
  const level = $derived(score?.level);
  const id = $derived(score?.id);
  const note = $derived(score?.note && formatMessage(score.note));

  function onpaste(event: ClipboardEvent) {
    const lines = (event.clipboardData?.getData("text/plain") ?? "").split(/[\r\n]+/).filter((line) => line.trim());
    if (lines.length < 2) return;
    event.preventDefault();
    onpastelines(lines);
  }
</script>

<div class="criterion" {onpaste}>
  <div class="level-cell"><LevelBadge {level} /></div>
  <LineInput mono label={t(`wizard-layer-name-${layer}`)} placeholder={example} bind:value={text} {onenter} />
  <Button small kind="quiet" icon={X} label={t("ui-remove")} onclick={onremove} />
  {#if note}<p class="small muted"><strong>{id}</strong> <InlineMarkdown text={note} /></p>{/if}
</div>

<style>
  .criterion {
    display: grid;
    grid-template-columns: 22px minmax(0, 1fr) auto;
    gap: 2px 8px;
    align-items: start;
    contain: layout style;
  }

  .level-cell {
    display: flex;
    padding-top: 5px;
  }

  p {
    grid-column: 2 / 4;
  }
</style>
