<!-- @component Settings for notifications, alert channels and watched directories. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { commands, type WatchSettings } from "@/bindings/watch";
  import { Button, Card, Dialog, DirectoryField, QueryResult, Toggle } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import Channels from "./Channels.svelte";

  const settings = new Query(commands.getWatchSettings, { live: true });
  const startsAtLogin = new Query(commands.isAutostartEnabled);
  let isAddingRoot = $state(false);
  let newRoot = $state("");

  async function updateSettings(getChanges: (current: WatchSettings) => Partial<WatchSettings>) {
    const current = await commands.getWatchSettings();
    await commands.setWatchSettings({ ...current, ...getChanges(current) });
    settings.refresh();
  }

  async function addRoot() {
    await updateSettings(({ roots }) => ({ roots: [...roots, newRoot.trim()] }));
    newRoot = "";
  }

  const removeRoot = (removedRoot: string) =>
    updateSettings(({ roots }) => ({ roots: roots.filter((path) => path !== removedRoot) }));
</script>

<QueryResult query={settings}>
  {#snippet children({ desktop, roots })}
    <Card title={t("watch-desktop")}>
      <Toggle
        label={t("watch-notify")}
        hint={t("watch-notify-hint")}
        checked={desktop}
        onchange={(desktop) => updateSettings(() => ({ desktop }))}
      />
      <QueryResult query={startsAtLogin}>
        {#snippet children(checked)}
          <Toggle
            label={t("watch-login")}
            hint={t("watch-login-hint")}
            {checked}
            onchange={commands.setAutostartEnabled}
          />
        {/snippet}
      </QueryResult>
    </Card>
    <Channels />
    <Card title={t("watch-roots")} hint={t("watch-roots-hint")} flush>
      {#snippet actions()}
        <Button small icon={Plus} onclick={() => (isAddingRoot = true)}>{t("watch-add-root")}</Button>
      {/snippet}
      <ul class="list">
        {#each roots as path (path)}
          <li class="row">
            <span class="mono truncate grow">{path}</span>
            <Button
              small
              kind="quiet"
              icon={X}
              label={t("watch-remove-root", { path })}
              onclick={() => removeRoot(path)}
            />
          </li>
        {/each}
      </ul>
    </Card>
  {/snippet}
</QueryResult>

{#if isAddingRoot}
  <Dialog
    title={t("watch-roots")}
    submit={{ label: t("ui-save"), disabled: !newRoot.trim(), action: addRoot }}
    onclose={() => (isAddingRoot = false)}
  >
    <DirectoryField label={t("watch-root")} bind:value={newRoot} />
  </Dialog>
{/if}
