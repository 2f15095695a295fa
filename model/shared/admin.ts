import { ADMIN as ADMIN_ROLE } from './ownership.ts';

/** The mask of the ADMIN role, which is 1. */
export function ADMIN(): bigint {
  return ADMIN_ROLE;
}
