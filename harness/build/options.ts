/** The options that say which build to test. */

/** The contracts of the bundled system that have a flag. */
type Replaceable = 'escrow' | 'timelock' | 'assets' | 'bond';
type UpgradeOption = `upgrade${Capitalize<Replaceable>}`;

/**
 * A role's option, such as `timelock`, names its contract: `Name` or `path/File.sol:Name` within `artifacts`, or the
 * path of an artifact's JSON file. `upgradeTimelock` and the like do the same within `upgradeTo`.
 */
export interface BuildOptions extends Readonly<Partial<Record<Replaceable | UpgradeOption, string | undefined>>> {
  /** A Foundry `out/` or Hardhat `artifacts/` folder. By default, that of the project in the working folder. */
  readonly artifacts?: string | undefined;
  /** Test the bundled contracts, even inside a project. */
  readonly bundled?: boolean | undefined;
  /** A second build's folder, for upgrade steps. */
  readonly upgradeTo?: string | undefined;
}

/** A contract that a config has an entry for. */
export interface NamedContract {
  /** Where the entry is, for messages. */
  readonly key: string;
  readonly choice: string | undefined;
  readonly upgradeChoice: string | undefined;
}

export const isArtifactFile = (choice: string): boolean => /\.json$/i.test(choice);

/** Each option's flag and help. The command line and every printed `Replay:` command are made from this table. */
export const BUILD_FLAGS: Record<keyof BuildOptions, readonly [flag: string, help: string]> = {
  artifacts: ['--artifacts <dir>', "a Foundry out/ or Hardhat artifacts/ folder (default: this project's)"],
  bundled: ['--bundled', "test Lockstep's own contracts, even inside a project"],
  escrow: ['--escrow <artifact>', 'the escrow to test: Name, path/File.sol:Name or a JSON file'],
  timelock: ['--timelock <artifact>', 'the timelock to test, named in the same way'],
  assets: ['--assets <artifact>', 'the asset manager'],
  bond: ['--bond <artifact>', 'the bond token'],
  upgradeTo: ['--upgrade-to <dir>', 'a second build, which upgrade steps switch the beacons to'],
  upgradeEscrow: ['--upgrade-escrow <artifact>', 'the escrow of the second build'],
  upgradeTimelock: ['--upgrade-timelock <artifact>', 'the timelock of the second build'],
  upgradeAssets: ['--upgrade-assets <artifact>', 'the asset manager of the second build'],
  upgradeBond: ['--upgrade-bond <artifact>', 'the bond token of the second build'],
};
