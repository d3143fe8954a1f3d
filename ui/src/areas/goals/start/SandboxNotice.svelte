<!-- @component Asks the user to accept checks without a sandbox. It is empty on a system that has one. -->
<script lang="ts">
  import { commands, type Options, type StartPreview } from "@/bindings/goals";
  import { Button, Notice } from "@/components";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { updateSettings } from "@/lib/settings";

  type Props = { id: StartPreview["id"]; overrides: Options; onaccept: () => void };
  let { id, overrides, onaccept }: Props = $props();

  const failure = new Query(() =>
    commands.findSandboxFailure(id, $state.snapshot({ agent: overrides.agent, sandbox: overrides.sandbox })),
  );

  async function acceptUnsandboxedChecks() {
    await updateSettings({ unsandboxed_checks: true });
    failure.refresh();
    onaccept();
  }
</script>

{#if failure.value}
  <Notice tone="warning" title={formatMessage(failure.value)}>
    <p>{t("sandbox-accept-hint")}</p>
    {#snippet actions()}
      <Button small onclick={acceptUnsandboxedChecks}>{t("sandbox-accept")}</Button>
    {/snippet}
  </Notice>
{/if}
