import { expect } from 'chai';
import { allEscrows } from '../../../model/escrow/generators/calls.ts';
import { flatten } from '../../../model/core/messages.ts';
import { assetKey, ERC721 } from '../../../model/fixtures/assets.ts';
import { BOND_ID, contracts, invariants, operationId } from '../../../model/index.ts';
import { isAbout } from '../../../model/core/invariant.ts';
import { bondAsset } from '../../../model/escrow/invariants/readings.ts';
import { viewsOf } from '../../../model/core/predict.ts';
import { sequence } from '../../support/sequences.ts';

function observe(world) {
  const reserved = (asset) => world.escrow.reserved.get(...assetKey(asset));
  return {
    timestamp: world.timestamp,
    ...viewsOf(world),
    hasCode: (account) => world.system.at(account) !== undefined,
    ether: (account) => world.ether.get(account),
    reserved: (asset) => (asset.type === ERC721 ? BigInt(reserved(asset) > 0n) : reserved(asset)),
    activeEscrows: (module) => world.escrow.active.get(module),
    escrowed: (asset) =>
      allEscrows(world).reduce(
        (sum, [, record]) => sum + (`${assetKey(record.asset)}` === `${assetKey(asset)}` ? record.amount : 0n),
        0n,
      ),
  };
}

describe('the invariants', () => {
  it('are the 39 named ones', () => {
    const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => `ESCR-${from + i}`);
    expect(invariants.map(({ id }) => id)).to.deep.equal([
      'ESCR-01',
      ...[range(20, 26), range(30, 33), range(40, 43), range(50, 58), range(60, 64), range(70, 72)].flat(),
      ...['G15', 'G16', 'I8', 'E1', 'UPDATE-DELAY', 'ALLOWED-REVERT'].map((name) => `TL-${name}`),
    ]);
  });

  it('all apply, and hold, on the model alone', () => {
    const evaluated = new Set();
    for (let index = 0; index < 50; index++) {
      const { setup, planned } = sequence(1, index);
      const schedulings = new Map();
      for (const { step, before, prediction } of setup.initialize ? planned : []) {
        const { message, outcome, world } = prediction;
        if (message === undefined || (step.dirty ?? step.cut) !== undefined) continue;
        const nfts = world.erc721.owners.entries().map(([[id]]) => ({
          type: ERC721,
          token: contracts.erc721,
          id,
        }));
        const assets = [
          bondAsset(BOND_ID),
          ...nfts,
          ...allEscrows(world)
            .slice(-2)
            .map(([, { asset }]) => asset),
        ];
        const states = { before: observe(before), after: observe(world), lastScheduling: (id) => schedulings.get(id) };
        const action = {
          ...message,
          ...states,
          value: step.value,
          ok: outcome.ok,
          answer: outcome.answer,
          assets,
          setup,
          lasts: true,
        };
        for (const invariant of invariants.filter((one) => isAbout(one, message.fn?.label) && one.applies(action))) {
          expect(invariant.holds(action), `${invariant.id} in sequence ${index}`).to.equal(true);
          evaluated.add(invariant.id);
        }
        // The state around a nested call is not at hand here, so what one schedules is forgotten.
        for (const inner of flatten(message).filter(
          ({ fn, error }) => fn?.label.startsWith('timelock.schedule') && error === undefined,
        )) {
          schedulings.set(
            operationId(inner.args),
            inner === message ? { time: before.timestamp, minDelay: before.timelock.minDelay } : undefined,
          );
        }
      }
    }
    expect([...evaluated]).to.have.members(invariants.map(({ id }) => id));
  });
});
