<!-- @component Configures one channel. The channel is saved only after a test message is delivered. -->
<script lang="ts">
  import { Channel } from "@tauri-apps/api/core";
  import { commands, type PairingInvitation } from "@/bindings/watch";
  import { CodeBlock, Dialog, Disclosure, Field, Progress } from "@/components";
  import { t } from "@/lib/i18n";
  import { showToast } from "@/lib/toasts.svelte";
  import type { ChannelDescriptor } from "./channels";

  let { descriptor, onclose }: { descriptor: ChannelDescriptor; onclose: () => void } = $props();
  let value = $state("");
  let server = $state("");
  let invitation = $state<PairingInvitation>();
  const requiresPairing = $derived(descriptor.kind === "telegram");

  async function addChannel(jobId: string) {
    const invitationChannel = new Channel<PairingInvitation>((received) => (invitation = received));
    await commands
      .addChannel(jobId, descriptor.kind, value, server.trim() || null, invitationChannel)
      .finally(() => (invitation = undefined));
    showToast(t("watch-test-sent"));
  }
</script>

<Dialog
  title={t("watch-set-up-named", { name: t(descriptor.name) })}
  submit={{ label: requiresPairing ? t("watch-pair") : t("watch-test-and-save"), action: addChannel }}
  {onclose}
>
  {#if invitation}
    <p>{t("watch-pair-how", { bot: invitation.bot })}</p>
    <CodeBlock text={invitation.code} copy unbounded />
    <CodeBlock text={invitation.link} copy unbounded />
    <Progress label={t("watch-pair-waiting")} />
  {:else}
    <Field label={t(descriptor.field)} hint={t(descriptor.hint)}>
      <input
        class="mono"
        type={requiresPairing ? "password" : "text"}
        spellcheck="false"
        autocomplete="off"
        bind:value
      />
    </Field>
    {#if descriptor.kind !== "command"}<p class="muted small">{t("watch-secret-kept")}</p>{/if}
    {#if requiresPairing}
      <Disclosure>
        {#snippet summary()}{t("watch-own-server")}{/snippet}
        <Field label={t("watch-server")}>
          <input class="mono" spellcheck="false" placeholder="https://api.telegram.org" bind:value={server} />
        </Field>
      </Disclosure>
    {/if}
  {/if}
</Dialog>
