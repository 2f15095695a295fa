/** Bad usage or input: the user can put it right, and the message says how. The command line exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
