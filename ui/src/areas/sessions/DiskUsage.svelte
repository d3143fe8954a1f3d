<!-- @component Session counts and sizes per agent, grouped by age. -->
<script lang="ts">
  import type { ArchiveSpace } from "@/bindings/sessions";
  import { Card } from "@/components";
  import { getAgentName } from "@/lib/agents";
  import { formatBytes, formatNumber } from "@/lib/format";
  import { t } from "@/lib/i18n";

  let { space }: { space: ArchiveSpace[] } = $props();
  const agentsWithSessions = $derived(
    space.filter(({ ages, archived_sessions }) => archived_sessions || ages.some((age) => age.sessions)),
  );
</script>

{#snippet row(label: string, sessions: number, size: number)}
  <tr class={{ muted: !sessions }}>
    <td>{label}</td>
    <td class="number">{formatNumber(sessions)}</td>
    <td class="number">{formatBytes(size)}</td>
  </tr>
{/snippet}

<div class="columns">
  {#each agentsWithSessions as { agent, ages, archived_sessions, archived_bytes } (agent)}
    <Card flush title={getAgentName(agent)}>
      <table>
        <thead>
          <tr>
            <th>{t("sessions-age")}</th>
            <th class="number">{t("sessions-title")}</th>
            <th class="number">{t("sessions-size")}</th>
          </tr>
        </thead>
        <tbody>
          {#each ages as { from_days: from, to_days: to, ...ageGroup } (from)}
            {const label = $derived(
              to === null ? t("sessions-age-over", { from }) : t("sessions-age-between", { from, to }),
            )}
            {@render row(label, ageGroup.sessions, ageGroup.bytes)}
          {/each}
          {@render row(t("sessions-in-archive"), archived_sessions, archived_bytes)}
        </tbody>
      </table>
    </Card>
  {/each}
</div>
