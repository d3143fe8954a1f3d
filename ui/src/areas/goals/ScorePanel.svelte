<!-- @component A goal's level, the next change that would raise it, and the scoring questions that it fails. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import type { GoalAssessment } from "@/bindings/goals";
  import { MessageText } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { LEVELS, getLevelTone } from "./levels";

  type Props = {
    score: Pick<GoalAssessment, "level" | "questions" | "raise" | "warnings">;
    rehearsed: boolean;
    children?: Snippet;
  };
  let { score, rehearsed, children }: Props = $props();
  const level = $derived(score.level);
  // Below level 2 the goal has no command, which is also the reason for every later answer.
  const unmetQuestions = $derived(score.questions.filter(({ why_not }) => why_not).slice(0, level < 2 ? 1 : undefined));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<aside class="tone-{getLevelTone(level)}" tabindex="0" aria-label={t("wizard-grade")}>
  <div class="top stack tight">
    <div role="status">
      <p class="level tone-text" data-level={level}>{t("wizard-level", { level })}</p>
      <p><strong>{t(`wizard-level-name-${level}`)}</strong></p>
    </div>
    <div class="level-bars" aria-hidden="true">
      {#each LEVELS.slice(1) as barLevel (barLevel)}
        <span class={{ reached: barLevel <= level }} style:height="{6 + barLevel * 7}px"></span>
      {/each}
    </div>
    <p class="small">{t(`wizard-level-means-${level}`)}</p>
    <p class="small muted">{rehearsed ? t("wizard-by-rehearsal") : t("wizard-by-wording")}</p>
  </div>
  <div class="next stack tight">
    {#each score.warnings as warning, index (index)}
      <p class="small tone-warning tone-text"><MessageText message={warning} /></p>
    {/each}
    {#if score.raise}
      <h2>{t("wizard-next")}</h2>
      <p class="small"><MessageText message={score.raise} /></p>
    {/if}
    {@render children?.()}
  </div>
  {#if unmetQuestions.length}
    <ul class="stack tight small">
      {#each unmetQuestions as { question, why_not } (question.key)}
        <li>
          <span class="tone-danger tone-text" role="img" aria-label={t("wizard-no")}>
            <X size={15} strokeWidth={2.6} />
          </span>
          <div class="grow">
            <p>{formatMessage(question)}</p>
            {#if why_not}<p class="muted"><MessageText message={why_not} /></p>{/if}
          </div>
        </li>
      {/each}
    </ul>
  {/if}
</aside>

<style>
  aside {
    position: sticky;
    top: 16px;
    max-height: calc(100vh - 32px);
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--surface);
  }

  .top {
    position: relative;
    padding: 14px 16px;
    background: var(--tone-background);
  }

  .level {
    font-size: 26px;
    font-weight: 700;
    line-height: 1.1;
    letter-spacing: -0.03em;
  }

  .level-bars {
    position: absolute;
    top: 18px;
    right: 16px;
    display: flex;
    align-items: end;
    gap: 3px;
  }

  .level-bars span {
    width: 12px;
    border: 1px solid var(--tone-fill);
    border-radius: 3px;
  }

  .level-bars .reached {
    background: var(--tone-fill);
  }

  .next,
  ul {
    padding: 12px 16px;
  }

  /* The panel is narrower than some translations of a button's label. */
  .next :global(.button) {
    height: auto;
    min-height: var(--height);
    padding-block: 4px;
    white-space: normal;
  }

  ul {
    border-top: 1px solid var(--border);
    list-style: none;
  }

  li {
    display: flex;
    gap: 8px;
  }

  li span {
    padding-top: 2px;
    line-height: 1;
  }
</style>
