<script lang="ts">
  import { Dialog, DirectoryField } from "@/components";
  import { t } from "@/lib/i18n";
  import { openDirectory } from "./actions";

  let { onclose }: { onclose: () => void } = $props();
  let directory = $state("");
</script>

<Dialog
  title={t("home-open-title")}
  submit={{ label: t("home-open-submit"), disabled: !directory.trim(), action: () => openDirectory(directory.trim()) }}
  {onclose}
>
  <DirectoryField label={t("home-folder")} hint={t("home-folder-hint")} bind:value={directory} />
</Dialog>
