<!-- @component Adds a forge, or replaces the token of `forge`. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, type ForgeKind, type ForgeView } from "@/bindings/settings";
  import { Dialog, Field, Toggle } from "@/components";
  import { t } from "@/lib/i18n";
  import { FORGE_KINDS } from "./forges";

  let { forge, onclose }: { forge?: ForgeView; onclose: () => void } = $props();
  let kind = $state<ForgeKind>(untrack(() => forge?.kind) ?? "github");
  let url = $state(untrack(() => forge?.url) ?? "");
  let token = $state("");
  let allowsHttp = $state(false);

  const addForge = () => commands.addForge({ url, kind, token: token || null, allows_http: allowsHttp });
</script>

<Dialog
  title={forge ? t("forge-replace-token") : t("forge-add")}
  submit={{ label: t("ui-save"), disabled: !url.trim(), action: addForge }}
  {onclose}
>
  <Field label={t("forge-kind")}>
    <select bind:value={kind} disabled={!!forge}>
      {#each Object.entries(FORGE_KINDS) as [value, { name }] (value)}<option {value}>{name}</option>{/each}
    </select>
  </Field>
  <Field label={t("forge-url")}>
    <input spellcheck="false" placeholder={FORGE_KINDS[kind].exampleUrl} disabled={!!forge} bind:value={url} />
  </Field>
  <Field label={t("forge-token")} hint={t("forge-token-hint")}>
    <input type="password" autocomplete="off" bind:value={token} />
  </Field>
  {#if !forge && url.trim().toLowerCase().startsWith("http:")}
    <Toggle label={t("forge-allow-http")} hint={t("forge-allow-http-hint")} bind:checked={allowsHttp} />
  {/if}
</Dialog>
