const POWERS: Readonly<Record<string, number>> = {
  n: -3,
  u: -2,
  m: -1,
  k: 1,
  K: 1,
  M: 2,
  G: 3,
  T: 4,
  P: 5,
  E: 6,
};

/** What a quantity such as `1Gi`, `500m` or `0.5` amounts to. Anything else gives `NaN`. */
export function amountOf(quantity: unknown): number {
  const [, number, unit = '', binary] =
    /^([-+]?[\d.]+(?:[eE][-+]?\d+)?)([numkKMGTPE]?)(i?)$/.exec(String(quantity)) ?? [];
  // Without the rounding, 700m would not be 0.7.
  return Number((Number(number) * (binary ? 1024 : 1000) ** (POWERS[unit] ?? 0)).toPrecision(15));
}
