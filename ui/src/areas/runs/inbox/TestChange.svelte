<!-- @component The diff of the tests that a gate asks about, file by file. -->
<script lang="ts">
  import type { TestChange } from "@/bindings/runs";
  import { Card, Disclosure, MessageText, PaginatedList } from "@/components";
  import { escapeInvisible } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import Patch from "../cycles/Patch.svelte";

  let { change }: { change: TestChange } = $props();
</script>

<p><MessageText message={change.reason} /></p>
<Card flush>
  <PaginatedList items={change.files} pageSize={5}>
    {#snippet children(page)}
      {#each page as { path, patch, truncated } (path)}
        <Disclosure flush startOpen>
          {#snippet summary()}<span class="grow mono">{escapeInvisible(path)}</span>{/snippet}
          <Patch load={async () => ({ files: [], patch, truncated })} />
        </Disclosure>
      {/each}
    {/snippet}
  </PaginatedList>
</Card>
<p class="muted small">{t("gate-test-change-choice")}</p>
