/** Bad usage or input: the user can put it right, and the message says how. The command line exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The fast path found something that the plain path does not. That is a fault of the tool, and no finding. */
export class Unconfirmed extends Error {
  override readonly name = 'Unconfirmed';

  constructor(what: string) {
    super(
      `${what} fails on the fast path, but the plain path does not confirm it. --engine plain avoids the fast path.`,
    );
  }
}
