/** What the escrow promises of any call, beside ESCR-01 and ESCR-60. */
import { type Effects, type Guarantee, guarantee, type OutgoingCall } from '../../core/guarantee.ts';
import { anyInner, growth, type Observed } from '../../core/invariant.ts';
import { type Address, type Bytes32, ZERO_ADDRESS, ZERO_BYTES32 } from '../../core/values.ts';
import { type Asset, ERC721, isTrueAsset } from '../../fixtures/assets.ts';
import { contracts } from '../../names.ts';
import { isByRole, ownershipGuarantees } from '../../shared/guarantees.ts';
import { ADMIN } from '../../shared/ownership.ts';
import { balance, isWellBehaved, recordOf } from './readings.ts';

const { escrow, puppet } = contracts;

const isByAdmin = (effects: Effects): boolean => isByRole('escrow', effects, ADMIN);

/** By a module of the type, or of any type. */
function isByModule({ callers, ever }: Effects, wanted?: Bytes32): boolean {
  const fits = (type: Bytes32): boolean => type !== ZERO_BYTES32 && type === (wanted ?? type);
  return ever((state) => callers.some((caller) => fits(state.view('escrow.moduleTypeOf', caller))));
}

const isPull = ({ fn, args }: OutgoingCall): boolean => /transferFrom$/i.test(fn?.name ?? '') && args[0] !== escrow;

function isApproval({ fn, args }: OutgoingCall): boolean {
  return ['approve', 'setApprovalForAll', 'setOperator'].includes(fn?.name ?? '') && Boolean(args.at(-1));
}

const surplusIn = (state: Observed, asset: Asset): bigint => balance(state, asset, escrow) - state.escrowed(asset);

function isReserved(effects: Effects, asset: Asset): boolean {
  const { after } = effects;
  if (asset.type === ERC721) return after.reserved(asset) > 0n === after.escrowed(asset) > 0n;
  return growth(effects, (state) => state.reserved(asset) - state.escrowed(asset)) === 0n;
}

/** A token that misbehaves may take what it likes on the way out, but what comes in can be measured. */
function isDelivered(effects: Effects, asset: Asset): boolean {
  const onlyPulls =
    effects.to === escrow && effects.callsOut.every(isPull) && !anyInner(effects, ({ from }) => from === puppet);
  if (!onlyPulls || !isTrueAsset(asset) || asset.type === ERC721) return true;
  return (
    growth(effects, (state) => state.escrowed(asset)) <= 0n || growth(effects, (state) => surplusIn(state, asset)) >= 0n
  );
}

function modulesIn({ changes }: Effects): Address[] {
  const creators = changes('escrow.getEscrow').flatMap(({ before, after }) => [before[6], after[6]]);
  const counted = changes('activeEscrows').map(({ args }) => args[0] as Address);
  return [...new Set([...creators, ...counted])].filter((module) => module !== ZERO_ADDRESS);
}

function mayChangeRecord(effects: Effects, id: bigint): boolean {
  const [before, after] = [recordOf(effects.before, id), recordOf(effects.after, id)];
  if (before.depositor === ZERO_ADDRESS) {
    // To split an escrow takes nothing in, so its asset may have been delisted since.
    const isDeposit = growth(effects, (state) => state.escrowed(after.asset)) > 0n;
    return isByModule(effects, after.moduleType) && (!isDeposit || isListed(effects, after.asset));
  }
  const [old, now] = [effects.before, effects.after].map((state) => state.view('escrow.getEscrow', id).toSpliced(4, 1));
  const onlyRises = String(old) === String(now) && after.amount > before.amount;
  return onlyRises || isByModule(effects, before.moduleType);
}

function isListed({ ever }: Effects, { type, token, id }: Asset): boolean {
  return ever(
    (state) =>
      state.view('escrow.assetManager') !== contracts.assets ||
      (state.tryView('assets.isAssetSupported', token, id) !== false &&
        (state.tryView('assets.getAssetType', token) ?? type) === type),
  );
}

export const escrowGuarantees: readonly Guarantee[] = [
  guarantee({
    id: 'ESCR-BOOKS',
    claim:
      "An asset's reserve is the sum of its escrows, which rises only by what arrives. A module's count is that of its live escrows.",
    holds: (effects) =>
      effects.assets.every((asset) => isReserved(effects, asset) && isDelivered(effects, asset)) &&
      modulesIn(effects).every(
        (module) => growth(effects, (state) => state.activeEscrows(module) - state.total('live', module)) === 0n,
      ),
  }),
  guarantee({
    id: 'ESCR-RECORDS',
    claim:
      'An escrow falls, or is rewritten, only for a module of its type. Only such a module creates one, for a listed asset, and no id is used again.',
    holds: (effects) =>
      effects.changes('escrow.nextEscrowId').every(({ before, after }) => after > before) &&
      effects.changes('escrow.getEscrow').every(({ args: [id] }) => mayChangeRecord(effects, id)),
  }),
  guarantee({
    id: 'ESCR-CUSTODY',
    claim:
      "Surplus and ether leave only for an ADMIN. Only a module has it take anyone else's tokens, and it lets nobody spend its own.",
    holds(effects) {
      const { assets, callers, callsOut } = effects;
      const losesSurplus = (asset: Asset): boolean =>
        isWellBehaved(asset) &&
        callsOut.some(({ to }) => to === asset.token) &&
        growth(effects, (state) => surplusIn(state, asset)) < 0n;
      const loses = assets.some(losesSurplus) || growth(effects, (state) => state.ether(escrow)) < 0n;
      const takes = callsOut.some((call) => isPull(call) && !callers.includes(call.args[0] as Address));
      return (!loses || isByAdmin(effects)) && (!takes || isByModule(effects)) && !callsOut.some(isApproval);
    },
  }),
  guarantee({
    id: 'ESCR-MODULES',
    claim:
      'Modules and the asset manager change only for an ADMIN. A module is authorized for its own type alone, and keeps it while it has live escrows.',
    holds(effects) {
      const { after, alters, callers, changes, ever } = effects;
      const types = changes('escrow.moduleTypeOf');
      const authorizations = changes('escrow.isAuthorizedModule');
      const pairs = [
        ...types.flatMap(({ args: [module], before, after }) => [before, after].map((type) => [type, module] as const)),
        ...authorizations.map(({ args }) => args),
      ];
      const isOnlyResigning = types.every(
        ({ args: [module], after }) => after === ZERO_BYTES32 && callers.includes(module),
      );
      return (
        ((isOnlyResigning && !alters('escrow.assetManager')) || isByAdmin(effects)) &&
        pairs.every(
          ([type, module]) =>
            after.view('escrow.isAuthorizedModule', type, module) ===
            (type !== ZERO_BYTES32 && after.view('escrow.moduleTypeOf', module) === type),
        ) &&
        types.every(
          ({ args: [module], before }) =>
            before === ZERO_BYTES32 || ever((state) => state.total('live', module) === 0n),
        )
      );
    },
  }),
  ...ownershipGuarantees('escrow', 'ESCR'),
];
