<!-- @component The stored hosts, and the diagnosis of the one that was last added or checked. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { commands, type HostReport } from "@/bindings/settings";
  import { Badge, Button, Card, Dialog, Field, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import DiagnosisList from "./DiagnosisList.svelte";

  const hosts = new Query(commands.listHosts, { live: true });
  let report = $state.raw<HostReport>();
  let newHost = $state<{ name: string; destination: string }>();

  async function showReport(request: Promise<HostReport>) {
    report = await request;
  }

  async function removeHost(name: string) {
    await commands.removeHost(name);
    if (report?.host.name === name) report = undefined;
  }
</script>

<Card title={t("remote-hosts")} hint={t("remote-hosts-hint")}>
  {#snippet actions()}
    <Button small icon={Plus} onclick={() => (newHost = { name: "", destination: "" })}>{t("remote-add")}</Button>
  {/snippet}
  <QueryResult query={hosts}>
    {#snippet children(storedHosts)}
      {#each storedHosts as { name, destination, error } (name)}
        <div class="row">
          <strong>{name}</strong>
          <span class="muted mono small grow truncate">{destination}</span>
          <Badge tone={error ? "warning" : "success"}>{error ? t("remote-unreachable") : t("remote-reachable")}</Badge>
          <Button small onclick={() => showReport(commands.checkHost(name))}>{t("remote-check")}</Button>
          <Button small kind="danger" onclick={() => removeHost(name)}>{t("ui-remove")}</Button>
        </div>
      {:else}
        <p class="muted">{t("remote-no-hosts")}</p>
      {/each}
    {/snippet}
  </QueryResult>
</Card>

{#if report}
  {const { host, diagnoses, can_install } = $derived(report)}
  <Card title={host.name} hint={can_install ? t("remote-install-hint") : undefined} flush>
    {#snippet actions()}
      {#if can_install}
        <Button small kind="primary" onclick={() => showReport(commands.installOnHost(host.name))}>
          {t("remote-install", { name: host.name })}
        </Button>
      {/if}
    {/snippet}
    <DiagnosisList {diagnoses} />
  </Card>
{/if}

{#if newHost}
  {const { name, destination } = $derived(newHost)}
  <Dialog
    title={t("remote-add")}
    submit={{
      label: t("ui-save"),
      disabled: !name.trim() || !destination.trim(),
      action: () => showReport(commands.addHost(name.trim(), destination)),
    }}
    onclose={() => (newHost = undefined)}
  >
    <Field label={t("remote-name")}><input spellcheck="false" bind:value={newHost.name} /></Field>
    <Field label={t("remote-destination")} hint={t("remote-destination-hint")}>
      <input class="mono" spellcheck="false" placeholder="dev@box.example" bind:value={newHost.destination} />
    </Field>
  </Dialog>
{/if}
