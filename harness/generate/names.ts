/**
 * The optimizer folds a constant key of a mapping into the hash of its slot, so the key cannot be read from the code. Most
 * such keys are the hash of a name, and a guess at that can be checked.
 */
import * as Hash from 'ox/Hash';
import * as Hex from 'ox/Hex';
import { remembering } from '../../model/core/remembering.ts';
import { toBytes32 } from '../../model/core/values.ts';

/** What roles and modules are called in governance, in custody and in markets. */
const WORDS = `
  ADMIN DEFAULT_ADMIN TIMELOCK_ADMIN SUPER_ADMIN ROLE_ADMIN OWNER ROOT MASTER DEPLOYER MANAGER OPERATOR CONTROLLER AGENT
  GOVERNOR GOVERNANCE DAO COUNCIL SECURITY SECURITY_COUNCIL MULTISIG GUARDIAN SENTINEL WATCHER EMERGENCY EMERGENCY_ADMIN
  PAUSER UNPAUSER UPGRADER UPGRADE MIGRATOR MIGRATION RECOVERY RESCUE RESCUER SWEEPER VETO VETOER BYPASS BYPASSER FAST_TRACK
  EXPEDITER SCHEDULER KEEPER BOT AUTOMATION RELAYER FORWARDER SIGNER ORACLE VALIDATOR AUDITOR COMPLIANCE KYC REGULATOR
  MINTER BURNER FREEZER ISSUER REGISTRAR REGISTRY TRANSFER_AGENT CUSTODIAN CUSTODY TREASURY TREASURER VAULT ESCROW FEE FEES
  FEE_COLLECTOR MARKET MARKETPLACE_V1 MARKETPLACE_V2 PRIMARY_MARKET SECONDARY_MARKET ORDERBOOK EXCHANGE AUCTION OTC RFQ AMM
  SWAP ROUTER BRIDGE BROKER DEALER TRADING CLEARING SETTLEMENT SETTLER PAYMENT PAYMENTS PAYOUT REFUND REDEMPTION COUPON
  DIVIDEND DISTRIBUTOR LENDING REPO COLLATERAL LIQUIDATOR LIQUIDATION STAKING VESTING ARBITER ARBITRATOR ARBITRATION DISPUTE
  RESOLVER LEGACY DEPRECATED TRUSTED WHITELIST ALLOWLIST INTERNAL SYSTEM DEFAULT GLOBAL ANY ALL WILDCARD DEBUG DEV TEST
`
  .trim()
  .split(/\s+/);

const hashesOfNames = remembering((suffix: string) =>
  WORDS.map((word) => Hash.keccak256(Hex.fromString(word + suffix))),
);

const keysBySlot = remembering((mapping: bigint): Map<bigint, bigint> => {
  const keys = ['', '_ROLE', '_MODULE'].flatMap(hashesOfNames);
  return new Map(keys.map((key) => [BigInt(Hash.keccak256(Hex.concat(key, toBytes32(mapping)))), BigInt(key)]));
}, 64);

/** The key whose entry lies at the slot, in one of the mappings, if it is the hash of a common name. */
export function keyBehind(slot: bigint, mappings: Iterable<bigint>): bigint | undefined {
  return Array.from(mappings, (mapping) => keysBySlot(mapping).get(slot)).find((key) => key !== undefined);
}
