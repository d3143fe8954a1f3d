<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { commands } from "@/bindings/runs";
  import {
    Button,
    Card,
    CodeBlock,
    Dialog,
    DirectoryField,
    Disclosure,
    Field,
    InlineMarkdown,
    QueryResult,
  } from "@/components";
  import { formatMessage, formatRemedy, t } from "@/lib/i18n";
  import { RetainedText } from "@/lib/inputs.svelte";
  import { Query } from "@/lib/query.svelte";
  import { toasts } from "@/lib/toasts.svelte";
  import VerdictIcon from "../VerdictIcon.svelte";

  let { id, onchange }: { id: number; onchange?: () => void } = $props();
  const checks = new Query(() => commands.listHeldOutChecks(id), { live: true });
  let isAddDialogOpen = $state(false);
  const check = new RetainedText(() => `held-out check ${id}`);
  const directory = new RetainedText(() => `held-out directory ${id}`);

  function refreshChecks() {
    checks.refresh();
    onchange?.();
  }

  async function addCheck() {
    const { warning } = await commands.addHeldOutCheck(id, directory.value.trim() || null, check.value);
    if (warning) toasts.add({ text: formatMessage(warning), detail: formatRemedy(warning), isError: true });
    check.value = "";
    directory.value = "";
    refreshChecks();
  }
</script>

<Card title={t("evidence-held-out")} hint={t("evidence-held-out-hint")} flush>
  {#snippet actions()}<Button small icon={Plus} onclick={() => (isAddDialogOpen = true)}>
      {t("evidence-add")}
    </Button>{/snippet}
  <QueryResult query={checks}>
    {#snippet children(allChecks)}
      {#each allChecks as heldOutCheck (heldOutCheck.id)}
        <Disclosure>
          {#snippet summary()}
            <VerdictIcon verdict={heldOutCheck.last ? (heldOutCheck.last.passed ? "pass" : "fail") : "unrun"} />
            <span class="grow"><InlineMarkdown text={heldOutCheck.check} /></span>
          {/snippet}
          <p class="muted mono">{heldOutCheck.files.slice(0, 20).join(", ")}</p>
          {#if heldOutCheck.last?.tail.trim()}<CodeBlock output text={heldOutCheck.last.tail} />{/if}
          <div>
            <Button
              small
              kind="danger"
              onclick={() => commands.removeHeldOutCheck(id, heldOutCheck.id).then(refreshChecks)}
            >
              {t("ui-remove")}
            </Button>
          </div>
        </Disclosure>
      {:else}
        <ul class="list"><li class="muted">{t("evidence-no-held-out")}</li></ul>
      {/each}
    {/snippet}
  </QueryResult>
</Card>

{#if isAddDialogOpen}
  <Dialog
    title={t("evidence-add-title")}
    submit={{ label: t("evidence-add"), disabled: !check.value.trim(), action: addCheck }}
    onclose={() => (isAddDialogOpen = false)}
  >
    <Field label={t("evidence-check")} hint={t("evidence-check-hint")}>
      <input class="mono" spellcheck="false" placeholder="`pytest hidden` -> 0 failed" bind:value={check.value} />
    </Field>
    <DirectoryField label={t("evidence-files")} hint={t("evidence-files-hint")} bind:value={directory.value} />
  </Dialog>
{/if}
