/** Bad usage or input: the user can put it right, and the message says how. The command line exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** The fast engine found something that the plain engine does not. That is a fault of the tool, and no finding. */
export class Unconfirmed extends Error {
  override readonly name = 'Unconfirmed';

  constructor(what: string) {
    super(
      `${what} fails on the fast engine, but the plain engine does not confirm it. --engine plain avoids the fast engine.`,
    );
  }
}
