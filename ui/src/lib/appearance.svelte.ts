// The language and theme: the user's preference, or else the system's.

import { MediaQuery } from "svelte/reactivity";
import { commands, type Appearance, type Lang } from "@/bindings/shell";

class AppearanceStore {
  preference = $state.raw<Appearance>({ lang: null, theme: null });
  #systemLang = $state<Lang>("en");
  #systemDark = new MediaQuery("prefers-color-scheme: dark");

  get lang(): Lang {
    return this.preference.lang ?? this.#systemLang;
  }

  /** The BCP 47 tag for numbers. It ignores the system's region, as the numbers that the service formats do. */
  get numberLocale(): string {
    return { en: "en", pt: "pt-BR", es: "es" }[this.lang];
  }

  /** The BCP 47 tag for dates. Uses the system locale if its language is `lang`. */
  get locale(): string {
    return new RegExp(`^${this.lang}-[A-Z]{2}$`).test(navigator.language) ? navigator.language : this.numberLocale;
  }

  get theme(): "light" | "dark" {
    return this.preference.theme ?? (this.#systemDark.current ? "dark" : "light");
  }

  async load() {
    const [systemLang, preference] = await Promise.all([commands.getSystemLang(), commands.getAppearance()]);
    this.#systemLang = systemLang;
    this.preference = preference;
  }

  async update(change: Partial<Appearance>) {
    this.preference = { ...this.preference, ...change };
    await commands.setAppearance(this.preference);
  }
}

export const appearance = new AppearanceStore();
