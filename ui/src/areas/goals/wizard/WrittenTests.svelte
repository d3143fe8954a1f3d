<!-- @component The failing tests that the agent wrote, for the user to review before they are added to the project. -->
<script lang="ts">
  import Lock from "@lucide/svelte/icons/lock";
  import type { WrittenTests } from "@/bindings/goals";
  import { Button, Card, CodeBlock, Notice, Toggle } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import type { DraftEditor } from "./editor.svelte";

  let { editor, written }: { editor: DraftEditor; written: WrittenTests } = $props();
</script>

<Card title={t("wizard-written")} hint={t("wizard-written-hint")}>
  {#each written.tests as test (test.path)}
    <div class="stack tight">
      <h3><code>{escapeInvisible(test.path)}</code></h3>
      <CodeBlock text={test.text} />
      {#if test.command}
        <p class="small muted">{t("wizard-run-by")} <code>{escapeInvisible(test.command)}</code></p>
        <Toggle
          label={t("wizard-hold-out", { path: test.path })}
          hint={t("evidence-held-out-hint")}
          bind:checked={test.held_out}
        />
      {/if}
    </div>
  {/each}
  {#if written.dropped.length}<Notice>{t("wizard-dropped", { paths: written.dropped.join(", ") })}</Notice>{/if}
  <div class="row">
    <Button kind="primary" icon={Lock} onclick={() => editor.edit({ kind: "accept_tests" })}>
      {t("wizard-accept-tests")}
    </Button>
    <Button onclick={() => (editor.draft.written = null)}>{t("ui-dismiss")}</Button>
  </div>
</Card>
