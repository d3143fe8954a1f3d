<!-- @component The remote alert channels. Each is disabled until it is configured. -->
<script lang="ts">
  import { commands, type ChannelKind } from "@/bindings/watch";
  import { Badge, Button, Card, MessageText, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { showToast } from "@/lib/toasts.svelte";
  import ChannelDialog from "./ChannelDialog.svelte";
  import { CHANNEL_DESCRIPTORS, formatChannelTarget, type ChannelDescriptor } from "./channels";

  const channels = new Query(commands.listChannels, { live: true });
  let channelToAdd = $state<ChannelDescriptor>();

  async function sendTestMessage(kind: ChannelKind) {
    await commands.testChannel(kind);
    showToast(t("watch-test-sent"));
  }
</script>

<Card title={t("watch-channels")} hint={t("watch-channels-hint")} flush>
  <QueryResult query={channels}>
    {#snippet children(configuredChannels)}
      <ul class="list">
        {#each CHANNEL_DESCRIPTORS as descriptor (descriptor.kind)}
          {const configured = $derived(configuredChannels.find(({ channel }) => channel.kind === descriptor.kind))}
          {const name = $derived(t(descriptor.name))}
          <li class="row">
            <descriptor.icon size={18} />
            <div class="grow">
              <div class="row">
                <strong>{name}</strong>
                {#if configured?.last_error}
                  <Badge tone="danger">{t("watch-failing")}</Badge>
                {:else if configured}
                  <Badge tone="success">{t("watch-on")}</Badge>
                {/if}
              </div>
              <p class="pre-wrap muted small">
                {configured ? formatChannelTarget(configured.channel) : t(descriptor.description)}
              </p>
              {#if configured?.last_error}
                <p class="pre-wrap small tone-danger tone-text">
                  <MessageText message={configured.last_error} withRemedy />
                </p>
              {/if}
            </div>
            {#if configured}
              <Button small label={t("watch-test-named", { name })} onclick={() => sendTestMessage(descriptor.kind)}>
                {t("watch-test")}
              </Button>
              <Button
                small
                kind="quiet"
                label={t("watch-remove-named", { name })}
                onclick={() => commands.removeChannel(descriptor.kind)}
              >
                {t("ui-remove")}
              </Button>
            {:else}
              <Button small label={t("watch-set-up-named", { name })} onclick={() => (channelToAdd = descriptor)}>
                {t("watch-set-up")}
              </Button>
            {/if}
          </li>
        {/each}
      </ul>
    {/snippet}
  </QueryResult>
</Card>

{#if channelToAdd}<ChannelDialog descriptor={channelToAdd} onclose={() => (channelToAdd = undefined)} />{/if}
