<!-- @component The calls, tokens and cost of each group. A run links to its screen. -->
<script lang="ts">
  import type { CostGroup } from "@/bindings/sessions";
  import { Card, PaginatedList } from "@/components";
  import { formatCompactNumber, formatNumber, sanitizeOutput } from "@/lib/format";
  import { t } from "@/lib/i18n";
  import { buildHref } from "@/lib/router.svelte";
  import { formatCost } from "./shared";

  let { heading, groups }: { heading: string; groups: CostGroup[] } = $props();
</script>

<PaginatedList items={groups} pageSize={100}>
  {#snippet children(page)}
    <Card flush>
      <table>
        <thead>
          <tr>
            <th>{heading}</th>
            <th class="number">{t("sessions-calls")}</th>
            <th class="number">{t("sessions-tokens")}</th>
            <th class="number">{t("report-cost")}</th>
          </tr>
        </thead>
        <tbody>
          {#each page as group (group.key)}
            <tr>
              <td class="key">
                {#if group.run}
                  <a href={buildHref("/run", { id: group.run[0] })}>{group.run[1]}</a>
                {:else}
                  {sanitizeOutput(group.key) || t("costs-unknown")}
                {/if}
              </td>
              <td class="number">{formatNumber(group.usage.model_calls)}</td>
              <td class="number">{formatCompactNumber(group.total_tokens)}</td>
              <td class="number">{formatCost(group)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </Card>
  {/snippet}
</PaginatedList>

<style>
  .key {
    overflow-wrap: anywhere;
  }
</style>
