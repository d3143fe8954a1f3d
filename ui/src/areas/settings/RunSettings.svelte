<!-- @component Settings that apply to all runs. Each is saved on change. -->
<script lang="ts">
  import { commands, type Settings } from "@/bindings/settings";
  import { Card, Field, QueryResult, Toggle } from "@/components";
  import { MINUTE } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { updateSettings } from "@/lib/settings";
  import { runWithErrorToast, showToast } from "@/lib/toasts.svelte";

  const settings = new Query(commands.getSettings);

  async function saveChanges(changes: Settings) {
    await updateSettings(changes);
    showToast(t("ui-saved"));
  }

  async function saveNumber(input: HTMLInputElement, toSettings: (amount: number) => Settings) {
    if (input.reportValidity()) await runWithErrorToast(() => saveChanges(toSettings(input.valueAsNumber)));
  }
</script>

{#snippet numberInput(value: number, toSettings: (amount: number) => Settings)}
  <input
    type="number"
    min="0"
    max="10000"
    required
    {value}
    onchange={({ currentTarget }) => saveNumber(currentTarget, toSettings)}
  />
{/snippet}

<Card title={t("ui-runs")}>
  <QueryResult query={settings}>
    {#snippet children({ gate_hold_ms = 0, agent_tasks = 0, unsandboxed_checks = false })}
      <div class="columns">
        <Field label={t("prefs-gate-hold")} hint={t("prefs-gate-hold-hint")}>
          {@render numberInput(Math.round(gate_hold_ms / MINUTE), (minutes) => ({ gate_hold_ms: minutes * MINUTE }))}
        </Field>
        <Field label={t("prefs-agent-tasks")} hint={t("prefs-agent-tasks-hint")}>
          {@render numberInput(agent_tasks, (agent_tasks) => ({ agent_tasks }))}
        </Field>
      </div>
      <Toggle
        label={t("sandbox-accept")}
        hint={t("sandbox-accept-hint")}
        checked={unsandboxed_checks}
        onchange={(unsandboxed_checks) => saveChanges({ unsandboxed_checks })}
      />
    {/snippet}
  </QueryResult>
</Card>
