import { assetKey, checked, defineConfig, ERC721, escrow } from 'lockstep';

const model = escrow.extend({
  abi: [
    'function topUp(uint256 escrowId, uint256 amount)',
    'event ToppedUp(uint256 indexed escrowId, uint256 amount)',
    'event Withdrawn(uint256 indexed escrowId, uint256 amount, uint256 left)',
  ],
  rules: {
    topUp: (tx, id, amount) =>
      tx.this.nonReentrant(() => {
        const record = tx.this.escrowToDrawOn(id, 1n);
        const { asset, depositor } = record;
        if (amount === 0n) tx.revert('EscrowManager__ZeroAmount');
        if (asset.type === ERC721) tx.revert('EscrowManager__InvalidAssetType', asset.type);
        tx.state.escrows.set(id, { ...record, amount: checked(record.amount + amount) });
        tx.state.reserved.set(...assetKey(asset), checked(tx.state.reserved.get(...assetKey(asset)) + amount));
        const before = tx.this.held(asset);
        tx.this.move(asset, depositor, tx.self, amount);
        if (checked(tx.this.held(asset) - before) < amount) tx.revert('EscrowManager__DepositAmountMismatch');
        tx.emit('ToppedUp', id, amount);
      }),
  },
  events: { Withdrawn: (tx, id, _depositor, amount) => tx.emit('Withdrawn', id, amount, tx.this.getEscrow(id)[4]) },
});

export default defineConfig({ escrow: { model } });
