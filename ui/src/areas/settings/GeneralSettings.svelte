<script lang="ts">
  import type { Appearance } from "@/bindings/shell";
  import { Card, Field } from "@/components";
  import { appearance } from "@/lib/appearance.svelte";
  import { t } from "@/lib/i18n";
  import { runWithErrorToast } from "@/lib/toasts.svelte";
  import RunSettings from "./RunSettings.svelte";

  const updateAppearance = (change: Partial<Appearance>) => runWithErrorToast(() => appearance.update(change));
</script>

<Card title={t("prefs-appearance")}>
  <div class="columns">
    <Field label={t("prefs-language")} hint={t("prefs-language-hint")}>
      <select bind:value={() => appearance.preference.lang, (lang) => updateAppearance({ lang })}>
        <option value={null}>{t("prefs-system")}</option>
        <option value="en" lang="en">English</option>
        <option value="pt" lang="pt-BR">Português (Brasil)</option>
        <option value="es" lang="es">Español</option>
      </select>
    </Field>
    <Field label={t("prefs-theme")}>
      <select bind:value={() => appearance.preference.theme, (theme) => updateAppearance({ theme })}>
        <option value={null}>{t("prefs-system")}</option>
        <option value="light">{t("prefs-light")}</option>
        <option value="dark">{t("prefs-dark")}</option>
      </select>
    </Field>
  </div>
</Card>
<RunSettings />
