<!-- @component Previews the diff of each configuration file before it is applied. -->
<script lang="ts">
  import { commands, type SetupChange, type SetupRequest } from "@/bindings/interactive";
  import { Card, CodeBlock, Dialog, Disclosure, Notice, QueryResult } from "@/components";
  import { getBaseName } from "@/lib/format";
  import { formatMessage, t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";

  type Props = { request: SetupRequest; onapply: (request: SetupRequest) => Promise<void>; onclose: () => void };
  let { request, onapply, onclose }: Props = $props();

  const plan = new Query(() => commands.previewSetup(request));
  const texts = $derived(
    request.undo
      ? { title: t("setup-undo-title"), hint: t("setup-undo-hint"), label: t("setup-undo-apply") }
      : { title: t("setup-change"), hint: t("setup-change-hint"), label: t("setup-apply") },
  );
  const submit = $derived(
    plan.value?.changes.length
      ? { label: texts.label, danger: request.undo, action: () => onapply(request) }
      : undefined,
  );
</script>

{#snippet changeList(changes: SetupChange[], title?: string)}
  <Card flush {title}>
    {#each changes as { path, purposes, diff } (path)}
      {const parts = $derived(purposes.map(formatMessage).join(" · "))}
      <Disclosure>
        {#snippet summary()}
          <strong class="mono">{getBaseName(path)}</strong>
          <span class="muted small">{request.undo ? t("setup-removes", { parts }) : parts}</span>
        {/snippet}
        <p class="muted mono">{path}</p>
        <CodeBlock unbounded text={diff} />
      </Disclosure>
    {/each}
  </Card>
{/snippet}

<Dialog wide title={texts.title} {submit} {onclose}>
  <QueryResult query={plan}>
    {#snippet children({ changes, manual_changes, notes })}
      <p class="muted">{changes.length || manual_changes.length ? texts.hint : t("setup-nothing")}</p>
      {#each notes as note, index (index)}<Notice tone="accent" title={formatMessage(note)} />{/each}
      {#if changes.length}{@render changeList(changes)}{/if}
      {#if manual_changes.length}{@render changeList(manual_changes, t("setup-manual"))}{/if}
    {/snippet}
  </QueryResult>
</Dialog>
