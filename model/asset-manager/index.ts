import { defineContract } from '../core/contract.ts';
import { Mapping } from '../core/mapping.ts';
import { query } from '../core/observation.ts';
import { initializable } from '../shared/initializable.ts';
import { unseenOwnership } from '../shared/ownership.ts';
import { abi } from './abi.ts';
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
  rules,
  state: {
    ...initializable,
    ...unseenOwnership,
    listings: {
      initial: new Mapping(undefined),
      shownBy: ({ key: [token] }) => [0n, 1n].map((id) => query('assets.validateAsset', token, id, 1n)),
    },
    allowedIds: { initial: new Mapping(false), shownBy: ({ key }) => [query('assets.validateAsset', ...key, 1n)] },
  },
  generators: { derive: false },
});
