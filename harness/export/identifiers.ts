/** Gives the names of a system identifiers that nothing else in the file has. */

/** Solidity's keywords, reserved words, units and globals. */
const LANGUAGE = `
  _ abi abstract addmod address after alias anonymous apply as assembly assert at auto blobhash block blockhash bool break
  byte calldata case catch constant constructor continue contract copyof days default define delete do ecrecover else
  emit enum erc7201 error ether event external fallback false final finney for from function gasleft global gwei hex hours
  if immutable implements import in indexed inline interface internal is keccak256 layout leave let library macro mapping
  match memory minutes modifier msg mulmod mutable new now null of override partial payable pragma private promise public
  pure receive reference relocatable require return returns revert ripemd160 sealed seconds selfdestruct sha256 sha3 sizeof
  static storage string struct suicide super supports switch szabo this throw transient true try tx type typedef typeof
  unchecked unicode using var view virtual weeks wei while years`
  .trim()
  .split(/\s+/);
const ELEMENTARY_TYPE = /^(u?int\d*|bytes\d*|u?fixed(\d+x\d+)?)$/;

/** The functions and variables that are written for each test. */
const GENERATED =
  /^(((step|genesis|breach|bundled|embedded|deploy)\d+|finalState)(Transaction)?(Continued)?|setUp|deployWorld|deployedState|expectRestUnchanged|MAY_TEST_EMBEDDED)$/;

export class Identifiers {
  private readonly taken: Set<string>;

  /** @param used The identifiers in the Solidity files that the test includes. */
  constructor(used: readonly string[]) {
    this.taken = new Set([...LANGUAGE, ...used]);
  }

  /** The name itself if it is free, and else with underscores after it. Each call gives another. */
  claim(name: string): string {
    let identifier = name.replace(/\W+/g, '_').replace(/^(?=\d|$)/, '_');
    while (this.taken.has(identifier) || ELEMENTARY_TYPE.test(identifier) || GENERATED.test(identifier))
      identifier += '_';
    this.taken.add(identifier);
    return identifier;
  }
}
