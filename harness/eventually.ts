/** Most calls to the EVM end without waiting for anything, and a promise at each layer would cost more than they do. */
export type Eventually<T> = T | Promise<T>;

export function andThen<From, To>(value: Eventually<From>, next: (value: From) => Eventually<To>): Eventually<To> {
  return value instanceof Promise ? value.then(next) : next(value);
}
