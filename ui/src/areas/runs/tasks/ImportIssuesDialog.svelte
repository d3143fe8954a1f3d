<!-- @component Makes a tracker's labelled issues the run's tasks, or changes the settings of that import. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, type TrackerQueueView } from "@/bindings/runs";
  import { Dialog, Field, Toggle } from "@/components";
  import { t } from "@/lib/i18n";

  type Props = { run: number; queue?: TrackerQueueView | null; onclose: () => void };
  let { run, queue, onclose }: Props = $props();

  const form = $state(
    untrack(() => ({
      label: queue?.settings.label ?? "",
      repository: queue?.settings.requested_repository ?? "",
      parallel: queue?.parallel ?? null,
      keeps_polling: queue?.settings.keeps_polling ?? false,
    })),
  );
</script>

<Dialog
  title={t("tracker-import")}
  submit={{
    label: t("tracker-import-submit"),
    disabled: !form.label.trim(),
    action: () => commands.importIssues(run, $state.snapshot(form)),
  }}
  {onclose}
>
  <p class="muted">{t("tracker-import-hint")}</p>
  <Field label={t("tracker-label")}><input spellcheck="false" bind:value={form.label} /></Field>
  <Field label={t("tracker-repository")} hint={t("tracker-repository-hint")}>
    <input spellcheck="false" bind:value={form.repository} />
  </Field>
  <Field label={t("tracker-parallel")} hint={t("tracker-parallel-hint")}>
    <input type="number" min="1" step="1" placeholder="1" bind:value={form.parallel} />
  </Field>
  <Toggle label={t("tracker-keep-polling")} bind:checked={form.keeps_polling} />
</Dialog>
