<!-- @component Reverted edits to frozen files, newest first. Renders nothing if there are none. -->
<script lang="ts">
  import { commands } from "@/bindings/runs";
  import { Badge, Button, Card, Disclosure, ErrorNotice, MessageText, PaginatedList } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import Patch from "../cycles/Patch.svelte";
  import { formatCycleName } from "../states";

  let { id }: { id: number } = $props();
  const edits = new Query(async () => (await commands.listRevertedEdits(id)).reverse(), { live: true });
</script>

<ErrorNotice error={edits.error} retry={edits.refresh} />
{#if edits.value?.length}
  <Card title={t("evidence-reverted")} hint={t("evidence-reverted-hint")} flush>
    <PaginatedList items={edits.value} pageSize={6}>
      {#snippet children(page)}
        {#each page as { cycle, backup_snapshot, edit, message, restored } (backup_snapshot + edit.path)}
          <Disclosure flush startOpen={page.length === 1}>
            {#snippet summary()}
              <span class="grow">
                <MessageText {message} /> <span class="muted small">· {formatCycleName(cycle)}</span>
              </span>
              {#if restored}<Badge>{t("evidence-restored")}</Badge>{/if}
            {/snippet}
            <Patch load={() => commands.getRevertedDiff(id, backup_snapshot, edit.path)} />
            {#if !restored}
              <div class="restore">
                <Button small onclick={() => commands.restoreEdit(id, backup_snapshot, edit.path)}>
                  {t("evidence-restore")}
                </Button>
              </div>
            {/if}
          </Disclosure>
        {/each}
      {/snippet}
    </PaginatedList>
  </Card>
{/if}

<style>
  .restore {
    padding: 10px 16px 12px 35px;
  }
</style>
