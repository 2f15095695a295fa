import { expect } from 'chai';
import { Schedule } from '../../../harness/search/schedule.ts';

describe('the schedule', () => {
  const { bigint } = process.hrtime;
  let seconds: number;

  beforeEach(() => {
    seconds = 100;
    process.hrtime.bigint = () => BigInt(seconds * 1e9);
  });
  afterEach(() => (process.hrtime.bigint = bigint));

  it("gives back a later thread's share of the time that it missed", () => {
    const schedule = Schedule.create(10, Infinity, 2);
    schedule.begin();
    seconds += 3;
    schedule.begin();
    expect(schedule.seconds).to.equal(1.5);
  });

  it('stays ended for a thread that is ready only after the time is up', () => {
    const schedule = Schedule.create(2, Infinity, 2);
    schedule.begin();
    seconds += 3;
    schedule.begin();
    expect(schedule.allows(0)).to.equal(false);
  });
});
