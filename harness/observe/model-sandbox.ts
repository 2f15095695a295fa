/** Lets a probe question the model as it does the chain. */
import { produce } from 'immer';
import type { Receipt } from '../../model/core/coding.ts';
import { flatten, Frame } from '../../model/core/messages.ts';
import type { Sandbox } from '../../model/core/observation.ts';
import { catching, NotModelled, Revert } from '../../model/core/revert.ts';
import { type Address, type Hex, ZERO_ADDRESS } from '../../model/core/values.ts';
import type { World } from '../../model/core/world.ts';

/** Its receipts have no logs. A call that reaches replaced code throws NotModelled. */
export function modelSandbox(start: World): Sandbox {
  const replaced = new Set<Address>();
  let world = start;

  function call(from: Address, to: Address, data: Hex): Promise<Receipt> {
    let origin!: Frame;
    let answer: Hex = '0x';
    const result = catching(() =>
      produce(world, (draft: World) => {
        origin = Frame.origin(start.system, draft, from);
        answer = origin.send(to, 0n, data);
      }),
    );
    if (flatten(origin.message).some((message) => replaced.has(message.to)))
      throw new NotModelled('the model cannot run code that a probe puts in place');
    if (result instanceof Revert) return Promise.resolve({ ok: false, data: result.data, logs: [] });
    world = result;
    return Promise.resolve({ ok: true, data: answer, logs: [] });
  }

  return {
    call,
    view: (to, data) => call(ZERO_ADDRESS, to, data),
    replaceCode: (address) => Promise.resolve(void replaced.add(address)),
  };
}
