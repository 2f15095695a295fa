/** Undefined if there are no values. */
export function median(values: readonly number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

/** The median of several measurements, taken one after another. */
export async function medianOf(times: number, measure: () => Promise<number>): Promise<number | undefined> {
  const values: number[] = [];
  while (values.length < times) values.push(await measure());
  return median(values);
}

export function ratio(numerator: number | undefined, denominator: number | undefined): number | undefined {
  return numerator === undefined || !denominator ? undefined : numerator / denominator;
}

/** Up to `count` items, one from the middle of each equal stretch. */
export function evenSample<Item>(items: readonly Item[], count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)] as Item);
}
