<!-- @component Changes a run's caps. Only edited fields are sent, so the others continue to follow the goal. -->
<script lang="ts">
  import { commands, type Options } from "@/bindings/runs";
  import { Dialog, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import CapFields from "../CapFields.svelte";

  let { id, resumeOnSave, onclose }: { id: number; resumeOnSave: boolean; onclose: () => void } = $props();
  const effectiveOptions = new Query(() => commands.getRunOptions(id));
  const changes: Options = {};
  let errors = $state<Partial<Record<keyof Options, string>>>({});

  async function saveCaps() {
    await commands.updateOptions(id, changes);
    if (resumeOnSave) await commands.resumeRun(id);
  }
</script>

<Dialog
  title={t("live-caps-title")}
  submit={{
    label: resumeOnSave ? t("live-save-resume") : t("ui-save"),
    disabled: Object.values(errors).some(Boolean),
    action: saveCaps,
  }}
  {onclose}
>
  <p class="muted">{t("live-caps-hint")}</p>
  <QueryResult query={effectiveOptions}>
    {#snippet children({ caps, options })}
      <CapFields
        amounts={caps}
        placeholders={caps}
        stopBy={options.stop_by ?? ""}
        onamount={(field, amount) => (changes[field.option] = amount)}
        onstopby={(stopBy) => (changes.stop_by = stopBy)}
        bind:errors
      />
    {/snippet}
  </QueryResult>
</Dialog>
