import "./styles/tokens.css";
import "./styles/base.css";

import { mount } from "svelte";
import { appearance } from "@/lib/appearance.svelte";
import { loadRetainedTexts } from "@/lib/inputs.svelte";
import App from "@/shell/App.svelte";

void loadRetainedTexts();

// Mounts after the language and theme have loaded, to avoid a flash of the defaults. If loading fails, the first
// screen's query gets the same error and displays it.
void appearance.load().finally(() => mount(App, { target: document.body }));
