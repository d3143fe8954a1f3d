<!-- @component Removes a run. If its work cannot be saved, it says so, and a second confirmation forces the removal. -->
<script lang="ts">
  import type { RunView } from "@/bindings/runs";
  import { Dialog } from "@/components";
  import { toServiceError } from "@/lib/errors";
  import { t } from "@/lib/i18n";
  import { navigate } from "@/lib/router.svelte";
  import { removeRuns } from "../remove";

  let { run, onclose }: { run: RunView; onclose: () => void } = $props();
  let isForced = $state(false);

  async function removeRun(jobId: string) {
    try {
      await removeRuns(jobId, [run.status.id], isForced);
    } catch (error) {
      isForced ||= toServiceError(error).message.key === "history-unsaved-work";
      throw error;
    }
    navigate("/");
  }
</script>

<Dialog
  title={t("live-remove-title")}
  submit={{ label: t(isForced ? "history-remove-anyway" : "ui-remove"), danger: true, action: removeRun }}
  {onclose}
>
  <p>{run.is_demo ? t("history-remove-demo-explain", { path: run.status.project }) : t("home-remove-explain")}</p>
</Dialog>
