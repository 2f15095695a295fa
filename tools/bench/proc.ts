/** What Linux says about a process. Elsewhere, and once the process has ended, the answers are undefined. */
import fs from 'node:fs';

/** The first number of a field of `/proc/PID/status`. */
function statusNumber(pid: number, field: string): number | undefined {
  try {
    const digits = new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    return digits === undefined ? undefined : Number(digits);
  } catch {
    return undefined;
  }
}

export interface Memory {
  readonly megabytes: number;
  /** The kernel's high-water mark, which misses no spike between two samples. */
  readonly peakMegabytes: number;
}

export function residentMemory(pid: number): Memory | undefined {
  const [now, peak] = [statusNumber(pid, 'VmRSS'), statusNumber(pid, 'VmHWM')];
  if (now === undefined || peak === undefined) return undefined;
  const toMegabytes = (kibibytes: number): number => (kibibytes * 1024) / 1e6;
  return { megabytes: toMegabytes(now), peakMegabytes: toMegabytes(peak) };
}

export function firstAllowedCore(): number | undefined {
  return statusNumber(process.pid, 'Cpus_allowed_list');
}
