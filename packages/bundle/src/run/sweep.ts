import { readdirSync, readlinkSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { systemCodeOf } from '#core';

/** The launcher unpacks into `DIGEST.RANDOM`, links `DIGEST` to the newest such copy, and notes each run as `DIGEST.run-PID`. */
const COPY = /^([\da-f]{16})\.\w{6}$/;

/** For the end of a run: deletes the copies that were damaged or never finished, unless another run may use them. */
export function sweepCopies(folder: string): void {
  const [parent, stem] = [dirname(folder), COPY.exec(basename(folder))?.[1]];
  if (stem === undefined) return;
  const remove = (name: string) => rmSync(join(parent, name), { recursive: true, force: true });
  const siblings = () => readdirSync(parent).filter((name) => name.startsWith(`${stem}.`));
  try {
    // A run is noted before it makes or takes a copy, so the copies are listed first.
    const current = readlinkSync(join(parent, stem));
    const others = siblings().filter(
      (name) => COPY.test(name.replace(/\.seal$/, '')) && !name.startsWith(current),
    );
    const runs = siblings().filter((name) => name.startsWith(`${stem}.run-`));
    const ended = runs.filter((name) => !isOtherProcess(Number(name.split('-')[1])));
    for (const name of ended) remove(name);
    if (ended.length === runs.length && readlinkSync(join(parent, stem)) === current) others.forEach(remove);
  } catch {
    // The next run tries again.
  }
}

function isOtherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}
