/** The bundled system: DEUSS's contracts, among the tokens and the counterparties that they are tested with. */
import { assetManager } from '../asset-manager/index.ts';
import { bond } from '../bond/index.ts';
import type { Contract } from '../core/contract.ts';
import { FIRST_ADDRESS } from '../core/generate/boundaries.ts';
import type { Placement } from '../core/member.ts';
import { defineSystem } from '../core/system.ts';
import { toAddress } from '../core/values.ts';
import * as calls from '../escrow/generators/calls.ts';
import { push } from '../escrow/generators/token-calls.ts';
import { escrow } from '../escrow/index.ts';
import { erc1155 } from '../fixtures/erc1155.ts';
import { erc20 } from '../fixtures/erc20.ts';
import { erc721 } from '../fixtures/erc721.ts';
import { impostor } from '../fixtures/impostor.ts';
import { puppet } from '../fixtures/puppet.ts';
import { quirky1155, quirky20, quirky6909, quirky721 } from '../fixtures/quirky-token.ts';
import { registry } from '../fixtures/registry.ts';
import { validator } from '../fixtures/validator.ts';
import { weird, weirdAlias } from '../fixtures/weird-token.ts';
import { accounts, constants, contracts, USUAL_DELAY } from '../names.ts';
import { governing } from '../timelock/generators/flows.ts';
import { upgrader } from '../timelock/generators/upgrader.ts';
import { timelock } from '../timelock/index.ts';
import { genesis } from './genesis.ts';

declare module '../core/steps.ts' {
  interface Setup {
    /** The bond token refuses transfers pushed into the escrow. If false, it protects `registry` instead. */
    readonly protectEscrow: boolean;
    /** Genesis gives the escrow its asset manager. */
    readonly setAssetManager: boolean;
  }
}

const { admin, issuer, marketplace, module, orderbook, outsider, user1, user2, user3, zero } = accounts;

/** @param number Decides the deployer, and so the address. Traces depend on it. */
function placed(number: bigint, bundled: string, model: Contract): Placement {
  return { model, bundled, deployer: toAddress(0xde0000n + number) };
}

export const deuss = defineSystem({
  accounts,
  outsider,
  plainAccounts: [user1, admin, module, user2],
  constants,
  contracts: {
    registry: placed(1n, 'FixtureRegistry', registry),
    erc20: placed(6n, 'FixtureERC20', erc20),
    erc721: placed(7n, 'FixtureERC721', erc721),
    erc1155: placed(8n, 'FixtureERC1155', erc1155),
    quirky20: placed(9n, 'QuirkyERC20', quirky20),
    quirky721: placed(10n, 'QuirkyERC721', quirky721),
    quirky1155: placed(11n, 'QuirkyERC1155', quirky1155),
    quirky6909: placed(12n, 'QuirkyERC6909', quirky6909),
    puppet: placed(13n, 'Puppet', puppet),
    validator: placed(14n, 'FixtureValidator', validator),
    impostor: placed(15n, 'Impostor', impostor),
    weird: placed(16n, 'WeirdToken', weird),
    weirdAlias: placed(17n, 'WeirdAlias', weirdAlias),
    escrow: {
      ...placed(3n, 'EscrowManager', escrow),
      role: { title: 'escrow', testedWith: 'escrow', telling: /escrow|module|sweep|withdraw|claim/i },
      args: () => [admin, marketplace, orderbook],
      otherArgs: [
        [user1, user2, user3],
        [user2, zero, zero],
        [user3, zero, FIRST_ADDRESS],
        [outsider, FIRST_ADDRESS, zero],
      ],
    },
    assets: {
      ...placed(2n, 'AssetManager', assetManager),
      role: { title: 'asset manager', testedWith: 'escrow', telling: /asset/i },
      args: () => [admin],
      otherArgs: [[zero]],
    },
    bond: {
      ...placed(5n, 'DEUSSToken', bond),
      role: { title: 'bond', testedWith: 'escrow', telling: /freeze|frozen|token/i },
      args: ({ protectEscrow }) => [
        admin,
        issuer,
        contracts.registry,
        protectEscrow ? contracts.escrow : contracts.registry,
      ],
    },
    timelock: {
      ...placed(4n, 'TimelockController', timelock),
      role: {
        title: 'timelock',
        testedWith: 'timelock',
        telling: /schedule|execute|cancel|delay|timestamp|operation/i,
      },
      // These name `admin` in every place, which would hide a mix-up.
      args: () => [USUAL_DELAY, [admin], [admin], admin],
      otherArgs: [
        [
          3600n,
          [user1, user2, module, user1, marketplace, orderbook],
          [user3, outsider, user2, admin, orderbook],
          issuer,
        ],
        [0n, [], [], zero],
        [2_592_001n, [user2], [zero], zero],
        [2n ** 128n + 1n, [], [user1], user2],
      ],
    },
  },
  switches: {
    protectEscrow: 'The bond token refuses transfers pushed into the escrow.',
    setAssetManager: 'Genesis gives the escrow its asset manager.',
  },
  switchesFor(index, subjects) {
    if (!subjects.includes('escrow')) return {};
    return index % 28 === 7 ? { setAssetManager: false } : { protectEscrow: index % 3 !== 1 };
  },
  genesis,
  upgrader,
  movableToken: 'weirdAlias',
  jointFlows: [
    [
      8,
      governing([
        calls.sweep,
        calls.register,
        calls.deactivate,
        calls.deposit,
        calls.withdraw,
        calls.claim,
        calls.setAssetManager,
        push,
      ]),
    ],
  ],
});
