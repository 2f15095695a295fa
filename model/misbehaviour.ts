/** The ways in which the hostile counterparties can be told to misbehave. */

/** The first argument of a quirky token's `behave`. */
export const Quirk = {
  HONEST: 0n,
  /** The receiver loses the margin after each transfer, even if that is more than was sent. */
  TAKES_FEE: 1n,
  DELIVERS_EXTRA: 2n,
  /** Moves nothing. */
  ANSWERS_FALSE: 3n,
  MOVES_BUT_ANSWERS_FALSE: 4n,
  ANSWERS_NOTHING: 5n,
  /** Answers with a number that is not a bool. */
  ANSWERS_TWO: 6n,
} as const;

/** The last argument of `behave`: when a transfer hands control to the puppet. */
export const Hook = { NEVER: 0n, BEFORE_MOVING: 1n, AFTER_MOVING: 2n } as const;

/** The argument of the puppet's `setRefusal`: how it turns down tokens and ether. */
export const Refusal = { ACCEPTS: 0n, WITH_ERROR: 1n, SILENTLY: 2n, WRONG_ANSWER: 3n } as const;
