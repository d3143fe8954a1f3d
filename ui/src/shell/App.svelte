<!-- @component The root layout: sidebar, the screen for the current route, and toasts. -->
<script lang="ts">
  import Compass from "@lucide/svelte/icons/compass";
  import { untrack } from "svelte";
  import { Button, EmptyState, LazyComponent, Page } from "@/components";
  import { appearance } from "@/lib/appearance.svelte";
  import { installClickGuard } from "@/lib/clicks";
  import { t } from "@/lib/i18n";
  import { navigate, route } from "@/lib/router.svelte";
  import { toasts } from "@/lib/toasts.svelte";
  import { navigationEntries, screens } from "./areas";
  import CommandPalette from "./CommandPalette.svelte";
  import LedgerRecovery from "./LedgerRecovery.svelte";
  import Sidebar from "./Sidebar.svelte";
  import Toasts from "./Toasts.svelte";

  const screen = $derived(screens[route.path]);
  let isPaletteOpen = $state(false);

  $effect.pre(() => {
    document.documentElement.lang = appearance.locale;
    document.documentElement.dataset.theme = appearance.theme;
  });

  $effect(installClickGuard);

  // An error concerns the screen on which it occurred.
  const screenKey = $derived([route.path, route.params.id, route.params.run, route.params.project].join());
  $effect.pre(() => {
    void screenKey;
    untrack(() => toasts.dismissErrors());
  });

  // Preloads the run screen and the monospace font after the first screen has rendered.
  $effect(() => {
    const timer = setTimeout(
      () => void Promise.all([screens["/run"]?.(), document.fonts.load("1em JetBrains Mono")]),
      300,
    );
    return () => clearTimeout(timer);
  });

  function handleShortcut(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.key === "k") {
      isPaletteOpen = true;
      return event.preventDefault();
    }
    const path = { n: "/new", ",": "/settings" }[event.key] ?? navigationEntries[Number(event.key) - 1]?.path;
    if (!path) return;
    event.preventDefault();
    navigate(path);
  }
</script>

<svelte:window onkeydown={handleShortcut} />

<div class="layout">
  <Sidebar onsearch={() => (isPaletteOpen = true)} />
  {#key route.path}
    <main>
      {#if screen}
        <LazyComponent load={screen} />
      {:else}
        <Page title={t("ui-lost")}>
          <EmptyState icon={Compass} title={t("ui-lost-detail")}>
            {#snippet actions()}<Button href="#/">{t("ui-runs")}</Button>{/snippet}
          </EmptyState>
        </Page>
      {/if}
    </main>
  {/key}
</div>
{#if isPaletteOpen}<CommandPalette onclose={() => (isPaletteOpen = false)} />{/if}
<LedgerRecovery />
<Toasts />

<style>
  .layout {
    display: grid;
    grid-template-columns: 208px minmax(0, 1fr);
    height: 100vh;
  }

  main {
    position: relative;
    overflow-y: auto;
  }
</style>
