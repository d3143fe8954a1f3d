/** A semantic colour: `accent` is in progress, `success` is proved, `warning` needs the user, `danger` has failed. */
export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";
