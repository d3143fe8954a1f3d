<!-- @component Changes a run's agent, reviewer and their settings. Only edited fields are sent. -->
<script lang="ts">
  import { commands, type AgentSpec, type Options } from "@/bindings/runs";
  import { Dialog, Field, QueryResult, Toggle } from "@/components";
  import { getAgentName, NAMED_AGENTS } from "@/lib/agents";
  import { MINUTE } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import FallbackField from "../FallbackField.svelte";

  let { id, onclose }: { id: number; onclose: () => void } = $props();

  const DURATIONS = [
    { option: "every_ms", label: "live-every", hint: undefined },
    { option: "mutation_ms", label: "live-mutation-minutes", hint: "live-mutation-hint" },
  ] as const;
  const TOGGLES = [
    { option: "sandbox", label: "live-sandbox", hint: "live-sandbox-hint" },
    { option: "network", label: "live-network", hint: "live-network-hint" },
    { option: "keep_conversation", label: "live-keep", hint: "live-keep-hint" },
    { option: "api_key", label: "live-api-key", hint: "live-api-key-hint" },
    { option: "extra_usage", label: "account-extra-usage", hint: "account-extra-usage-hint" },
  ] as const;

  const effectiveOptions = new Query(() => commands.getRunOptions(id));
  const changes: Options = $state({});

  /** Offers `current` if it has a command, since this dialog cannot edit a command's text. */
  function listChoices(current: AgentSpec | null | undefined): AgentSpec[] {
    const namedChoices = NAMED_AGENTS.map((kind) => ({ kind }));
    return current?.command ? [current, ...namedChoices] : namedChoices;
  }

  function selectAgent(agent: AgentSpec | undefined) {
    const isChanged = agent?.kind !== effectiveOptions.value?.agent.kind;
    changes.agent = isChanged ? agent : undefined;
    // Model names are specific to an agent, and "" selects the new agent's default.
    changes.model = isChanged ? "" : undefined;
  }

  function selectReviewer(reviewer: AgentSpec | undefined) {
    changes.reviewer = reviewer;
    changes.remove_reviewer = !reviewer;
  }

  async function saveOptions() {
    await commands.updateOptions(id, $state.snapshot(changes));
    showToast(t("ui-saved"));
  }
</script>

{#snippet agentSelect(
  current: AgentSpec | null | undefined,
  onselect: (agent: AgentSpec | undefined) => void,
  noneLabel?: string,
)}
  {const choices = $derived(listChoices(current))}
  <select
    value={current?.kind ?? ""}
    onchange={({ currentTarget }) => onselect(choices.find(({ kind }) => kind === currentTarget.value))}
  >
    {#if noneLabel}<option value="">{noneLabel}</option>{/if}
    {#each choices as { kind } (kind)}<option value={kind}>{getAgentName(kind)}</option>{/each}
  </select>
{/snippet}

<Dialog title={t("live-agent-title")} submit={{ label: t("ui-save"), action: saveOptions }} {onclose}>
  <p class="muted">{t("live-agent-hint")}</p>
  <QueryResult query={effectiveOptions}>
    {#snippet children({ agent, options, settings })}
      {const isCommand = $derived((changes.agent ?? agent).kind === "command")}
      <div class="columns" style:--column="200px">
        <Field label={t("live-agent")}>{@render agentSelect(agent, selectAgent)}</Field>
        <Field label={t("live-model")}>
          <input
            spellcheck="false"
            placeholder={t("live-model-usual")}
            disabled={isCommand}
            bind:value={() => changes.model ?? options.model ?? "", (model) => (changes.model = model.trim())}
          />
        </Field>
        <Field label={t("live-reviewer")}>
          {@render agentSelect(options.reviewer, selectReviewer, t("live-nobody"))}
        </Field>
        {#each DURATIONS as { option, label, hint } (option)}
          <Field label={t(label)} hint={hint && t(hint)}>
            <input
              type="number"
              min="0"
              max="100000"
              step="any"
              required
              defaultValue={settings[option] / MINUTE}
              oninput={({ currentTarget }) => (changes[option] = Math.round(currentTarget.valueAsNumber * MINUTE))}
            />
          </Field>
        {/each}
      </div>
      <FallbackField
        agent={(changes.agent ?? agent).kind}
        value={{ ...options, ...changes }.fallback_agent}
        onchange={(fallbackChanges) => Object.assign(changes, fallbackChanges)}
      />
      {#each isCommand ? [] : TOGGLES as { option, label, hint } (option)}
        <Toggle
          label={t(label)}
          hint={t(hint)}
          checked={settings[option]}
          onchange={(isEnabled) => (changes[option] = isEnabled)}
        />
      {/each}
    {/snippet}
  </QueryResult>
</Dialog>
