// Formats messages in the selected language, from the Fluent files that the Rust code also uses.

import { FluentBundle, FluentNumber, FluentResource, type FluentVariable } from "@fluent/bundle";
import type { Message } from "@/bindings/shell";
import identifierArguments from "../../../locales/identifier-arguments.txt?raw";
import { appearance } from "./appearance.svelte";

// `cli*.ftl` is only for the terminal.
const sources = import.meta.glob<string>(["../../../locales/*/*.ftl", "!**/cli*.ftl"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const bundles = new Map<string, FluentBundle>();
const IDENTIFIER_ARGUMENTS = new Set(identifierArguments.split(/\r?\n/));

/** Groups digits from 10,000, as the service does. */
export const DIGIT_GROUPING: Intl.NumberFormatOptions = { useGrouping: "min2" };

/** Returns the bundle for the prefix of `key`, parsing its Fluent file on first use. */
function getBundle(key: string): FluentBundle {
  const file = `../../../locales/${appearance.lang}/${key.split("-", 1)[0]}.ftl`;
  let bundle = bundles.get(file);
  if (!bundle) {
    // Unicode isolation marks would end up in commands and paths that the user copies.
    bundle = new FluentBundle(appearance.numberLocale, { useIsolating: false });
    bundle.addResource(new FluentResource(sources[file] ?? ""));
    bundles.set(file, bundle);
  }
  return bundle;
}

function convertArgument(name: string, value: Message | string | number): FluentVariable {
  if (typeof value === "object") return formatMessage(value);
  if (typeof value === "string" || IDENTIFIER_ARGUMENTS.has(name)) return String(value);
  return new FluentNumber(value, DIGIT_GROUPING);
}

function formatPattern({ key, args }: Message, attribute?: string): string | undefined {
  const bundle = getBundle(key);
  const entry = bundle.getMessage(key);
  const pattern = attribute ? entry?.attributes[attribute] : entry?.value;
  if (pattern == null) return undefined;
  const variables: Record<string, FluentVariable> = {};
  for (const [name, value] of Object.entries(args)) {
    if (value != null) variables[name] = convertArgument(name, value);
  }
  return bundle.formatPattern(pattern, variables, []);
}

/** Formats a message from the service. An unknown key is returned unchanged. */
export function formatMessage(message: Message): string {
  return formatPattern(message) ?? message.key;
}

/** Returns whether `text` names a `longrun` command, or a flag outside the code span of another program. */
export function mentionsCommandLine(text: string): boolean {
  const isCodeSpan = (index: number) => index % 2 === 1;
  return text.split("`").some((part, index) => (isCodeSpan(index) ? /^(?:longrun |--)/ : /(?:^|\s)--[a-z]/).test(part));
}

/**
 * Formats the `.window-remedy` attribute of `message`, or else its `.remedy` unless that is for the command line.
 * Returns `undefined` if neither applies.
 */
export function formatRemedy(message: Message): string | undefined {
  // Without its arguments, which can quote any command or output.
  const isForCommandLine = mentionsCommandLine(formatPattern({ ...message, args: {} }, "remedy") ?? "");
  return formatPattern(message, "window-remedy") ?? (isForCommandLine ? undefined : formatPattern(message, "remedy"));
}

/** Translates `key` with `args`. */
export function t(key: string, args: Message["args"] = {}): string {
  return formatMessage({ key, args });
}
