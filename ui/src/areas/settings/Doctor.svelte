<!-- @component The environment diagnostics, with a remedy for each failed check. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { commands } from "@/bindings/settings";
  import { Button, Card, QueryResult } from "@/components";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import ApiKeys from "./ApiKeys.svelte";
  import DiagnosisList from "./DiagnosisList.svelte";

  const diagnoses = new Query(commands.diagnoseMachine);
</script>

<Card title={t("prefs-doctor-title")} hint={t("prefs-doctor-hint")} flush>
  {#snippet actions()}
    <Button small icon={RefreshCw} busy={diagnoses.loading} onclick={diagnoses.refresh}>
      {t("prefs-check-again")}
    </Button>
  {/snippet}
  <QueryResult query={diagnoses}>
    {#snippet children(results)}
      <DiagnosisList diagnoses={results} />
    {/snippet}
  </QueryResult>
</Card>
<ApiKeys />
