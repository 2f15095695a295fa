import { expect } from 'chai';
import { ModelError } from '../../../model/core/revert.ts';
import { defineContract, NotModelled, predict } from '../../../model/index.ts';
import { callTo, worldOf } from './alone.ts';

const base = defineContract({
  abi: [
    'function total() view returns (uint256)',
    'function price() view returns (uint256)',
    'function buy(uint256 amount)',
    'function buy(uint256 amount, bool twice)',
    'event Bought(uint256 cost)',
    'error Nothing(uint256 total)',
  ],
  state: { total: { initial: 0n, shownBy: 'total' } },
  rules: {
    price: () => 1n,
    buy(tx, amount, twice) {
      if (amount === 0n) tx.revert('Nothing', tx.state.total);
      const cost = amount * tx.this.price() * (twice ? 2n : 1n);
      tx.state.total += cost;
      tx.emit('Bought', cost);
    },
  },
});

const withDigit = (model, digit) => model.extend({ rules: { price: (tx) => tx.super.price() * 10n + digit } });
const predicted = (model, ...call) => predict(worldOf(model), callTo(...call));
const logsOf = (...args) => predicted(...args).outcome.logs.map(({ event, args }) => `${event.name}(${args})`);

describe('the layers of a contract', () => {
  it('reach the layer beneath through super, and the last one through this', () => {
    const top = withDigit(withDigit(base, 2n), 3n);
    expect(predicted(top, 'price').outcome.answer).to.equal(123n);
    expect(predicted(top, 'buy', 2n).world.it.total).to.equal(246n);
  });

  it('pass over a layer that lacks the rule', () => {
    expect(predicted(withDigit(withDigit(base, 2n).extend({}), 3n), 'price').outcome.answer).to.equal(123n);
  });

  it("take super from the rule's own layer, even when a later layer calls it", () => {
    const middle = withDigit(base, 2n).extend({ rules: { buy: (tx) => tx.super.buy(tx.super.price()) } });
    expect(predicted(withDigit(middle, 3n), 'buy', 0n).world.it.total).to.equal(12n * 123n);
  });

  it('leave the contract that they extend as it was', () => {
    base.extend({ without: ['price'], rules: { buy() {} } });
    expect(predicted(base, 'price').outcome.answer).to.equal(1n);
    expect(logsOf(base, 'buy', 5n)).to.deep.equal(['Bought(5)']);
  });

  it('share one rule among overloads', () => {
    expect(logsOf(withDigit(base, 2n), 'buy(uint256,bool)', 1n, true)).to.deep.equal(['Bought(24)']);
  });

  it('add state, whose getter needs no rule, and which a revert beneath them undoes', () => {
    const counting = base.extend({
      abi: ['function sales() view returns (uint256)'],
      state: { sales: { initial: 7n, shownBy: 'sales' } },
      rules: {
        buy(tx, amount) {
          tx.state.sales += 1n;
          tx.super.buy(amount);
        },
      },
    });
    const salesAfter = (amount) => predict(predicted(counting, 'buy', amount).world, callTo('sales')).outcome.answer;
    expect([salesAfter(1n), salesAfter(0n)]).to.deep.equal([8n, 7n]);
  });

  describe('with a handler of an event', () => {
    const renamed = base.extend({
      abi: ['event Sold(uint256 cost, bool taxed)'],
      events: { Bought: (tx, cost) => tx.emit('Sold', cost, true) },
    });

    it('emit what it emits, which may be nothing', () => {
      expect(logsOf(renamed, 'buy', 5n)).to.deep.equal(['Sold(5,true)']);
      expect(logsOf(base.extend({ events: { Bought() {} } }), 'buy', 5n)).to.be.empty;
    });

    it('hand what it emits to the layers above, and not back to it', () => {
      const plus = (model, more) =>
        model.extend({ events: { Bought: (tx, cost) => tx.emit('Bought', cost * 10n + more) } });
      expect(logsOf(plus(plus(base, 2n), 3n), 'buy', 1n)).to.deep.equal(['Bought(123)']);
    });

    it("leave a later layer's own event alone", () => {
      const own = renamed.extend({ rules: { buy: (tx) => tx.emit('Bought', 9n) } });
      expect(logsOf(own, 'buy', 5n)).to.deep.equal(['Bought(9)']);
    });
  });

  describe('with a handler of an error', () => {
    it('revert as it does', () => {
      const model = base.extend({
        abi: ['error Empty(uint256 next)'],
        errors: { Nothing: (tx, total) => tx.revert('Empty', total + 1n) },
      });
      expect(predicted(model, 'buy', 0n).outcome).to.deep.equal({ ok: false, error: 'Empty', args: [1n] });
    });

    it('do not let it turn a revert into a success', () => {
      const model = base.extend({ errors: { Nothing() {} } });
      expect(() => predicted(model, 'buy', 0n)).to.throw(ModelError, 'errors.Nothing must revert');
    });
  });

  describe('without a function', () => {
    const priceless = base.extend({ without: ['price'] });

    it('neither need it nor predict it, but keep its rule for the others', () => {
      expect(priceless.required).to.have.members(['total()', 'buy(uint256)', 'buy(uint256,bool)']);
      expect(() => predicted(priceless, 'price')).to.throw(NotModelled, 'this build has no it.price');
      expect(logsOf(priceless, 'buy', 5n)).to.deep.equal(['Bought(5)']);
    });

    it('lose every overload by name, and one by signature', () => {
      expect(base.extend({ without: ['buy'] }).required).to.have.members(['total()', 'price()']);
      expect(base.extend({ without: ['buy(uint256)'] }).required).to.have.members([
        'total()',
        'price()',
        'buy(uint256,bool)',
      ]);
    });

    it('have it again once a later layer declares it', () => {
      const restored = priceless.extend({ abi: ['function price() view returns (uint256)'] });
      expect(predicted(restored, 'price').outcome.answer).to.equal(1n);
    });
  });

  for (const [message, price] of Object.entries({
    'it.price: it returns (uint256), but the rule gave (-1n)': () => -1n,
    'it.price: it returns (uint256), but the rule gave (1)': () => 1,
    'it.price: a rule cannot be async': async () => 1n,
    "it.price: emit('Bought') takes (uint256 cost), but the rule gave ()": (tx) => tx.emit('Bought'),
    "it.price: revert('Nothing') takes (uint256 total), but the rule gave (true)": (tx) => tx.revert('Nothing', true),
    'did you mean "Bought"?': (tx) => tx.emit('Bougth', 1n),
  })) {
    it(`refuse a rule with: ${message}`, () => {
      expect(() => predicted(base.extend({ rules: { price } }), 'price')).to.throw(ModelError, message);
    });
  }
});
