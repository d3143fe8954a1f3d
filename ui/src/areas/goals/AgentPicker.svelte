<!-- @component Selects a named agent, an ACP command or a plain command. `noneLabel` adds an option for no agent. -->
<script lang="ts">
  import type { AgentSpec } from "@/bindings/goals";
  import { Field } from "@/components";
  import { getAgentName, NAMED_AGENTS } from "@/lib/agents";
  import { t } from "@/lib/i18n";

  type Props = {
    label: string;
    commandLabel: string;
    noneLabel?: string;
    value: AgentSpec | null | undefined;
    /** Displayed at the command input. */
    error?: string;
    onchange: (agent: AgentSpec | null) => void;
  };
  let { label, commandLabel, noneLabel, value, error, onchange }: Props = $props();
  const COMMAND_KINDS = ["acp", "command"] as const;
  const groupName = $props.id();

  const choices: [string, AgentSpec | null][] = $derived([
    ...(noneLabel ? [[noneLabel, null] as [string, null]] : []),
    ...NAMED_AGENTS.map((kind): [string, AgentSpec] => [getAgentName(kind), { kind }]),
    [getAgentName("acp"), { kind: "acp", command: "" }],
    [t("wizard-agent-command"), { kind: "command", command: "" }],
  ]);
</script>

<div class="row wrap" role="radiogroup" aria-label={label}>
  {#each choices as [name, agent] (name)}
    <label class="row">
      <input type="radio" name={groupName} checked={agent?.kind === value?.kind} onchange={() => onchange(agent)} />
      {name}
    </label>
  {/each}
</div>
{#each COMMAND_KINDS.filter((kind) => kind === value?.kind) as kind (kind)}
  <Field label={commandLabel} hint={t(kind === "acp" ? "acp-command-hint" : "wizard-command-hint")} {error}>
    <input
      class="mono"
      spellcheck="false"
      defaultValue={value?.command ?? ""}
      oninput={({ currentTarget }) => onchange({ kind, command: currentTarget.value })}
    />
  </Field>
{/each}

<style>
  [role="radiogroup"] {
    gap: 6px;
  }

  label {
    gap: 6px;
    padding: 4px 9px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    font-size: 13px;
    font-weight: 600;
    cursor: pointer;
  }

  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-background);
  }

  label input {
    width: 15px;
    height: 15px;
    margin: 0;
    border: 1.5px solid var(--border-strong);
    border-radius: 50%;
    appearance: none;
  }

  label input:checked {
    border: 4.5px solid var(--accent);
  }
</style>
