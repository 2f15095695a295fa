import { functionSignatures } from '../core/abi.ts';
import { defineContract } from '../core/contract.ts';
import { Mapping } from '../core/mapping.ts';
import { query } from '../core/observation.ts';
import { ZERO_ADDRESS } from '../core/values.ts';
import { initializable } from '../shared/initializable.ts';
import { optionalOwnership, ownership, powersOf, rolesNamedIn, watchedPowers } from '../shared/ownership.ts';
import { abi, optionalAbi } from './abi.ts';
import { generators } from './generators.ts';
import { assetManagerGuarantees } from './guarantees.ts';
import { reverts } from './reverts.ts';
import * as rules from './rules.ts';

declare module '../core/abi-types.ts' {
  interface Abis {
    assets: typeof abi;
  }
}

declare module '../core/world.ts' {
  interface World {
    assets: rules.AssetManagerState;
  }
}

export const assetManager = defineContract<typeof abi, rules.AssetManagerState, rules.Rules>({
  abi,
  optional: [...functionSignatures(optionalAbi), ...optionalOwnership()],
  rules,
  reverts,
  alwaysReverts: ['initialize'],
  state: {
    ...initializable,
    ...ownership,
    listings: {
      initial: new Mapping(undefined),
      shownBy: ({ key: [token] }) => [
        query('assets.getAssetConfig', token),
        ...[0n, 1n].map((id) => query('assets.validateAsset', token, id, 1n)),
      ],
    },
    allowedIds: {
      initial: new Mapping(false),
      shownBy: [
        'isTokenIdAllowed',
        ({ key }) => [query('assets.validateAsset', ...key, 1n), query('assets.isAssetSupported', ...key)],
      ],
    },
    validators: { initial: new Mapping(ZERO_ADDRESS), shownBy: 'getAssetValidator' },
  },
  invariants: assetManagerGuarantees,
  observation: {
    watch: (_, everyone) => watchedPowers('assets', everyone),
    afterInitialLog: rolesNamedIn,
    keyedBy: ({ accounts, words }) => [
      ...powersOf('assets', accounts),
      ...accounts.flatMap((token) => [
        query('assets.getAssetConfig', token),
        query('assets.getAssetValidator', token),
        ...words.flatMap((id) => [
          query('assets.isTokenIdAllowed', token, id),
          query('assets.validateAsset', token, id, 1n),
        ]),
      ]),
    ],
  },
  generators,
});
