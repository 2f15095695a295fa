import { onEmptyRevert } from '../core/revert.ts';
import type { Address, Answer, Hex } from '../core/values.ts';
import type { World } from '../core/world.ts';

/** The end of a safe transfer: a receiver that has code must give the accepting answer when its hook is called. */
export function requireAcceptance(
  world: World,
  to: Address,
  acceptance: Hex,
  hook: () => Answer,
  refuse: () => never,
): void {
  if (world.system.at(to) && onEmptyRevert(hook, refuse) !== acceptance) refuse();
}
