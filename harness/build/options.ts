/** The options that say which build to test. */

export interface BuildOptions {
  /** A Foundry `out/` or Hardhat `artifacts/` folder. */
  readonly artifacts?: string | undefined;
  /** A contract name or `path/File.sol:Name` within `artifacts`, or the path of an artifact's JSON file. */
  readonly escrow?: string | undefined;
  readonly timelock?: string | undefined;
  /** A second build's folder, for upgrade steps. */
  readonly upgradeTo?: string | undefined;
}

/** Each option's flag and help. The command line and every printed `Replay:` command are made from this table. */
export const BUILD_FLAGS: Record<keyof BuildOptions, readonly [flag: string, help: string]> = {
  artifacts: [
    '--artifacts <dir>',
    'a Foundry out/ or Hardhat artifacts/ folder, whose contracts replace the bundled ones',
  ],
  escrow: ['--escrow <artifact>', 'the escrow to test: Name, path/File.sol:Name or a JSON file'],
  timelock: ['--timelock <artifact>', 'the timelock to test, named in the same way'],
  upgradeTo: ['--upgrade-to <dir>', 'a second build, which upgrade steps switch the beacons to'],
};
