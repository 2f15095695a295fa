/** A pure function that keeps its recent answers. */
export function remembering<From, To>(convert: (from: From) => To, capacity = 10_000): (from: From) => To {
  const known = new Map<From, To>();
  return (from) => {
    let to = known.get(from);
    if (to === undefined) {
      if (known.size >= capacity) known.clear();
      known.set(from, (to = convert(from)));
    }
    return to;
  };
}
