import type { Tone } from "@/lib/tone";

const TONES: Tone[] = ["neutral", "danger", "warning", "success", "success"];

export const LEVELS = [...TONES.keys()];

export const getLevelTone = (level: number): Tone => TONES[level] ?? "neutral";
