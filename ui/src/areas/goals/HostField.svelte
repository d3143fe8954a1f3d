<!-- @component The machine that executes a run, and the ignored files to send there. Empty without a stored host. -->
<script lang="ts">
  import type { Options } from "@/bindings/goals";
  import { commands } from "@/bindings/settings";
  import { Field } from "@/components";
  import { isRemoteHost, LOCAL_HOST_NAME } from "@/lib/hosts";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  let { options, onchange }: { options: Options; onchange: (changes: Options) => unknown } = $props();
  const hosts = new Query(commands.listHosts);
  const isRemote = $derived(isRemoteHost(options.host));

  // A run on a host always has a workspace.
  const selectHost = (host: string) => onchange({ host, ...(isRemoteHost(host) && { in_place: false }) });

  function setIgnoredPaths(text: string) {
    const paths = text.split("\n").map((line) => line.trim());
    onchange({ sent_ignored_paths: paths.filter(Boolean) });
  }
</script>

{#if hosts.value?.length || isRemote}
  <Field label={t("remote-run-on")} hint={isRemote ? t("remote-run-on-hint") : undefined}>
    <select value={options.host ?? LOCAL_HOST_NAME} onchange={(event) => selectHost(event.currentTarget.value)}>
      <option value={LOCAL_HOST_NAME}>{t("remote-this-machine")}</option>
      {#each hosts.value ?? [] as { name, error } (name)}
        <option value={name}>{error ? t("remote-badge-unreachable", { name }) : name}</option>
      {/each}
    </select>
  </Field>
  {#if isRemote}
    <Field label={t("remote-ignored-paths")} hint={t("remote-ignored-paths-hint")}>
      <textarea
        class="mono"
        rows="2"
        spellcheck="false"
        value={options.sent_ignored_paths?.join("\n") ?? ""}
        onchange={(event) => setIgnoredPaths(event.currentTarget.value)}></textarea>
    </Field>
  {/if}
{/if}
