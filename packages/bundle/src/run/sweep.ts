import { existsSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { groupBy, systemCodeOf } from '#core';

/** The launcher unpacks into `DIGEST.RANDOM`, links `DIGEST` to the newest such copy, and notes each run as `DIGEST.run-PID`. */
const COPY = /^[\da-f]{16}\.\w{6}$/;
const OURS = /^[\da-f]{16}(\.\w{6}(\.seal)?|\.checked|\.run-\d+)?$/;

/** For the end of a run: deletes the copies of any bundle that were damaged or never finished. */
export function sweepCopies(folder: string): void {
  try {
    if (COPY.test(basename(folder))) sweep(dirname(folder), { keepsCurrent: true });
  } catch {
    // The next run tries again.
  }
}

/** Deletes the unpacked copies in a folder, but for those of bundles that are running. Returns how many went. */
export function clearCopies(parent: string): number {
  return existsSync(parent) ? sweep(parent, { keepsCurrent: false }) : 0;
}

function sweep(parent: string, { keepsCurrent }: { keepsCurrent: boolean }): number {
  const remove = (name: string) => rmSync(join(parent, name), { recursive: true, force: true });
  const list = () => readdirSync(parent).filter((name) => OURS.test(name));
  const currentOf = (stem: string) => (list().includes(stem) ? linkAt(join(parent, stem)) : undefined);
  let count = 0;
  // A run is noted before it makes or takes a copy, so the copies are listed first.
  for (const [stem, names] of groupBy(list(), (name) => name.slice(0, 16))) {
    const current = currentOf(stem);
    const runs = list().filter((name) => name.startsWith(`${stem}.run-`));
    const ended = runs.filter((name) => !isOtherProcess(Number(name.split('-')[1])));
    ended.forEach(remove);
    if (ended.length < runs.length || currentOf(stem) !== current) continue;
    const isSpare = (name: string) =>
      COPY.test(name.replace(/\.seal$/, '')) && !(current && name.startsWith(current));
    const going = keepsCurrent ? names.filter(isSpare) : names;
    going.forEach(remove);
    count += going.filter((name) => COPY.test(name)).length;
  }
  return count;
}

function linkAt(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    // The first releases unpacked into a plain folder of that name.
    return undefined;
  }
}

function isOtherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}
