<!-- @component Edits the full text of `goal.md`. Each change is applied to the draft at once, so closing loses nothing. -->
<script lang="ts">
  import Undo from "@lucide/svelte/icons/undo-2";
  import { untrack } from "svelte";
  import { commands } from "@/bindings/goals";
  import { Button, Dialog, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import { enqueueDraftOperation } from "./drafts";
  import type { DraftEditor } from "./editor.svelte";

  let { editor, onclose }: { editor: DraftEditor; onclose: () => void } = $props();
  const preview = new Query(() => commands.previewDraft(untrack(() => editor.snapshot)));
  let editedText = $state<string>();

  function changeText(newText: string) {
    editedText = newText;
    // A textarea normalises line endings to LF, so CRLF is restored if the original used it.
    const text = preview.value?.text.includes("\r\n") ? newText.replace(/\r?\n/g, "\r\n") : newText;
    const applyUnlessSuperseded = () => editedText === newText && editor.edit({ kind: "set_text", text });
    void enqueueDraftOperation(() => runWithErrorToast(applyUnlessSuperseded));
  }
</script>

<Dialog title="goal.md" wide {onclose}>
  <QueryResult query={preview}>
    {#snippet children({ text })}
      <textarea
        class="mono"
        rows="20"
        spellcheck="false"
        aria-label="goal.md"
        bind:value={() => editedText ?? text, changeText}></textarea>
      <div class="row">
        <span class="muted small grow">{t("wizard-text-hint")}</span>
        <Button small icon={Undo} disabled={(editedText ?? text) === text} onclick={() => changeText(text)}>
          {t("wizard-undo-text")}
        </Button>
      </div>
    {/snippet}
  </QueryResult>
</Dialog>
