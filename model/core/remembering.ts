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

const LONGEST_TEXT = 8192;

/** For texts of any length. A long one is not kept, so that memory stays bounded. */
export function rememberingShort<From extends string, To>(convert: (from: From) => To): (from: From) => To {
  const remembered = remembering(convert, 1000);
  return (from) => (from.length > LONGEST_TEXT ? convert : remembered)(from);
}
