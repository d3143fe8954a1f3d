<!-- @component The commands detected from the project's files. A command runs only when its button is clicked. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Plus from "@lucide/svelte/icons/plus";
  import type { ProjectInfo } from "@/bindings/goals";
  import { Button, Card, ErrorNotice, Progress } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import type { StepProps } from "./jobs.svelte";

  let { editor, jobs, survey }: StepProps & { survey: ProjectInfo } = $props();

  const isInDraft = (command: string) =>
    editor.form.setup.includes(command) || editor.form.criteria.some(({ text }) => text.startsWith(`\`${command}\``));
</script>

<Card
  title={t("wizard-found")}
  hint={survey.toolchains.length ? t("wizard-found-hint") : t("wizard-found-nothing")}
  flush
>
  <ul class="list">
    {#each survey.toolchains as { name, tests, proposals }, index (index)}
      {#each proposals as proposal (proposal.role)}
        {const { role, command } = $derived(proposal)}
        {const testCount = $derived(editor.draft.counted[command])}
        <li class="row">
          <div class="grow">
            <code>{escapeInvisible(command)}</code>
            <p class="muted small">
              {name} · {t(`wizard-role-is-${role}`)}
              {#if testCount}
                · {t("wizard-counted", { tests: testCount })}
              {:else if role === "test" && tests}
                · {t("wizard-about-tests", { tests })}
              {/if}
            </p>
          </div>
          {#if role === "test" && !testCount}
            <Button small disabled={jobs.counting.busy} onclick={() => jobs.countTests(command)}>
              {t("wizard-count")}
            </Button>
          {/if}
          <Button
            small
            kind="quiet"
            icon={isInDraft(command) ? Check : Plus}
            label={t("wizard-take", { command })}
            disabled={isInDraft(command)}
            onclick={() => editor.edit({ kind: "add_proposal", proposal })}
          />
        </li>
      {/each}
    {/each}
    {#if jobs.counting.busy}
      <li><Progress label={t("wizard-counting")} cancel={jobs.counting.cancel} /></li>
    {:else if jobs.counting.error}
      <li><ErrorNotice error={jobs.counting.error} /></li>
    {/if}
  </ul>
</Card>
