<script lang="ts">
  import { commands } from "@/bindings/goals";
  import { commands as runCommands } from "@/bindings/runs";
  import { Card, Field, InlineMarkdown, Notice, QueryResult, Toggle } from "@/components";
  import { buildAgentOptions, NATIVE_AGENTS } from "@/lib/agents";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { findOptionError } from "@/lib/options";
  import AgentPicker from "../AgentPicker.svelte";
  import HostField from "../HostField.svelte";
  import OnDoneField from "../OnDoneField.svelte";
  import ScheduleCard from "../ScheduleCard.svelte";
  import type { StepProps } from "./jobs.svelte";

  let { editor }: StepProps = $props();
  const preview = new Query(() => commands.previewDraft(editor.snapshot));
  const options = $derived(editor.draft.options);
  const agent = $derived(options.agent ?? preview.value?.agent);
  const model = $derived(options.model ?? preview.value?.options.model);
  const networkNeed = $derived(preview.value?.network_need);
  const defaults = new Query(runCommands.getDefaults);
  const invalidOptions = new Query(() => runCommands.validateOptions($state.snapshot(options)));
</script>

<Card title={t("wizard-worker")}>
  <AgentPicker
    label={t("wizard-worker")}
    commandLabel={t("wizard-command")}
    value={agent}
    error={findOptionError(invalidOptions.value, "agent")}
    onchange={(selected) => Object.assign(options, buildAgentOptions(selected, model))}
  />
  <QueryResult query={defaults}>
    {#snippet children({ settings })}
      {const isNetworkEnabled = $derived(options.network ?? preview.value?.options.network ?? settings.network)}
      {#if agent?.kind !== "command"}
        <Field label={t("wizard-model")} hint={t("wizard-model-hint")}>
          <input
            class="mono"
            spellcheck="false"
            bind:value={() => model ?? "", (name) => (options.model = name.trim())}
          />
        </Field>
        <Toggle
          label={t("wizard-network")}
          hint={t("wizard-network-hint")}
          checked={isNetworkEnabled}
          onchange={(isEnabled) => (options.network = isEnabled)}
        />
        {#if networkNeed && !isNetworkEnabled}<Notice tone="warning">
            <InlineMarkdown text={formatMessage(networkNeed)} />
          </Notice>{/if}
        <Toggle
          label={t("wizard-sandbox")}
          hint={t("wizard-sandbox-hint")}
          checked={options.sandbox ?? settings.sandbox}
          onchange={(isEnabled) => (options.sandbox = isEnabled)}
        />
        {#if !agent || NATIVE_AGENTS.includes(agent.kind) || options.api_key}
          <Toggle
            label={t("wizard-api-key")}
            hint={t("wizard-api-key-hint")}
            checked={options.api_key ?? settings.api_key}
            onchange={(isEnabled) => (options.api_key = isEnabled)}
          />
          <Toggle
            label={t("account-extra-usage")}
            hint={t("account-extra-usage-hint")}
            checked={options.extra_usage ?? settings.extra_usage}
            onchange={(isEnabled) => (options.extra_usage = isEnabled)}
          />
        {/if}
      {/if}
      <HostField {options} onchange={(changes) => Object.assign(options, changes)} />
      <OnDoneField
        value={options.in_place ? null : (options.on_done ?? settings.on_done)}
        onchange={(changes) => Object.assign(options, changes)}
      />
    {/snippet}
  </QueryResult>
</Card>
<Card title={t("wizard-reviewer")} hint={t("wizard-reviewer-hint")}>
  <AgentPicker
    label={t("wizard-reviewer")}
    commandLabel={t("wizard-reviewer-command")}
    noneLabel={t("wizard-nobody")}
    value={options.reviewer}
    error={findOptionError(invalidOptions.value, "reviewer")}
    onchange={(selected) => (options.reviewer = selected)}
  />
</Card>
<ScheduleCard
  agent={agent?.kind}
  {options}
  startTime={preview.value?.start_at}
  onchange={(changes) => Object.assign(options, changes, { remove_fallback_agent: null })}
/>
{#if !editor.draft.run_dir}
  <Card>
    <Field label={t("wizard-name")} hint={t("wizard-name-hint")}>
      <input class="mono" spellcheck="false" bind:value={editor.draft.name} />
    </Field>
  </Card>
{/if}
