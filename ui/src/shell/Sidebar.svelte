<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Search from "@lucide/svelte/icons/search";
  import { t } from "@/lib/i18n";
  import { Query } from "@/lib/query.svelte";
  import { route } from "@/lib/router.svelte";
  import { navigationEntries, sidebarSections } from "./areas";
  import BackgroundJobs from "./BackgroundJobs.svelte";
  import logo from "../../../icons/icon.svg";

  let { onsearch }: { onsearch: () => void } = $props();

  const SEARCH_SHORTCUT = navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K";
  const badgeCounts = new Query(() => Promise.all(navigationEntries.map((entry) => entry.getBadgeCount?.())), {
    live: true,
  });
  const isCurrent = (path: string) => (path === "/" ? route.path === "/" : route.path.startsWith(path));
</script>

<nav aria-label={t("ui-navigation")}>
  <div class="brand row"><img src={logo} alt="" width="34" height="34" /> Longrun</div>
  <a class="new" href="#/new"><Plus size={16} /> {t("ui-new-run")}</a>
  {#each navigationEntries as { path, label, icon: Icon }, index (path)}
    <a href="#{path}" aria-current={isCurrent(path) ? "page" : undefined}>
      <Icon size={16} />
      <span class="grow truncate">{t(label)}</span>
      {#if badgeCounts.value?.[index]}<span class="badge-count">{badgeCounts.value[index]}</span>{/if}
    </a>
  {/each}
  <BackgroundJobs />
  {#each sidebarSections as Section (Section)}<Section />{/each}
  <button type="button" aria-keyshortcuts="Control+K Meta+K" onclick={onsearch}>
    <Search size={16} /><span class="grow truncate">{t("ui-go-to")}</span><kbd aria-hidden="true">
      {SEARCH_SHORTCUT}
    </kbd>
  </button>
</nav>

<style>
  nav {
    --accent: var(--sidebar-success);
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 18px 10px 12px;
    overflow-y: auto;
    background: var(--sidebar);
    color: var(--sidebar-text);
  }

  .brand {
    gap: 10px;
    padding: 0 2px 14px;
    font-size: 18px;
    font-weight: 650;
    letter-spacing: -0.02em;
  }

  nav :global(a),
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 10px;
    padding: 7px 10px;
    border-radius: var(--radius);
    color: var(--sidebar-text-muted);
    font-weight: 500;
    text-decoration: none;
  }

  button {
    margin-top: auto;
    border: 0;
    background: none;
    text-align: start;
    cursor: pointer;
  }

  kbd {
    padding: 0 5px;
    border: 1px solid var(--sidebar-hover);
    border-radius: 5px;
    font: 11px/18px var(--sans);
  }

  nav :global(a:is(:hover, [aria-current])),
  button:hover {
    background: var(--sidebar-hover);
    color: var(--sidebar-text);
  }

  .badge-count {
    padding: 0 7px;
    border-radius: 10px;
    background: var(--sidebar-warning);
    color: var(--sidebar);
    font-size: 12px;
    font-weight: 650;
  }

  nav a.new {
    margin-bottom: 14px;
    background: var(--sidebar-success);
    color: var(--sidebar);
    font-weight: 600;
  }
</style>
