const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] as number) + Math.log(next));
  return logFactorials[n] as number;
}

const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/** Fisher's exact test, two-sided: how likely samples of one chance are to differ as much as `a` of `n` and `b` of `m`. */
export function fisherExact(a: number, n: number, b: number, m: number): number {
  const hits = a + b;
  const chanceOf = (k: number): number => Math.exp(logChoose(n, k) + logChoose(m, hits - k) - logChoose(n + m, hits));
  // The margin keeps a table that is exactly as likely from being lost to rounding.
  const seen = chanceOf(a) * (1 + 1e-9);
  let p = 0;
  for (let k = Math.max(0, hits - m); k <= Math.min(n, hits); k++) if (chanceOf(k) <= seen) p += chanceOf(k);
  return Math.min(1, p);
}
