/** Shows how a search is getting on: one line that is redrawn on a terminal, and a plain line now and then elsewhere. */
import { number } from '../report/wording.ts';
import type { Progress } from '../search/search.ts';

const REDRAW_SECONDS = 0.1;
const LOG_SECONDS = 5;

export class ProgressLine {
  private shownAt = 0;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  readonly show = ({ steps, seconds, failures }: Progress): void => {
    // A long run logs less and less often.
    if (seconds - this.shownAt < (this.isLive ? REDRAW_SECONDS : Math.max(LOG_SECONDS, Math.min(60, this.shownAt / 2))))
      return;
    this.shownAt = seconds;
    const line = `${seconds.toFixed(0)} s: ${number(steps)} calls compared, ${number(steps / seconds)} a second, ${failures} failed`;
    this.clear();
    this.stream.write(this.isLive ? line.slice(0, (this.stream.columns || Infinity) - 1) : `${line}\n`);
  };

  clear(): void {
    if (!this.isLive) return;
    this.stream.cursorTo(0);
    this.stream.clearLine(0);
  }

  private get isLive(): boolean {
    return this.stream.isTTY && process.env.TERM !== 'dumb';
  }
}
