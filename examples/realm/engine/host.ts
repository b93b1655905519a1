/** Never returns: the cooldown that it waits for is only counted down by the thread that it blocks. */
export function waitForQuickBarCooldown(): never {
  for (;;) {}
}

export function busyWait(milliseconds: number): void {
  const until = performance.now() + milliseconds;
  while (performance.now() < until) {}
}
