<!-- @component A list of archive entries, newest first. Renders nothing if `sessions` is empty. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { ArchiveSession } from "@/bindings/sessions";
  import { Card, PaginatedList } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatBytes, formatDate, getBaseName, sanitizeOutput } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { title, sessions, aside }: { title: string; sessions: ArchiveSession[]; aside: Snippet<[ArchiveSession]> } =
    $props();
</script>

{#if sessions.length}
  <Card flush {title}>
    <PaginatedList items={sessions.toSorted((a, b) => b.modified - a.modified)} pageSize={25}>
      {#snippet children(page)}
        <ul class="list">
          {#each page as session (session.file)}
            <li class="row">
              <div class="grow">
                {const project = $derived(getBaseName(session.project))}
                <p class="truncate" title={session.id}>
                  <strong>{sanitizeOutput(session.title ?? t("sessions-untitled", { project }))}</strong>
                </p>
                <p class="muted small">
                  {project} · {getAgentName(session.agent)} · {formatDate(session.modified)} · {formatBytes(
                    session.bytes,
                  )}
                </p>
              </div>
              {@render aside(session)}
            </li>
          {/each}
        </ul>
      {/snippet}
    </PaginatedList>
  </Card>
{/if}
