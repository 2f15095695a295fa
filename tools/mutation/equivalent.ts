/** The mechanical bugs that change nothing that anyone can observe, each with the reason. */

const COUNTED_ONE_BY_ONE = 'The number grows by one per call, and can never fill the narrower type.';
const BOUNDED_BY_CALLDATA = 'No transaction can carry a list too long for the narrower type.';
const WRITE_AND_LOG = 'A write and a log change places, with no call between them.';
const UNDONE_BY_REVERT =
  'The write now comes before the check, but a failed check reverts it, and nothing is called in between.';
const PURE_READ = 'The statement that moves only reads, cannot revert, and does not depend on the other.';

export const equivalentBugs: Record<string, string> = {
  'escrow-createEscrow-reorder-fd3f1e': 'Two writes to different slots, with no call between them.',
  'escrow-withdraw-narrow-9322b8': `The id is of an escrow that exists. ${COUNTED_ONE_BY_ONE}`,
  'escrow-deactivateModule-narrow-94d261': COUNTED_ONE_BY_ONE,
  'escrow-deactivateModule-variable-bc9c0f': 'The check just before makes the two variables equal.',
  'escrow-nextEscrowId-narrow-59efe2': COUNTED_ONE_BY_ONE,
  'escrow-previewNextEscrowId-narrow-5be087': COUNTED_ONE_BY_ONE,
  'escrow-register-reorder-75f83e': UNDONE_BY_REVERT,
  'escrow-move-shift-8471f5':
    'The only type below ERC20 is NONE, which sweep refuses and the asset manager never answers.',
  'escrow-surplus-reorder-da9e67':
    'The token is asked by a static call, so the reserve is the same before and after it.',
  'escrow-surplus-shift-82e37e': 'When the two are equal, both branches give zero.',
  'escrow-held-shift-c112fc': 'ERC20 has returned by then, and NONE never gets this far.',
  'escrow-checkAsset-reorder-1553ce': 'The two conditions name different types, so they never both hold.',
  'escrow-grantRoles-reorder-569edb': UNDONE_BY_REVERT,
  'escrow-revokeRoles-reorder-ea5f62': UNDONE_BY_REVERT,
  'escrow-setFirstOwner-reorder-7132bc': UNDONE_BY_REVERT,
  'bond-batchUnfreezePartialTokens-narrow-67022f': BOUNDED_BY_CALLDATA,
  'assets-setAssetTokenId-reorder-d23607': WRITE_AND_LOG,
  'bond-protect-reorder-4c19ed': WRITE_AND_LOG,
  'bond-seize-reorder-6da20f': PURE_READ,
  'bond-record-narrow-af0b86': 'The number is narrowed further straight after.',
  'timelock-TimelockController_init-delete-999770':
    'The function is only called by the initializer, and what it calls has the same modifier.',
  'timelock-TimelockController_init_unchained-reorder-7922c5':
    'Only the order of the logs of an initialization changes, and those are not specified.',
  'timelock-TimelockController_init_unchained-narrow-830090': BOUNDED_BY_CALLDATA,
  'timelock-isOperation-shift-27c155': 'Unset is the lowest state.',
  'timelock-isOperationDone-shift-91e791': 'Done is the highest state.',
  'timelock-scheduleBatch-reorder-4c8da5': PURE_READ,
  'timelock-scheduleBatch-narrow-c4892a': BOUNDED_BY_CALLDATA,
  'timelock-schedule-reorder-1c2fa4': PURE_READ,
  'timelock-executeBatch-narrow-06fb5f': BOUNDED_BY_CALLDATA,
  'timelock-encodeStateBitmap-narrow-604d05': 'The bitmap has four bits.',
};

/** The bugs that someone could observe, but that nothing in the test world shows. They count as not found. */
export const bugsOutOfReach: Record<string, string> = {
  'assets-initialize-reorder-d87beb':
    'It changes only the error of an initialization without an owner, and a refused deployment is not compared by its error.',
};
