<!-- @component The level of one criterion, or a placeholder of the same size if `level` is undefined. -->
<script lang="ts">
  import { t } from "@/lib/i18n";
  import { getLevelTone } from "./levels";

  let { level }: { level: number | undefined } = $props();
</script>

{#if level === undefined}
  <span class="placeholder"></span>
{:else}
  {const name = $derived(`${t("wizard-level", { level })}: ${t(`wizard-level-name-${level}`)}`)}
  <span class="tone-{getLevelTone(level)}" role="img" aria-label={name} title={name}>{level}</span>
{/if}

<style>
  span {
    flex: none;
    width: 22px;
    height: 22px;
    border-radius: 6px;
    background: var(--tone-background);
    color: var(--tone);
    font-size: 12.5px;
    font-weight: 650;
    line-height: 22px;
    text-align: center;
  }

  .placeholder {
    border: 1px dashed var(--border-strong);
  }
</style>
