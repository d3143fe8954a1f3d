<!-- @component The agent, the billed account, the host, and what happens to the result. -->
<script lang="ts">
  import Wallet from "@lucide/svelte/icons/wallet";
  import { commands, type AgentSpec, type StartPreview, type Options } from "@/bindings/goals";
  import { commands as runCommands } from "@/bindings/runs";
  import { AgentLimitations, Button, Card, CodeBlock, ErrorNotice, Notice, Progress } from "@/components";
  import { buildAgentOptions, getAgentName } from "@/lib/agents";
  import { isRemoteHost } from "@/lib/hosts";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import AgentPicker from "../AgentPicker.svelte";
  import HostField from "../HostField.svelte";
  import SandboxNotice from "./SandboxNotice.svelte";
  import OnDoneField from "../OnDoneField.svelte";

  type Props = { preview: StartPreview; overrides: Options; agentError?: string; onchange: (changes: Options) => void };
  let { preview, overrides, agentError, onchange }: Props = $props();
  const id = $derived(preview.id);
  const agent = $derived(overrides.agent ?? preview.agent);
  const isAgentUnknown = $derived(!overrides.agent && preview.unknown_agent !== null);
  const launch = $derived(agent.kind === "codex" ? preview.launch : null);
  const mergedOptions = $derived({ ...preview.options, ...overrides });
  // The account and the sandbox are then the host's.
  const isRemote = $derived(isRemoteHost(mergedOptions.host));
  let isProbeAllowed = $state(false);

  const account = new Query(async () => {
    if (isRemote || isAgentUnknown || (launch && !isProbeAllowed)) return null;
    // Only an ACP command's limitations depend on the network. Any other agent would be started again for nothing.
    const networkOption = agent.kind === "acp" ? overrides.network : undefined;
    const options = $state.snapshot({ agent: overrides.agent, sandbox: overrides.sandbox, network: networkOption });
    const readinessArguments = [id, options, isProbeAllowed] as const;
    const invalidOptions = await runCommands.validateOptions(options);
    return invalidOptions.length ? null : commands.checkAgentReadiness(...readinessArguments);
  });

  const describeAgent = (spec: AgentSpec) => spec.command ?? getAgentName(spec.kind);
</script>

<Card title={t("wizard-worker")}>
  <AgentPicker
    label={t("wizard-worker")}
    commandLabel={t("wizard-command")}
    value={isAgentUnknown ? null : agent}
    error={agentError}
    onchange={(selected) => onchange(buildAgentOptions(selected, preview.options.model))}
  />
  {#if launch}
    <div class="stack tight">
      <p>{t("wizard-launch")}</p>
      <CodeBlock text={launch} unbounded />
      {#if !isProbeAllowed}<div class="row">
          <Button small onclick={() => (isProbeAllowed = true)}>{t("wizard-ask-account")}</Button>
        </div>{/if}
    </div>
  {/if}
  {#if account.loading}
    <div data-loading><Progress label={t("wizard-asking-account")} /></div>
  {:else if account.value}
    {const { description, withheld_variables } = $derived(account.value.account)}
    <div class="row">
      <Wallet size={17} class="muted" />
      <div class="grow">
        <p><strong>{t("wizard-pays")}</strong> {formatMessage(description)}</p>
        {#if withheld_variables.length}<p class="muted small">
            {t("evidence-withheld", { names: withheld_variables.join(", ") })}
          </p>{/if}
      </div>
    </div>
    <AgentLimitations limitations={account.value.limitations} />
  {:else}
    <ErrorNotice error={account.error} retry={account.refresh} />
  {/if}
  {#if agent.kind === "command"}
    <Notice>{t("run-only-asked-gates")}</Notice>
  {:else if !isRemote}
    <SandboxNotice {id} {overrides} onaccept={account.refresh} />
  {/if}
  {#if preview.options.reviewer}<p>
      {t("wizard-reviewer")}: <strong>{describeAgent(preview.options.reviewer)}</strong>
    </p>{/if}
  {#if !preview.has_started}
    <HostField options={mergedOptions} {onchange} />
    <OnDoneField value={preview.on_done} {onchange} />
  {/if}
</Card>
