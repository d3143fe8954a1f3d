<!-- @component A warning from the service, with its remedy. -->
<script lang="ts">
  import type { Message } from "@/bindings/shell";
  import { formatMessage, formatRemedy } from "@/lib/i18n";
  import InlineMarkdown from "./InlineMarkdown.svelte";
  import Notice from "./Notice.svelte";

  let { message }: { message: Message } = $props();
</script>

<Notice tone="warning" title={formatMessage(message)}><InlineMarkdown text={formatRemedy(message) ?? ""} /></Notice>
