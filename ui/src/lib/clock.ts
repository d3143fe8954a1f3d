// Reactive current time. A timer runs only while an effect or template reads its clock.

import { createSubscriber } from "svelte/reactivity";

function createClock(periodMs: number): () => number {
  const subscribe = createSubscriber((update) => {
    const timer = setInterval(update, periodMs);
    return () => clearInterval(timer);
  });
  return () => {
    subscribe();
    return Date.now();
  };
}

export const getNowEverySecond = createClock(1000);
export const getNowEveryMinute = createClock(60_000);
