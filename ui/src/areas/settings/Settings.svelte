<!-- @component The settings screen, with one tab per settings section. -->
<script lang="ts">
  import { LazyComponent, Page, Tabs } from "@/components";
  import { t } from "@/lib/i18n";
  import { route, setParams } from "@/lib/router.svelte";
  import { settingsSections } from "@/shell/areas";

  const tabs = $derived(settingsSections.map(({ id, label }) => ({ id, label: t(label) })));
  const selectedSection = $derived(
    settingsSections.find(({ id }) => id === route.params.section) ?? settingsSections[0],
  );
</script>

<Page title={t("prefs-title")} narrow>
  {#if selectedSection}
    <Tabs label={t("prefs-title")} {tabs} value={selectedSection.id} onchange={(section) => setParams({ section })}>
      <LazyComponent load={selectedSection.section} />
    </Tabs>
  {/if}
</Page>
