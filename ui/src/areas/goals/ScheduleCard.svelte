<!-- @component When a run starts, and what it does at a usage limit. -->
<script lang="ts">
  import FallbackField from "@/areas/runs/FallbackField.svelte";
  import Quotas from "@/areas/runs/Quotas.svelte";
  import type { AgentId, Options } from "@/bindings/goals";
  import { commands } from "@/bindings/runs";
  import { Card, Field } from "@/components";
  import { formatDateTime } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { findOptionError } from "@/lib/options";
  import { toStartFields } from "@/lib/schedule";
  import { runWithErrorToast } from "@/lib/toasts.svelte";

  type Props = {
    agent: AgentId | undefined;
    options: Options;
    /** The instant that the service has resolved `options.start_at` to. */
    startTime?: number | null;
    onchange: (changes: Options) => unknown;
  };
  let { agent, options, startTime, onchange }: Props = $props();

  const SUGGESTED_TIME = "23:00";
  const fields = $derived(toStartFields(options.start_at, startTime));
  const laterHint = $derived(fields.mode === "now" ? undefined : t("schedule-start-hint"));

  let timeError = $state<string>();

  function selectMode(mode: string) {
    timeError = undefined;
    onchange({ start_at: mode === "time" ? SUGGESTED_TIME : mode });
  }

  async function changeTime(startAt: string) {
    timeError = findOptionError(await commands.validateOptions({ start_at: startAt }), "start_at");
    if (!timeError) onchange({ start_at: startAt });
  }
</script>

<Card title={t("schedule-title")}>
  <div class="columns" style:--column="220px">
    <Field label={t("schedule-start")} hint={laterHint}>
      <select value={fields.mode} onchange={({ currentTarget }) => selectMode(currentTarget.value)}>
        <option value="now">{t("schedule-now")}</option>
        <option value="time">{t("schedule-at-time")}</option>
        <option value="reset">{t("schedule-at-reset")}</option>
      </select>
    </Field>
    {#if fields.mode === "time"}
      <Field label={t("schedule-time")} error={timeError}>
        <input
          value={fields.time}
          aria-invalid={!!timeError}
          onchange={({ currentTarget }) => runWithErrorToast(() => changeTime(currentTarget.value.trim()))}
        />
      </Field>
    {/if}
  </div>
  {#if startTime && fields.mode !== "now"}<p>{t("schedule-starts-at", { time: formatDateTime(startTime) })}</p>{/if}
  <FallbackField {agent} value={options.fallback_agent} {onchange} />
  <Quotas />
</Card>
