<script lang="ts">
  import { ErrorNotice, Page } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { enqueueDraftOperation, openDraft } from "./drafts";
  import Wizard from "./Wizard.svelte";

  let { path, isRun }: { path: string; isRun: boolean } = $props();
  const draft = new Query(() => enqueueDraftOperation(() => openDraft({ path, isRun })));
</script>

{#if draft.value}
  {#key draft.value}<Wizard initialDraft={draft.value} ondiscard={draft.refresh} />{/key}
{:else if draft.error}
  <Page title={t("ui-new-run")} back={{ href: "#/new", label: t("wizard-projects") }} narrow>
    <ErrorNotice error={draft.error} retry={draft.refresh} />
  </Page>
{:else}
  <span data-loading></span>
{/if}
