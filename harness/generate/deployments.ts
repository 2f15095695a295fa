/** Other arguments to deploy with. The usual ones name `admin` in every place, which would hide a mix-up. */
import { accounts } from '../../model/names.ts';
import type { Setup } from '../../model/steps.ts';

const { issuer, outsider, user1, user2, user3, zero } = accounts;

export const DEPLOYMENTS: readonly Required<NonNullable<Setup['deployWith']>>[] = [
  { timelock: [3600n, [user1, user2], [user3, outsider], issuer], escrow: [user1, user2, user3] },
  { timelock: [0n, [], [], zero], escrow: [user2, zero, zero] },
  { timelock: [2_592_001n, [user2], [zero], zero], escrow: [user3, zero, user1] },
  { timelock: [2n ** 128n + 1n, [], [user1], user2], escrow: [outsider, user1, zero] },
];
