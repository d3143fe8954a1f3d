<!-- @component The home screen while there are no runs. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Play from "@lucide/svelte/icons/play";
  import BugReportForm from "@/areas/goals/wizard/BugReportForm.svelte";
  import { Button, Card } from "@/components";
  import { t } from "@/lib/i18n";
  import ResultTile from "../run/ResultTile.svelte";
  import { startDemo } from "./actions";

  let { onopen }: { onopen: () => void } = $props();

  const STEPS = [
    ["home-step-goal", "home-step-goal-detail"],
    ["home-step-leave", "home-step-leave-detail"],
    ["home-step-proof", "home-step-proof-detail"],
  ] as const;

  /** Sample data for the illustration: pass ratios, with one row per criterion and one column per cycle. */
  const ILLUSTRATION_RATIOS = [
    [0, 0, 0.2, 0.3, 0.5, 0.6, 0.8, 1],
    [0, 0.3, 0.3, 0.6, 0.8, 1, 1, 1],
    [0.5, 0.7, 1, 1, 1, 1, 1, 1],
    [1, 1, 1, 1, 1, 1, 1, 1],
  ];
</script>

<div class="welcome stack">
  <div class="hero">
    <div class="stack tight">
      <h1>{t("home-headline")}</h1>
      <p class="muted lead">{t("home-lead")}</p>
    </div>
    <div class="illustration" aria-hidden="true">
      {#each ILLUSTRATION_RATIOS.flat() as ratio, index (index)}<ResultTile
          verdict={ratio === 1 ? "pass" : "fail"}
          {ratio}
        />{/each}
    </div>
  </div>
  <BugReportForm />
  <div class="stack tight">
    <div class="row wrap">
      <Button icon={Play} onclick={startDemo}>{t("home-demo")}</Button>
      <Button icon={FolderOpen} onclick={onopen}>{t("home-open")}</Button>
    </div>
    <p class="muted small">{t("home-demo-hint")}</p>
  </div>
  <ol>
    {#each STEPS as [title, detail], index (title)}
      <li>
        <Card>
          <div class="stack tight">
            <h2 class="row"><span class="step">{index + 1}</span>{t(title)}</h2>
            <p class="muted">{t(detail)}</p>
          </div>
        </Card>
      </li>
    {/each}
  </ol>
  <p class="muted small">{t("home-doctor-ask")} <a href="#/settings?section=doctor">{t("home-doctor")}</a></p>
</div>

<style>
  .welcome {
    justify-content: center;
    gap: 18px;
    max-width: 960px;
    min-height: 100%;
    margin: 0 auto;
    padding: 24px 36px;
  }

  .hero {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 40px;
  }

  h1 {
    font-size: 28px;
    line-height: 1.1;
    letter-spacing: -0.03em;
    text-wrap: balance;
  }

  .lead {
    font-size: 15px;
  }

  .illustration {
    --tile: 16px;
    display: grid;
    flex: none;
    grid-template-columns: repeat(8, auto);
    gap: 4px;
  }

  ol {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 14px;
    padding: 0;
    list-style: none;
  }

  li {
    display: grid;
  }

  h2 {
    align-items: start;
  }

  .step {
    flex: none;
    width: 22px;
    border-radius: 6px;
    background: var(--accent-background);
    color: var(--accent);
    font-size: 13px;
    line-height: 22px;
    text-align: center;
  }
</style>
