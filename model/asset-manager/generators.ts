/** Flows for the asset manager. The escrow's own flows list and relist tokens too. */
import { forAdded } from '../core/generate/added.ts';
import { neighboursOf, twin } from '../core/generate/boundaries.ts';
import { type Change, everyError } from '../core/generate/every-error.ts';
import { mutated, reading } from '../core/generate/flows.ts';
import { underRisingGas } from '../core/generate/gas.ts';
import type { Generators } from '../core/generate/generators.ts';
import { made, type Scenario, type Script, withoutSetup } from '../core/generate/scenario.ts';
import { tryPredict } from '../core/predict.ts';
import { call, type Call } from '../core/steps.ts';
import { type Address, ZERO_ADDRESS } from '../core/values.ts';
import { depositOf, listed } from '../escrow/generators/calls.ts';
import { besideLiveEscrow } from '../escrow/generators/surroundings.ts';
import { relist } from '../escrow/generators/token-calls.ts';
import { assetOf, someAsset } from '../escrow/generators/tokens.ts';
import { type Asset, ERC721 } from '../fixtures/assets.ts';
import { ValidatorRefusal } from '../fixtures/misbehaviour.ts';
import { accounts, contracts, PEOPLE } from '../names.ts';
import { inPlaceOf } from '../shared/added-generators.ts';
import { anyMask, ownershipGenerators } from '../shared/ownership-generators.ts';

const { admin, outsider } = accounts;
const { erc20, erc721, erc1155, registry, validator } = contracts;

const ownership = ownershipGenerators('assets', anyMask, (scenario) => made(relist(scenario)));
const setValidator = (token: Address, to: Address): Call => call(admin, 'assets.setAssetValidator', token, to);
const setBlocked = (id: bigint, blocked: boolean): Call => call(outsider, 'validator.setBlocked', id, blocked);

function views(scenario: Scenario, { token, id }: Asset = someAsset(scenario)): Call[] {
  const from = scenario.random.pick(PEOPLE);
  return [
    ...['getAssetType', 'getAssetConfig', 'getAssetValidator'].map((name) => call(from, `assets.${name}`, token)),
    ...['isAssetSupported', 'isTokenIdAllowed'].map((name) => call(from, `assets.${name}`, token, id)),
    call(from, 'assets.validateAsset', token, id, 1n),
    call(from, 'assets.ADMIN'),
  ];
}

/** A validator starts refusing an escrowed asset, or is swapped for something that is no validator. The token keeps it. */
function* refusingValidator(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = someAsset(scenario);
  const { token, id } = asset;
  const impostor: Change = [
    setValidator(token, random.pick([registry, outsider])),
    setValidator(token, random.pick([validator, ZERO_ADDRESS])),
  ];
  yield setValidator(token, validator);
  yield* besideLiveEscrow(scenario, asset, () => [
    [setBlocked(id, true), setBlocked(id, false)],
    ...(random.chance(0.4) ? [impostor] : []),
  ]);
}

/** The validator refuses just one token, or one amount, so it shows whether it is told the right ones. It also refuses in every way. */
function* particularValidator(scenario: Scenario): Script {
  const { random } = scenario;
  const asset = assetOf(scenario, random.pick([erc20, erc1155]));
  yield* listed(scenario, asset);
  yield setValidator(asset.token, validator);
  for (const wanted of [random.between(2n, 5000n), twin(random, 1n), 2n ** 249n + 2n]) {
    const deposit = yield* depositOf(scenario, asset, wanted);
    const block = (isBlocked: boolean): Call =>
      call(outsider, 'validator.setAmountBlocked', deposit.args[0] as bigint, isBlocked);
    yield* [block(true), deposit, block(false)];
  }
  const deposit = yield* depositOf(scenario, asset, 2n);
  yield setBlocked(asset.id, true);
  for (const refusal of Object.values(ValidatorRefusal))
    yield* [call(outsider, 'validator.setRefusal', refusal), deposit];
  yield setBlocked(asset.id, false);
  for (const isBlocked of [true, false])
    yield* [call(outsider, 'validator.setTokenBlocked', asset.token, isBlocked), deposit];
}

/** A validator that runs out of gas has not approved. */
function* starvedValidator(scenario: Scenario): Script {
  const asset = assetOf(scenario, erc20);
  yield* listed(scenario, asset);
  yield* [setValidator(erc20, validator), setBlocked(0n, true)];
  const deposit = yield* depositOf(scenario, asset, 2n);
  yield* underRisingGas(scenario, deposit, { refusal: tryPredict(scenario.world, deposit)?.revert?.data });
  yield setBlocked(0n, false);
}

/** A token's allowed id and validator are kept while it is disabled and enabled again. */
function* listingLifetime(scenario: Scenario): Script {
  const asset = someAsset(scenario);
  const { type, token, id } = asset;
  const list = (enabled: boolean, enforcesIds: boolean): Call =>
    call(admin, 'assets.setAsset', token, type, enabled, enforcesIds);
  const allow = call(admin, 'assets.setAssetTokenId', token, id, true);
  for (const step of [list(true, true), allow, list(false, scenario.random.chance(0.5)), list(true, false)]) {
    yield step;
    yield { candidate: setValidator(token, validator) };
    for (const candidate of views(scenario, asset)) yield { candidate };
  }
}

/** A mutated call may leave a token with a validator that refuses everything. */
function* changingValidator(scenario: Scenario): Script {
  const { token } = someAsset(scenario);
  yield* mutated(
    withoutSetup(() => setValidator(token, validator)),
    3,
  )(scenario);
  for (const [[other], installed] of scenario.world.assets.validators.entries())
    if (installed !== validator && installed !== ZERO_ADDRESS) yield setValidator(other, ZERO_ADDRESS);
}

export const generators: Generators<object> = {
  derive: false,
  flows: [
    [0.4, refusingValidator],
    [0.1, particularValidator],
    [0.1, starvedValidator],
    [0.3, changingValidator],
    [0.1, listingLifetime],
    [0.2, reading(views)],
    ...ownership.flows.map(([weight, flow]) => [weight / 2, flow] as const),
    ...forAdded('assets', [
      [4, inPlaceOf([relist, withoutSetup((scenario) => setValidator(someAsset(scenario).token, validator))])],
    ]),
  ],
  *survey(scenario) {
    const list = (enforcesIds: boolean): Call => call(admin, 'assets.setAsset', erc721, ERC721, true, enforcesIds);
    yield call(outsider, 'assets.validateAsset', erc20, 1n, 1n);
    yield list(true);
    yield call(accounts.module, 'escrow.createEscrow', 1n, accounts.user2, erc721, 2n);
    yield call(admin, 'assets.setAssetTokenId', erc721, 1n, true);
    for (const id of neighboursOf(1n)) yield call(outsider, 'assets.isTokenIdAllowed', erc721, id);
    yield* everyError(
      scenario,
      [
        call(outsider, 'assets.initialize', outsider),
        call(outsider, 'assets.validateAsset', erc721, 1n, 1n),
        call(admin, 'assets.setAssetTokenId', erc721, 1n, false),
        setValidator(erc721, validator),
        list(false),
      ],
      [[list(false), list(true)]],
    );
    for (const flow of [listingLifetime, refusingValidator, particularValidator, starvedValidator])
      yield* flow(scenario);
    yield* views(scenario);
    yield* ownership.survey(scenario);
  },
};
