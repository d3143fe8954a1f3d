<!-- @component The sandbox and network options. -->
<script lang="ts">
  import type { Options, StartPreview } from "@/bindings/goals";
  import { Card, Toggle } from "@/components";
  import { t } from "@/lib/i18n";

  type Props = { preview: StartPreview; overrides: Options; onchange: (changes: Options) => void };
  let { preview, overrides, onchange }: Props = $props();
</script>

<Card title={t("wizard-access")}>
  <Toggle
    label={t("wizard-sandbox")}
    hint={t("wizard-sandbox-hint")}
    checked={overrides.sandbox ?? preview.sandbox}
    onchange={(isEnabled) => onchange({ sandbox: isEnabled })}
  />
  <Toggle
    label={t("wizard-network")}
    hint={t("wizard-network-hint")}
    checked={overrides.network ?? preview.network}
    onchange={(isEnabled) => onchange({ network: isEnabled })}
  />
</Card>
