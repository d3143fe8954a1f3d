<!-- @component Selects the agent that works while `agent` is at a usage limit. -->
<script lang="ts">
  import type { AgentId, Options } from "@/bindings/runs";
  import { Field } from "@/components";
  import { getAgentName, NAMED_AGENTS } from "@/lib/agents";
  import { t } from "@/lib/i18n";

  type Props = {
    agent: AgentId | undefined;
    value: AgentId | null | undefined;
    onchange: (changes: Options) => unknown;
  };
  let { agent, value, onchange }: Props = $props();
  const choices = $derived(NAMED_AGENTS.filter((id) => id !== agent || id === value));
  const error = $derived.by(() => {
    if (value && agent === "command") return t("schedule-fallback-command");
    return value && value === agent ? t("schedule-fallback-same", { agent: getAgentName(value) }) : undefined;
  });

  function selectAgent(name: string) {
    const selected = choices.find((id) => id === name) ?? null;
    onchange({ fallback_agent: selected, remove_fallback_agent: selected ? null : true });
  }
</script>

{#if value || agent !== "command"}
  <Field label={t("schedule-fallback")} hint={value ? t("schedule-fallback-hint") : undefined} {error}>
    <select value={value ?? ""} onchange={({ currentTarget }) => selectAgent(currentTarget.value)}>
      <option value="">{t("schedule-fallback-none")}</option>
      {#each choices as id (id)}
        <option value={id}>{t("schedule-fallback-choice", { agent: getAgentName(id) })}</option>
      {/each}
    </select>
  </Field>
{/if}
