/** What the asset manager promises of any call. */
import { type Guarantee, guarantee } from '../core/guarantee.ts';
import { isByRole, ownershipGuarantees } from '../shared/guarantees.ts';
import { ADMIN } from '../shared/ownership.ts';

const LISTINGS = ['getAssetConfig', 'isTokenIdAllowed', 'getAssetValidator', 'validateAsset'] as const;

export const assetManagerGuarantees: readonly Guarantee[] = [
  guarantee({
    id: 'ASSETS-LISTINGS',
    claim: 'Listings, allowed ids and validators change only for an ADMIN.',
    holds: (effects) =>
      !LISTINGS.some((getter) => effects.alters(`assets.${getter}`)) || isByRole('assets', effects, ADMIN),
  }),
  ...ownershipGuarantees('assets', 'ASSETS'),
];
